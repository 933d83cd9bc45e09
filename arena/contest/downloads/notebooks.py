"""A notebook as a bot's file: the Bot class, and the statements that it needs."""

import ast
import json
import re
import symtable
import warnings
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

from arena.contest.downloads.syntax import MOST_BYTES, TOO_MUCH, bot_classes, tree_of
from arena.decoding import decode_text
from arena.errors import ArenaError

_MOST_STATEMENTS, _MOST_MAGICS = 2000, 100
_MAGIC = re.compile(r"(\s*)(?:[%!?].*|[\w., ]+=\s*[%!].*|[\w.]+\?\??\s*|(?:pip|cd|ls)\b.*)")
_INDENT_AND_TIMED = re.compile(r"^(\s*)(?:%time +(.*))?")
_CELL_MAGICS_OF_PYTHON = ("time", "timeit", "capture", "prun", "python", "python3")
_ONLY_SHOW = frozenset({"print", "display", "pprint", "help", "plt", "sns"})
_PLAY = frozenset({"run", "load_bot", "compare", "tune"})
"""Of Arena's functions."""
_DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_IMPORTS = ast.Import | ast.ImportFrom


@dataclass(frozen=True, eq=False)
class _Statement:
    cell: int
    node: ast.stmt
    lines: list[str]
    """Its cell's."""

    @property
    def span(self) -> range:
        first = min(node.lineno for node in [self.node, *getattr(self.node, "decorator_list", ())])
        return range(first - 1, self.node.end_lineno or first)

    @property
    def runs_code(self) -> bool:
        return not isinstance(self.node, _DEFINITIONS | _IMPORTS)

    @cached_property
    def _globals(self) -> list[symtable.Symbol]:
        try:
            with warnings.catch_warnings(action="ignore"):
                tables = [symtable.symtable(ast.unparse(self.node), "", "exec")]
        except TOO_MUCH:
            return []
        found = list(tables[0].get_symbols())
        while tables:
            for inner in tables.pop().get_children():
                found += [symbol for symbol in inner.get_symbols() if symbol.is_global()]
                tables.append(inner)
        return found

    @cached_property
    def binds(self) -> set[str]:
        return {s.get_name() for s in self._globals if s.is_assigned() or s.is_imported()}

    @cached_property
    def uses(self) -> set[str]:
        return {symbol.get_name() for symbol in self._globals if symbol.is_referenced()}


def files_of_notebook(
    name: str, data: bytes, bases: Collection[str]
) -> tuple[dict[str, bytes], list[str]]:
    """The files that its cells write, and under its own name its bot, if it defines one. Then
    remarks on what was left out."""
    files: dict[str, bytes] = {}
    statements, broken, remarks = [], [], []
    for number, text in _code_cells(name, data):
        head, _, rest = text.lstrip().partition("\n")
        if written := re.fullmatch(r"%%(?:writefile|file) +(-a +)?[\"']?(.+?)[\"']?\s*", head):
            file = re.split(r"[/\\]", written[2])[-1]
            if re.fullmatch(r"\w[\w. -]{0,99}", file):
                before = files.get(file, b"") if written[1] else b""
                files[file] = before + _encoded(f"{rest}\n")
            continue
        if magic := re.match(r"%%(\w+)", head):
            text = rest if magic[1] in _CELL_MAGICS_OF_PYTHON else ""
        lines = _without_magics(text)
        if tree := tree_of("\n".join(lines)):
            statements += [_Statement(number, node, lines) for node in tree.body]
        elif re.search(r"(?m)^\s*class +\w+ *\(.*Bot", text):
            broken.append((number, lines))
    if len(statements) > _MOST_STATEMENTS:
        raise ArenaError(f"{name} has more than {_MOST_STATEMENTS:,} statements")
    classes = bot_classes([ast.Module([s.node for s in statements], [])], bases)
    bots = [statement for statement in statements if statement.node in classes]
    if broken and broken[-1][0] > max((bot.cell for bot in bots), default=0):
        # Its last word on the bot has a mistake, and the check will say where.
        files[name] = _encoded("\n".join([f"# cell {broken[-1][0]}", *broken[-1][1], ""]))
    elif bots:
        kept = _needed_by(bots, statements)
        files[name] = _encoded(_text_of(kept))
        remarks = list(_remarks(bots, [s for s in statements if s not in kept]))
    return files, remarks


def _remarks(bots: list[_Statement], left_out: list[_Statement]) -> Iterator[str]:
    classes = [bot.node for bot in bots if isinstance(bot.node, ast.ClassDef)]
    if len({cls.name for cls in classes}) < len(classes):
        yield f"it defines its bot more than once, and that of cell {bots[-1].cell} was taken"
    methods = {getattr(node, "name", "") for cls in classes for node in cls.body}
    methods -= {"", "act", "finish", "policy"}
    for statement in (statement for statement in left_out if statement.runs_code):
        if called := methods & {getattr(n, "attr", "") for n in ast.walk(statement.node)}:
            yield f"cell {statement.cell} was left out, with its call of {min(called)}()"
            return


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")


