"""A copy of a course site's own export, with one column filled in."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence

from arena.contest.record import Entrant
from arena.contest.roster import Key, Student, name_forms, students_in
from arena.contest.sheets import read_bytes, read_sheet, tidied
from arena.errors import suggestion
from arena.text import some_of


class Gradebook:
    """Making one refuses whatever can be refused before a game is played."""

    def __init__(self, path: str, column: str, entrants: Sequence[Entrant]) -> None:
        self._data = read_bytes(path)
        self._sheet = sheet = read_sheet(self._data, path)
        self._column = self._column_named(column)
        index: dict[Key, list[Entrant]] = {}
        for entrant in entrants:
            for key in _comparable(entrant.keys):
                index.setdefault(key, []).append(entrant)
        self._numbers: dict[int, int] = {}
        """By a row's line, its entrant's number."""
        strangers = []
        for row, student in students_in(sheet):
            if match := _only_match(student, index):
                self._numbers[row.line] = match.number
            else:
                strangers.append(f"{student.name} (line {row.line})")
        if not self._numbers:
            sheet.fail(sheet.header, "none of its students has an id or e-mail of the roster.")
        found = set(self._numbers.values())
        absent = [f"{e.name} ({e.id})" for e in entrants if e.number not in found]
        self.notices = [
            f"{path}: {what}: {some_of(names, 20)}."
            for what, names in (
                ("these rows match no one student of the roster, and stay as they are", strangers),
                ("it has no row for these students, whose points are only in grades.csv", absent),
            )
            if names
        ]

    def _column_named(self, wanted: str) -> int:
        """Canvas and Blackboard add a number in brackets to an assignment's name."""
        sheet, wanted = self._sheet, tidied(wanted)
        headings = list(map(tidied, sheet.header.cells))
        name = re.escape(wanted)
        for pattern in (name, f"(?i){name}", rf"(?i){name} ?[(\[].*"):
            if found := [at for at, text in enumerate(headings) if re.fullmatch(pattern, text)]:
                break
        if not found:
            hint = suggestion(wanted, headings)
            sheet.fail(sheet.header, f'no column is headed "{wanted}". {hint}')
        if len(found) > 1:
            several = " and ".join(f'"{headings[at]}"' for at in found)
            sheet.fail(sheet.header, f'"{wanted}" could be {several}. Give one whole heading.')
        if found[0] in sheet.columns.values():
            sheet.fail(sheet.header, f'"{wanted}" says who a student is. Name another column.')
        return found[0]

    def filled(self, points: Mapping[int, str]) -> bytes:
        """`points` is by the entrants' numbers."""
        dialect = "unix" if self._sheet.header.text[0] == '"' else "excel"  # unix quotes every cell
        writer = csv.writer(
            out := io.StringIO(), dialect, delimiter=self._sheet.delimiter, lineterminator="\n"
        )
        for row in self._sheet.rows:
            if row.line not in self._numbers:
                out.write(row.text)
                continue
            cells = row.cells + [""] * (self._column + 1 - len(row.cells))
            cells[self._column] = points[self._numbers[row.line]]
            writer.writerow(cells)
        text = out.getvalue().replace("\n", "\r\n" if b"\r" in self._data else "\n")
        return text.encode(json.detect_encoding(self._data))


def _comparable(keys: Iterable[Key]) -> set[Key]:
    """What one file calls a student's id, another may call their number or their username."""
    return {("id", value) for kind, value in keys if kind not in ("group", "participant")}


def _only_match(student: Student, index: Mapping[Key, list[Entrant]]) -> Entrant | None:
    """A row's own id and name decide, or else all its keys must lead to one student."""
    found = {e.number: e for key in _comparable(student.keys) for e in index.get(key, ())}
    forms = name_forms(student.name)
    named = [entrant for entrant in found.values() if forms & name_forms(entrant.name)]
    exact = [entrant for entrant in named if entrant.id == student.id]
    by_email = [e for e in found.values() if e.email and e.email.lower() == student.email.lower()]
    return next((each[0] for each in (exact, named, by_email) if len(each) == 1), None)
