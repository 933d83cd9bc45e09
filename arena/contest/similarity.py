"""Pairs of entries whose code is alike. Nothing here runs it. docs/grades.md gives the method."""

import ast
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Name, String
from scipy.sparse import csr_array

from arena.contest.downloads.syntax import TOO_MUCH, tree_of
from arena.decoding import decode_python
from arena.files import files_of
from arena.plugins.likeness import drop_docstrings

RUN_LENGTH = 10
"""In tokens."""
LEAST_ALIKE = 0.7
_ENOUGH_IF_NOT_EQUAL = 25
"""Short bots with fewer shared runs are often alike by chance."""
_ENOUGH_TO_STAND_ALONE = 60
"""So many shared runs are a match even if one of the two has much else besides."""
_MOST_CHARACTERS = 200_000
_LONGEST_LINE = 1000
_LANGUAGES = {
    ".py": "python",
    ".js": "javascript",
    ".mjs": "javascript",
    ".ts": "typescript",
    ".c": "c",
    ".h": "c",
    ".cc": "cpp",
    ".cpp": "cpp",
    ".java": "java",
    ".go": "go",
    ".rs": "rust",
    ".rb": "ruby",
    ".pl": "perl",
    ".lua": "lua",
}


class Pair(NamedTuple):
    first: int
    second: int
    alike: float
    shared: int


def alike_pairs(paths: Sequence[str], given_out: Iterable[bytes]) -> list[Pair]:
    """Of the bots at these paths, the most alike first. `given_out` is Python that all had."""
    common = {run for code in given_out for run in _runs(code, "python")}
    columns: dict[tuple[str, ...], int] = {}
    held = [
        [columns.setdefault(run, len(columns)) for run in _runs_of_bot(path) - common]
        for path in paths
    ]
    sizes = np.array(list(map(len, held)), dtype=np.int64)
    if not columns:
        return []
    places = np.repeat(np.arange(len(held)), sizes), np.concatenate(held).astype(np.int64)
    has = csr_array((np.ones(sizes.sum(), np.int32), places), shape=(len(held), len(columns)))
    both = (has @ has.T).tocoo()
    first, second, shared = (
        column[both.row < both.col] for column in (both.row, both.col, both.data)
    )
    smaller, mean = np.minimum(sizes[first], sizes[second]), (sizes[first] + sizes[second]) / 2
    alike = shared / np.where(shared >= _ENOUGH_TO_STAND_ALONE, smaller, mean)
    listed = alike >= np.where(shared >= _ENOUGH_IF_NOT_EQUAL, LEAST_ALIKE, 1)
    found = (column[listed].tolist() for column in (first, second, alike, shared))
    return sorted(map(Pair, *found), key=lambda pair: (-pair.alike, -pair.shared, pair))


def _runs_of_bot(path: str) -> set[tuple[str, ...]]:
    runs: set[tuple[str, ...]] = set()
    room = _MOST_CHARACTERS
    for name, file in files_of(path):
        language = _LANGUAGES.get(Path(name).suffix.lower()) if name else "python"
        if language and room > 0 and not os.path.islink(file):
            with open(file, "rb") as stream:
                room -= len(code := stream.read(room))
            runs |= _runs(code, language)
    return runs


def _runs(code: bytes, language: str) -> set[tuple[str, ...]]:
    tokens = list(_tokens(_plain_text(code, language), language))
    return set(zip(*(tokens[at:] for at in range(RUN_LENGTH))))


def _plain_text(code: bytes, language: str) -> str:
    """Python comes out in one layout, without its docstrings, imports and annotations."""
    text = decode_python(code) or ""
    if language == "python" and (tree := tree_of(code)):
        with suppress(*TOO_MUCH):
            drop_docstrings(tree)
            tree.body = [s for s in tree.body if not isinstance(s, ast.Import | ast.ImportFrom)]
            for node in ast.walk(tree):
                if isinstance(node, ast.arg):
                    node.annotation = None
                elif isinstance(node, ast.FunctionDef):
                    node.returns = None
            text = ast.unparse(tree)
    return "\n".join(line[:_LONGEST_LINE] for line in text.splitlines())


def _tokens(text: str, language: str) -> Iterator[str]:
    """A name that the author could choose is blank. A built-in or another's attribute is not."""
    lexed: Iterable[tuple[Any, str]] = _lexer(language).get_tokens(text)
    tokens = [
        (kind, value.strip()) for kind, value in lexed if value.strip() and kind not in Comment
    ]
    values = ["", "", *(value for _, value in tokens)]
    own = {value for kind, value in tokens if kind in Name.Function}
    own |= {c for a, b, c in zip(values, values[1:], values[2:]) if (a, b) == ("self", ".")}
    for (kind, value), before in zip(tokens, values[1:]):
        is_fixed = kind in Name.Builtin or (before == "." and value not in own)
        if kind in Name and not is_fixed:
            yield ""
        elif kind not in String or value not in "'\"":
            yield value


@cache
def _lexer(language: str) -> Lexer:
    return get_lexer_by_name(language)