def _code_cells(name: str, data: bytes) -> Iterator[tuple[int, str]]:
    try:
        cells = json.loads((decode_text(data) or "").lstrip("\ufeff"))["cells"]
        texts = ["".join(cell["source"]) if cell["cell_type"] == "code" else "" for cell in cells]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise ArenaError(f"{name} is damaged, or is not a notebook") from None
    if sum(map(len, texts)) > MOST_BYTES:
        raise ArenaError(f"{name} has more than {MOST_BYTES:,} characters of code")
    return enumerate(texts, 1)


def _without_magics(text: str) -> list[str]:
    """Only a line that Python refuses is taken for one, so `% 2` may still continue a line."""
    lines = re.split(r"\r\n|\r|\n", text)
    for _ in range(min(_MOST_MAGICS, MOST_BYTES // (len(text) + 1))):
        try:
            with warnings.catch_warnings(action="ignore"):
                ast.parse("\n".join(lines))
            break
        except TOO_MUCH as error:
            blamed = min(getattr(error, "lineno", None) or 1, len(lines)) - 1
        # A quotation mark in a magic's text may have the parser blame a later line.
        at = next((at for at in range(blamed, -1, -1) if _MAGIC.fullmatch(lines[at])), None)
        if at is None:
            break
        indent, timed = _INDENT_AND_TIMED.findall(lines[at])[0]
        lines[at] = indent + (timed if timed and tree_of(timed) else "pass")
    return lines


def _needed_by(bots: list[_Statement], statements: list[_Statement]) -> list[_Statement]:
    functions: dict[str, set[str]] = {}
    for statement in statements:
        if isinstance(statement.node, _DEFINITIONS):
            functions[statement.node.name] = statement.uses | statement.binds
    reach = {s: _reached(s.uses, functions) for s in statements if s.runs_code}
    usable = _apart_from_trying_out(bots, statements, reach)
    variables = {name for s in usable if not isinstance(s.node, _IMPORTS) for name in s.binds}
    kept = {*bots, *(s for s in usable if _is_always_kept(s.node))}
    while True:
        needed = {name for statement in kept for name in statement.uses | statement.binds}
        state = needed & variables
        more = {s for s in usable if s.binds & needed or _may_change(s, state, reach, functions)}
        if more <= kept:
            return [statement for statement in statements if statement in kept]
        kept |= more


def _reached(names: set[str], functions: dict[str, set[str]]) -> set[str]:
    """With those that the notebook's own functions of these names use."""
    found, waiting = set(names), list(names)
    while waiting:
        new = functions.get(waiting.pop(), set()) - found
        found |= new
        waiting += new
    return found


def _apart_from_trying_out(
    bots: list[_Statement], statements: list[_Statement], reach: dict[_Statement, set[str]]
) -> list[_Statement]:
    """A cell that plays the bot gives only its definitions, and names that no other cell has."""
    tried = {name for bot in bots for name in bot.binds}
    trying = set()
    for statement in reach:
        plays = any(_plays(node) for node in ast.walk(statement.node))
        if plays or (reach[statement] & tried and not _sets_an_attribute(statement, bots)):
            trying.add(statement)
            tried |= statement.binds
    cells = {statement.cell for statement in trying} - {bot.cell for bot in bots}
    aside = {s for s in reach if s in trying or s.cell in cells}
    bound = {name for s in statements if s not in aside for name in s.binds}
    return [s for s in statements if s not in aside or s.binds - bound]


def _plays(node: ast.AST) -> bool:
    if not isinstance(node, ast.Call):
        return False
    return getattr(node.func, "id", "") == "load_bot" or (
        _root(node.func) == "arena" and getattr(node.func, "attr", "") in _PLAY
    )


def _sets_an_attribute(statement: _Statement, bots: list[_Statement]) -> bool:
    """As in `Mine.act = act`."""
    targets = statement.node.targets if isinstance(statement.node, ast.Assign) else []
    names = {name for bot in bots for name in bot.binds}
    return any(not isinstance(each, ast.Name) and _root(each) in names for each in targets)


def _is_always_kept(node: ast.stmt) -> bool:
    return isinstance(node, ast.ImportFrom) and (
        node.module == "__future__" or node.names[0].name == "*"
    )


def _may_change(
    statement: _Statement,
    state: set[str],
    reach: dict[_Statement, set[str]],
    functions: dict[str, set[str]],
) -> bool:
    node = statement.node
    if not statement.runs_code or isinstance(node, ast.Assert):
        return False
    only_shows = isinstance(node, ast.Expr) and (
        not isinstance(node.value, ast.Call) or _root(node.value) in _ONLY_SHOW
    )
    if only_shows and not statement.uses & functions.keys():
        return False
    stored = {_root(n) for n in ast.walk(node) if isinstance(getattr(n, "ctx", None), ast.Store)}
    return bool(stored & state or (reach[statement] & state) - functions.keys())


def _root(node: ast.AST) -> str:
    """The `a` of `a.b[0].c()`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return getattr(node, "id", "")


def _text_of(kept: list[_Statement]) -> str:
    """Each statement as it was typed, under the number of its cell."""
    kept = sorted(kept, key=lambda s: getattr(s.node, "module", "") != "__future__")
    lines: dict[tuple[int, int], str] = {}
    for statement in kept:
        lines.setdefault((statement.cell, -1), f"\n# cell {statement.cell}")
        lines |= {(statement.cell, at): statement.lines[at] for at in statement.span}
    return "\n".join(lines.values()).lstrip() + "\n"
