"""What a workspace offers. Bots' files are parsed, and never run."""

import ast
import os
import re
import warnings
from collections.abc import Iterator
from pathlib import Path

from arena.decoding import compilable
from arena.games.catalog import BUILT_IN, FILE_SUFFIXES, load_game
from arena.plugins.finding import bots_in, folded, shipped
from arena.plugins.source import PROGRAM_ENTRY, PYTHON_ENTRY
from arena.text import clip

_PARSED_BYTES = 200_000
_BASE = re.compile(rb"class\s+\w+\s*\(\s*(?:arena\.)?(\w+)")


def games(workspace: Path) -> Iterator[tuple[str, str, str]]:
    """Each game's name or path, its seats, and its options."""
    for name in BUILT_IN:
        rules = load_game(name)
        low, high = rules.min_seats, rules.max_seats
        options = " ".join(f"{key}={str(value).lower()}" for key, value in rules.options.items())
        yield name, f"{low}" if low == high else f"{low} to {high}", options
    for path in sorted((workspace / "tournaments/games").glob("[!_.]*")):
        if path.suffix.lower() in FILE_SUFFIXES:
            yield path.relative_to(workspace).as_posix(), "", ""


def bots(workspace: Path) -> Iterator[tuple[str, str, str]]:
    """Each bot's game, name and idea: the workspace's, then shipped ones that it lacks."""
    seen = set()
    for root, mark in ((workspace / "bots", ""), (shipped("bots"), "(shipped) ")):
        own = [path for _, path in bots_in(root)]
        folders = sorted(p for p in root.glob("[!_.]*") if p.is_dir() and p not in own)
        for folder in (*folders, root):
            game = "any" if folder == root else folder.name
            for name, path in bots_in(folder):
                if (game, folded(name)) not in seen:
                    seen.add((game, folded(name)))
                    yield game, name, mark + _idea(path)


def parsed(path: Path) -> ast.Module | None:
    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            return ast.parse(compilable(file.read(_PARSED_BYTES)))
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _whole_if_small(path: Path) -> bytes:
    small = path.is_file() and path.stat().st_size <= _PARSED_BYTES
    return path.read_bytes() if small and os.access(path, os.R_OK) else b""


def _idea(path: Path) -> str:
    if (path / PROGRAM_ENTRY).exists():
        return "a program"
    module = parsed(path / PYTHON_ENTRY if path.is_dir() else path)
    if module is None:
        return ""
    classes = [node for node in module.body if isinstance(node, ast.ClassDef)]
    text = ast.get_docstring(module) or next(filter(None, map(ast.get_docstring, classes)), "")
    return clip(" ".join(text.split("\n\n")[0].split()), 100)


def defines_only_a_game(path: Path) -> bool:
    """Checking a game runs its code here, which a file that may be a stranger's bot must not."""
    if path.suffix.lower() != ".py":
        return path.suffix.lower() in FILE_SUFFIXES and path.name != PROGRAM_ENTRY
    if module := parsed(path):
        classes = [node for node in ast.walk(module) if isinstance(node, ast.ClassDef)]
        bases = {ast.unparse(base).rpartition(".")[2] for node in classes for base in node.bases}
    else:
        # A game with a syntax error is still a game, and loading it says where the error is.
        bases = {base.decode() for base in _BASE.findall(_whole_if_small(path))}
    return "Game" in bases and "Bot" not in bases
