"""What a stranger's Python says of itself, from its syntax alone."""

import ast
import warnings
from collections.abc import Collection, Iterable, Iterator

from arena.decoding import compilable

MOST_BYTES = 1_000_000
"""Longer code is not parsed."""
TOO_MUCH = (SyntaxError, ValueError, RecursionError, MemoryError)
"""What parsing, or walking a tree, may raise."""


def tree_of(code: bytes | str) -> ast.Module | None:
    if len(code) > MOST_BYTES:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(compilable(code) if isinstance(code, bytes) else code)
    except TOO_MUCH:
        return None


def classes_in(statements: Iterable[ast.stmt]) -> Iterator[ast.ClassDef]:
    """Those of the module itself, also under an `if` or a `try`."""
    for statement in statements:
        if isinstance(statement, ast.ClassDef):
            yield statement
        elif isinstance(statement, ast.If | ast.Try):
            yield from classes_in([*statement.body, *statement.orelse])


def base_names(cls: ast.ClassDef) -> set[str]:
    return {getattr(base, "attr", None) or getattr(base, "id", "") for base in cls.bases}


def can_act(cls: ast.ClassDef) -> bool:
    """Whether it has an `act` of its own that returns something."""
    acts = [node for node in cls.body if getattr(node, "name", "") == "act"]
    return any(isinstance(node, ast.Return) for act in acts for node in ast.walk(act))


def renamed_imports(tree: ast.Module) -> list[tuple[str, str]]:
    """For each `from x import a as b`: a and b."""
    imports = [node for node in tree.body if isinstance(node, ast.ImportFrom)]
    return [(name.name, name.asname) for node in imports for name in node.names if name.asname]


def bot_classes(trees: Collection[ast.Module], bases: Collection[str] = ()) -> set[ast.ClassDef]:
    """Those that derive from Bot, or from one of `bases`, through any of these modules."""
    known = {"Bot", *bases}
    renamed = [pair for tree in trees for pair in renamed_imports(tree)]
    classes = [cls for tree in trees for cls in classes_in(tree.body)]
    while True:
        found = {cls for cls in classes if base_names(cls) & known}
        names = {cls.name for cls in found} | {new for old, new in renamed if old in known}
        if names <= known:
            return found
        known |= names


def imported_names(tree: ast.Module) -> set[str]:
    """The first part of each name that it imports, anywhere."""
    names: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module:
            names.add(node.module)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            names.update(alias.name for alias in node.names)
    return {name.partition(".")[0] for name in names}
