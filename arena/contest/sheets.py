"""A list of students as spreadsheets and course sites save it: its header, and its rows."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, NoReturn

from arena.decoding import decode_text
from arena.errors import ArenaError
from arena.text import clip

MOST_BYTES = 20_000_000
_DELIMITERS = ",;\t|"
_MOST_TITLE_ROWS = 20
_HEADINGS = {
    "id": "id",
    "number": "studentid sid idnumber sisuserid studentnumber studentno userid",
    "identifier": "identifier",
    "username": "username sisloginid login loginid",
    "github": "githubusername github",
    "group": "groupname",
    "name": "name fullname studentname",
    "student": "student",
    "first": "firstname givenname",
    "last": "lastname surname familyname",
    "email": "email emailaddress",
    "alias": "alias",
    "deadline": "deadline extension",
    "status": "status",
}
_KINDS = {word: kind for kind, words in _HEADINGS.items() for word in words.split()}
PARTICIPANT = re.compile(r"(?P<word>[^\W\d_][^\d]{4,}?) ?(?P<number>\d+)")
"""Moodle's `Participant 12`, in any language."""


class Row(NamedTuple):
    line: int
    cells: list[str]
    text: str
    """As it was written."""


@dataclass(frozen=True)
class Sheet:
    shown: str
    delimiter: str
    rows: list[Row]
    header: Row
    columns: dict[str, int]
    """By the kinds of `_HEADINGS`."""

    @property
    def body(self) -> Iterator[Row]:
        """Without empty rows, and without the header where it is repeated."""
        heading = list(map(tidied, self.header.cells))
        for row in self.rows:
            cells = list(map(tidied, row.cells))
            if row.line > self.header.line and any(cells) and cells != heading:
                yield row

    def cell(self, row: Row, kind: str) -> str:
        at = self.columns.get(kind, len(row.cells))
        return tidied(row.cells[at]) if at < len(row.cells) else ""

    def fail(self, row: Row, message: str) -> NoReturn:
        raise ArenaError(f"{self.shown}:{row.line}: {message}") from None


def tidied(cell: str) -> str:
    """Without invisible characters, and without the `="007"` that keeps a spreadsheet's zeros."""
    text = " ".join(re.sub("[\ufeff\u200b\u200e\u200f]", "", cell).split())
    return unicodedata.normalize("NFC", re.sub(r'^="(.*)"$|^\'(\d+)$', r"\1\2", text))


def read_bytes(path: str) -> bytes:
    try:
        with open(path, "rb") as stream:
            return stream.read(MOST_BYTES + 1)
    except OSError as error:
        raise ArenaError(f"{path}: cannot read it: {error.strerror}.") from None


def read_sheet(data: bytes, shown: str) -> Sheet:
    if len(data) > MOST_BYTES:
        raise ArenaError(f"{shown}: the file is larger than the limit of {MOST_BYTES:,} bytes.")
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")) or (text := decode_text(data)) is None:
        raise ArenaError(f"{shown}: this is not a CSV file. In the spreadsheet, save it as CSV.")
    text = re.sub(r"\r+\n|\r", "\n", text.lstrip("\ufeff").rstrip("\x1a"))
    for delimiter in _DELIMITERS:
        top = list(islice(_rows(text, delimiter, shown, strict=False), _MOST_TITLE_ROWS + 1))
        for header, below in zip(top, [*top[1:], None]):
            if columns := _columns(header.cells) or _of_moodle(header, below):
                rows = list(_rows(text, delimiter, shown, strict=True))
                sheet = Sheet(shown, delimiter, rows, header, columns)
                _refuse_repeated_headings(sheet)
                return sheet
    first = clip(text.strip().partition("\n")[0], 80)
    raise ArenaError(
        f'{shown}: no row has the headings "id" and "name", or those of a course site\'s export. '
        + (f"The file starts with: {first}" if first else "The file is empty.")
    )


def _rows(text: str, delimiter: str, shown: str, *, strict: bool) -> Iterator[Row]:
    lines = io.StringIO(text).readlines()
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if strict and cells and _has_an_open_quote(cells[-1], delimiter):
                raise csv.Error("a quotation mark is never closed")
            yield Row(line, cells, "".join(lines[line - 1 : reader.line_num]))
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise ArenaError(f"{shown}:{line}: not valid CSV: {error}.") from None


def _has_an_open_quote(last_cell: str, delimiter: str) -> bool:
    """Such a cell has swallowed the rows below it."""
    return last_cell.endswith("\n") and delimiter in last_cell.partition("\n")[2]


def _kind_of(heading: str) -> str | None:
    return _KINDS.get("".join(filter(str.isalnum, heading.casefold())))


def _columns(headings: list[str]) -> dict[str, int]:
    """Empty unless they tell who a student is."""
    found = {kind: at for at, h in reversed(list(enumerate(headings))) if (kind := _kind_of(h))}
    has_a_name = found.keys() & {"name", "student", "last", "github"}
    has_an_id = found.keys() & {"id", "number", "identifier", "username", "email"}
    return found if has_a_name and has_an_id else {}


def _of_moodle(header: Row, below: Row | None) -> dict[str, int]:
    """Its headings may be translated, but its columns keep their order."""
    cells = below.cells if below else []
    emails = [at for at, cell in enumerate(cells) if "@" in cell]
    is_a_heading = len(header.cells) == len(cells) > 3 and not PARTICIPANT.match(header.cells[0])
    if is_a_heading and PARTICIPANT.fullmatch(tidied(cells[0])):
        return {"identifier": 0, "name": 1} | ({"email": emails[0]} if emails else {})
    return {}


def _refuse_repeated_headings(sheet: Sheet) -> None:
    headings = [tidied(cell).casefold() for cell in sheet.header.cells]
    for at in sheet.columns.values():
        if headings.count(headings[at]) > 1:
            sheet.fail(sheet.header, f'two columns are headed "{headings[at]}". Keep one.')
