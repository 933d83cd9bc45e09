"""The students of a roster, and the keys by which a course site's download may name them."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, tzinfo

from arena.contest.sheets import PARTICIPANT, Row, Sheet
from arena.dates import to_moment
from arena.errors import ArenaError
from arena.plugins.finding import folded, legal_name
from arena.text import clip
from arena.tournament.entrants import MAX_BOTS

Key = tuple[str, str]
"""A kind and a value, as in ("email", "ada@example.edu")."""

_LONGEST_CELL = 300
_TEST_STUDENT = ("student, test", "test student")


@dataclass(frozen=True)
class Student:
    id: str
    name: str
    keys: frozenset[Key] = frozenset()
    email: str = ""
    alias: str = ""
    deadline: datetime | None = None
    marked_late: bool | None = None
    """By the status in Moodle's worksheet, since its download has no times."""
    where: str = ""
    """The file and line."""


def key(kind: str, value: str) -> Key:
    """A spreadsheet drops a number's leading zeros, so they count for nothing."""
    text = folded(value.strip())
    return kind, text.lstrip("0") or text if text.isdecimal() else text


def letters_of(name: str) -> str:
    """Course sites drop a name's accents, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def name_forms(name: str) -> set[str]:
    """With the family name first or last, wherever it starts."""
    words = name.replace(",", " ").split()
    return {letters_of("".join(words[at:] + words[:at])) for at in range(len(words))} - {""}


def read_roster(sheet: Sheet, zone: tzinfo | None = None) -> list[Student]:
    """`zone` is for the deadlines that name none."""
    students: dict[Key, Student] = {}
    aliases: dict[str, Student] = {}
    for row, student in students_in(sheet, zone):
        first = students.setdefault(key("id", student.id), student)
        if first is not student:
            # A student who is in two sections is listed twice.
            if _facts(first) != _facts(student):
                sheet.fail(row, f'the id "{student.id}" is given twice (first at {first.where}).')
        elif student.alias and aliases.setdefault(folded(student.alias), student) is not student:
            taken = aliases[folded(student.alias)].where
            sheet.fail(row, f'the alias "{student.alias}" is given twice (first at {taken}).')
        if len(students) > MAX_BOTS:
            sheet.fail(row, f"there are more students than the limit of {MAX_BOTS:,}.")
    if not students:
        sheet.fail(sheet.header, "there are no students below these headings.")
    return list(students.values())


def _facts(student: Student) -> tuple[object, ...]:
    return student.id, student.name, student.email, student.alias, student.deadline


def students_in(sheet: Sheet, zone: tzinfo | None = None) -> Iterator[tuple[Row, Student]]:
    width = len(sheet.header.cells)
    for row in sheet.body:
        cells = [cell.strip() for cell in row.cells]
        if any(cells[width:]):
            sheet.fail(
                row,
                f"this row has more cells than the {width} headings. If a name holds "
                f'"{sheet.delimiter}", put it in quotation marks.',
            )
        if not _is_a_remark(sheet, row):
            yield row, _student(sheet, row, zone)


def _is_a_remark(sheet: Sheet, row: Row) -> bool:
    """A comment, a total, or one of the rows that Canvas adds."""
    first, *others = (cell.strip() for cell in row.cells if cell.strip())
    student_id, name = _id_of(sheet, row), _name_of(sheet, row)
    if _is_of_canvas(sheet) and (not student_id or name.casefold() in _TEST_STUDENT):
        return True
    if re.fullmatch(r"(?i)(grand |sub)?totals?( students)?:?", first):
        return not sheet.cell(row, "email")
    return (not others and first.startswith(("#", "```"))) or not (student_id or name)


def _is_of_canvas(sheet: Sheet) -> bool:
    headings = [cell.strip().casefold() for cell in sheet.header.cells]
    return {"student", "id"} <= sheet.columns.keys() and any(
        heading.startswith(("sis ", "section")) for heading in headings
    )


def _name_of(sheet: Sheet, row: Row) -> str:
    in_parts = f"{sheet.cell(row, 'first')} {sheet.cell(row, 'last')}".strip()
    whole = sheet.cell(row, "name") or sheet.cell(row, "student")
    return in_parts if {"first", "last"} <= sheet.columns.keys() else whole or in_parts


def _id_of(sheet: Sheet, row: Row) -> str:
    if "id" in sheet.columns:
        return _number(sheet, row, "id")
    kinds = "identifier", "username", "number", "email", "github"
    return next(filter(None, (_number(sheet, row, kind) for kind in kinds)), "")


def _number(sheet: Sheet, row: Row, kind: str) -> str:
    """A cell that a spreadsheet may have taken for a number."""
    text = sheet.cell(row, kind)
    if re.fullmatch(r"\d[.,]\d*[eE]\+\d+|\d[eE]\+\d+", text):
        sheet.fail(
            row,
            f'a spreadsheet has rounded an id to "{text}". Format that column as text, and save '
            "the file again from the original.",
        )
    if re.fullmatch(r"[1-9]\d{0,2}([,. '])\d{3}(\1\d{3})*([.,]00?)?", text):
        return re.sub(r"[.,]00?$|\D", "", text)
    return re.sub(r"^(\d+)[.,]00?$", r"\1", text)


def _student(sheet: Sheet, row: Row, zone: tzinfo | None) -> Student:
    student_id, name = _id_of(sheet, row), _name_of(sheet, row)
    if not student_id:
        sheet.fail(row, f'"{clip(name, 60)}" has no id. Give one, or remove the row.')
    if not name and "github" not in sheet.columns:
        sheet.fail(
            row, f'the id "{clip(student_id, 60)}" has no name. Give one, or remove the row.'
        )
    if any(
        len(sheet.cell(row, kind)) > _LONGEST_CELL for kind in sheet.columns if kind != "status"
    ):
        sheet.fail(row, f"a cell is longer than {_LONGEST_CELL} characters. Is a quotation open?")
    values = {kind: _number(sheet, row, kind) for kind in ("number", "username")}
    values |= {kind: sheet.cell(row, kind) for kind in ("email", "github")}
    values |= {"id": student_id, "group": letters_of(sheet.cell(row, "group"))}
    if _is_of_canvas(sheet):
        values["canvas"] = student_id
    marked_late = None
    of_moodle = "identifier" in sheet.columns and "github" not in sheet.columns
    if (found := PARTICIPANT.fullmatch(student_id)) and (of_moodle or " " in student_id):
        values["participant"] = found["number"]
        if (status := sheet.cell(row, "status").casefold()).startswith("submitted"):
            marked_late = bool(re.search(r"\blate\b", status))
    alias, deadline = _given(sheet.cell(row, "alias")), _given(sheet.cell(row, "deadline"))
    try:
        until = to_moment(deadline, zone) if deadline else None
    except ArenaError as error:
        sheet.fail(row, f"the deadline {error}")
    return Student(
        student_id,
        name or student_id,
        frozenset([key(kind, value) for kind, value in values.items() if _given(value)]),
        _given(values["email"]),
        alias and legal_name(alias),
        until,
        marked_late,
        f"{sheet.shown}:{row.line}",
    )


def _given(text: str) -> str:
    """Without the words that stand for an empty cell."""
    is_empty = text in ("NA", "None") or re.fullmatch(r"(?i)#?n/a|null|nan|[-\u2013\u2014]+", text)
    return "" if is_empty else text
