"""A copy of a course site's own export, with one column filled in."""

import csv
import io
import json
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from arena.contest.record import Entrant
from arena.contest.roster import Student, name_forms, students_in
from arena.contest.sheets import read_bytes, read_sheet, tidied
from arena.errors import suggestion
from arena.text import some_of


class Gradebook:
    """Making one refuses whatever can be refused before a game is played."""

    def __init__(self, path: str, column: str, entrants: Sequence[Entrant]) -> None:
        self._data = read_bytes(path)
        self._sheet = sheet = read_sheet(self._data, path)
        self._column = self._column_named(column)
        students = {row.line: student for row, student in students_in(sheet)}
        self._numbers = _matched(students, entrants)
        """By a row's line, its entrant's number."""
        strangers = [f"{s.name} (line {n})" for n, s in students.items() if n not in self._numbers]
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


def _matched(students: Mapping[int, Student], entrants: Sequence[Entrant]) -> dict[int, int]:
    """What one file calls a student's id, another may call their number. So the kind of key that
    matches most rows goes first, and the others only share out the students who are left."""
    index: dict[str, set[Entrant]] = defaultdict(set)
    for entrant in entrants:
        for kind, value in entrant.keys:
            if kind not in ("group", "participant"):
                index[value].add(entrant)
    by_kind: dict[str, dict[int, int]] = defaultdict(dict)
    for line, student in students.items():
        for kind, value in sorted(student.keys):
            found = [entrant for entrant in index[value] if _agree(student, entrant)]
            found = [entrant for entrant in found if entrant.id == student.id] or found
            if len(found) == 1 and kind != "participant":
                by_kind[kind][line] = found[0].number
    numbers: dict[int, int] = {}
    for matches in sorted(by_kind.values(), key=len, reverse=True):
        taken = set(numbers.values())
        numbers = {line: n for line, n in matches.items() if n not in taken} | numbers
    return numbers


def _agree(student: Student, entrant: Entrant) -> bool:
    same_email = bool(student.email) and student.email.lower() == entrant.email.lower()
    return same_email or bool(name_forms(student.name) & name_forms(entrant.name))
