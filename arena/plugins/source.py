"""A bot's files, and a bot as a tournament enters it. Nothing here runs a bot's code."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from arena.errors import ArenaError
from arena.files import digest_of_files

PYTHON_ENTRY = "bot.py"
PROGRAM_ENTRY = "bot.yaml"
CLASS_PREFIX = "class "
"""How a bot is shown that was given as a class, and so has no file of its author's."""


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
        return cls(path, shown, digest_of_files(path))

    @property
    def is_folder(self) -> bool:
        return os.path.isdir(self.path)

    @property
    def is_a_class(self) -> bool:
        return self.shown.startswith(CLASS_PREFIX) and "." not in self.shown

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
    role: str = ""
    sides: tuple[int, ...] = ()
    """The sides of a table that its role keeps it to. With none, it takes turns at them all."""
    is_swept: bool = False
    """Whether a sweep sets one of its params. A run without it would then be of no use."""

    @cached_property
    def fingerprint(self) -> str:
        try:
            params = json.dumps(self.params, sort_keys=True)
        except TypeError as error:
            raise ArenaError(f"the params of {self.name} must be plain data: {error}") from None
        text = f"{self.name} {self.placeholder} {self.source.shown} {self.source.digest} {params}"
        return f"{text} {self.sides}" if self.sides else text
