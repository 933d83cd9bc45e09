"""Whether bots have the same code, apart from names, comments and layout. Nothing here runs it."""

import ast
import hashlib
import json
import os
import warnings
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from arena.decoding import compilable
from arena.files import files_of
from arena.plugins.source import BotSource, Entry

_MOST_BYTES = 500_000
"""A longer file is compared as it is."""
_NAME_FIELDS = {
    ast.Name: "id",
    ast.arg: "arg",
    ast.Attribute: "attr",
    ast.FunctionDef: "name",
    ast.ClassDef: "name",
}


def same_code(entries: Iterable[Entry]) -> list[list[str]]:
    """The groups of bots that have the same code, params and role, by name."""
    forms: dict[str, str] = {}
    groups = defaultdict(list)
    for entry in entries:
        if (digest := entry.source.digest) not in forms:
            forms[digest] = _form_of(entry.source)
        params = json.dumps(entry.params, sort_keys=True)
        groups[forms[digest], params, entry.role].append(entry.name)
    return sorted(sorted(names) for names in groups.values() if len(names) > 1)


def _form_of(source: BotSource) -> str:
    digest = hashlib.sha256()
    try:
        for _, file in files_of(source.path):
            if os.path.islink(file):
                digest.update(os.fsencode(os.readlink(file)))
            elif file.lower().endswith(".py") and os.path.getsize(file) <= _MOST_BYTES:
                digest.update(ascii(_without_names(Path(file).read_bytes())).encode())
            else:
                digest.update(BotSource.read(file, "").digest.encode())
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return source.digest
    return digest.hexdigest()


def _without_names(code: bytes) -> str:
    """The syntax tree without docstrings, and with a number for each name that the file binds."""
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(compilable(code))
    drop_docstrings(tree)
    named = [(node, field) for node in ast.walk(tree) if (field := _NAME_FIELDS.get(type(node)))]
    bound = [getattr(n, f) for n, f in named if not isinstance(getattr(n, "ctx", None), ast.Load)]
    numbers = {name: str(number) for number, name in enumerate(dict.fromkeys(bound))}
    for node, field in named:
        setattr(node, field, numbers.get(name := getattr(node, field), name))
    return ast.dump(tree)


def drop_docstrings(tree: ast.AST) -> None:
    for node in ast.walk(tree):
        if isinstance(body := getattr(node, "body", None), list):
            body[:] = [statement for statement in body if not _is_bare_constant(statement)]


def _is_bare_constant(statement: ast.AST) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
