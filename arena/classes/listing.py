"""The text of the functions that go into a class's file, for messages and for reading.

It has only the statements that hold them, so that an edit elsewhere in the cell changes nothing.
"""

import ast
import linecache
import warnings
from collections.abc import Iterator
from types import CodeType

from arena.classes.restoring import NO_SOURCE, relocated

_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


class Listing:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self._statements: dict[str, dict[tuple[int, str], ast.stmt]] = {}
        """By file, and by the line and name of each function in it."""
        self._starts: dict[ast.stmt, int | None] = {}

    def place(self, code: CodeType) -> CodeType:
        """The same code, with the line numbers that its text has here."""
        file, names = code.co_filename, list(dict.fromkeys(names_in(code)))
        source = linecache.getlines(file)
        if file not in self._statements:
            self._statements[file] = dict(_statements_in(_parsed("".join(source))))
        if statement := self._statements[file].get((code.co_firstlineno, code.co_name)):
            first = _first_line(statement)
            lines = [line.rstrip() for line in source[first - 1 : statement.end_lineno]]
            text = "\n".join(lines)
            # A script may have been edited since it started. Python itself makes names with __.
            if all(name in text or "__" in name for name in names):
                if statement not in self._starts:
                    self._starts[statement] = self._add(lines)
                if start := self._starts[statement]:
                    return relocated(code, "", start - first)
        # Arena looks in a bot's text for the names that it uses.
        self.lines.append(f"# {code.co_name} has no text here. It uses: {' '.join(names)}")
        return without_source(code)

    def _add(self, lines: list[str]) -> int | None:
        """Returns the number that the first line gets; or None, if they cannot stand alone."""
        lead = ["if True:"] if lines[0][:1].isspace() else []
        if not _parsed("\n".join(lead + lines)).body:
            return None
        self.lines += lead + lines
        return len(self.lines) - len(lines) + 1


def without_source(code: CodeType, file: str = NO_SOURCE) -> CodeType:
    return relocated(code, file, 1 - code.co_firstlineno)


def names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if type(constant) is CodeType:
            yield from names_in(constant)


def _parsed(text: str) -> ast.Module:
    """Empty, if it is not Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError):
        return ast.Module([], [])


def _first_line(node: ast.stmt | ast.expr) -> int:
    return min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])


def _statements_in(
    node: ast.AST, holder: ast.stmt | None = None, in_a_class: bool = False
) -> Iterator[tuple[tuple[int, str], ast.stmt]]:
    """For each function: its whole class if it is a method, and otherwise its own statement."""
    if isinstance(node, ast.stmt) and not in_a_class:
        holder, in_a_class = node, isinstance(node, ast.ClassDef)
    if isinstance(node, _Definition) and holder:
        yield (_first_line(node), getattr(node, "name", "<lambda>")), holder
    for child in ast.iter_child_nodes(node):
        yield from _statements_in(child, holder, in_a_class)
