"""A bot's files, and a bot as a tournament enters it. Nothing here runs a bot's code."""

import hashlib
import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from arena.decoding import decode_python
from arena.errors import ArenaError

PYTHON_ENTRY = "bot.py"
PROGRAM_ENTRY = "bot.yaml"
CLUTTER = frozenset({"__pycache__", ".git", ".DS_Store", "__MACOSX", ".ipynb_checkpoints"})


@dataclass(frozen=True)
class BotSource:
    path: str
    """The absolute path of the bot's file or folder."""
    shown: str
    """That path as messages give it: relative, and the same on every machine."""
    digest: str
    """A hash of the bot's files, data included."""

    @classmethod
    def read(cls, path: str | os.PathLike[str], shown: str) -> "BotSource":
        path = os.path.realpath(path)
        digest = hashlib.sha256()
        try:
            for name, file in files_of(path):
                digest.update(os.fsencode(name) + b"\0")
                if os.path.islink(file):
                    digest.update(os.fsencode(os.readlink(file)))
                else:
                    with open(file, "rb") as stream:
                        digest.update(hashlib.file_digest(stream, "sha256").digest())
        except OSError as error:
            # Not an error yet: the bot gets a load fault, and the others play.
            digest.update(f"unreadable {error.errno}".encode())
        return cls(path, shown, digest.hexdigest()[:32])

    @property
    def is_folder(self) -> bool:
        return os.path.isdir(self.path)

    @property
    def is_program(self) -> bool:
        """Whether it is a command that speaks the JSON protocol, not a Python class."""
        return os.path.isfile(os.path.join(self.path, PROGRAM_ENTRY))


@dataclass(frozen=True)
class Entry:
    """A bot under one name, with one set of params."""

    name: str
    source: BotSource
    params: Mapping[str, Any] = field(default_factory=dict, hash=False)
    placeholder: str | None = None
    """Stands for the name when deals are drawn, so that candidates meet the same ones."""

    @cached_property
    def fingerprint(self) -> str:
        try:
            params = json.dumps(self.params, sort_keys=True)
        except TypeError as error:
            raise ArenaError(f"the params of {self.name} must be plain data: {error}") from None
        return f"{self.name} {self.placeholder} {self.source.shown} {self.source.digest} {params}"


def files_of(path: str) -> Iterator[tuple[str, str]]:
    """Each file and link of a bot, by its name within the bot, in a fixed order."""
    if not os.path.isdir(path):
        yield "", path
        return
    for folder, folders, files in os.walk(path):
        folders[:] = sorted(set(folders) - CLUTTER)
        for name in sorted({*files, *folders} - CLUTTER):
            file = os.path.join(folder, name)
            if os.path.islink(file) or os.path.isfile(file):
                yield os.path.relpath(file, path).replace(os.sep, "/"), file


def compilable(data: bytes) -> str | bytes:
    """A bot's file, for `compile` or `ast.parse`. If it is not text, they will say so."""
    text = decode_python(data)
    return data if text is None else text.lstrip("\ufeff").rstrip("\x1a")
