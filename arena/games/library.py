"""`library/` in a workspace: the modules that every bot and game may import.

A library is known by its digest, and is used from a private copy. So editing it during a run
changes nothing in that run, and a stored game is replayed with the library that it had.
"""

import os
import re
import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from arena.errors import ArenaError
from arena.files import digest_of_files, files_of
from arena.text import printable

NAME = "library"
MOST_MB, MOST_FILES = 100, 5000
COPY_PREFIX = "arena-library-"
"""Every copy is a folder named `library`, inside one whose name starts like this."""

_UP_TO_A_COPY = re.compile(rf"""/[^"\n]*?{COPY_PREFIX}[^/]*/(?={NAME}\b)""")
_copies: dict[str, str] = {}
"""By digest, for this process."""
_temporary: list[TemporaryDirectory[str]] = []
"""Each is removed when the process ends."""


def read_library(workspace: Path) -> str | None:
    """Its digest, or None if the workspace has no library."""
    folder = workspace / NAME
    # By its exact name: a Mac would take ~/Library for it.
    if not os.path.isdir(folder) or NAME not in os.listdir(workspace):
        return None
    if not any(folder.glob("*.py")) and not any(folder.glob("*/*.py")):
        return None
    files = _listed(folder)

    def copy_to(target: Path) -> None:
        for name, file in files:
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target / name)

    provide(digest := digest_of_files(str(folder)), copy_to)
    return digest


def _listed(folder: Path) -> list[tuple[str, str]]:
    files, size = [], 0
    for name, file in files_of(str(folder)):
        if os.path.islink(file):
            raise ArenaError(
                f"{printable(f'{NAME}/{name}')} is a link, which would not reach the bots. Put the "
                "file itself there."
            )
        files.append((name, file))
        size += os.path.getsize(file)
        if len(files) > MOST_FILES or size > MOST_MB << 20:
            raise ArenaError(
                f"{NAME}/ holds over {MOST_FILES:,} files or {MOST_MB} MB. Every bot can read that "
                "folder, and each run stores it: move out whatever bots and games do not need."
            )
    return files


def provide(digest: str, write: Callable[[Path], None]) -> None:
    """Have `write` make a copy of this library, unless this process has one."""
    if not os.path.isdir(_copies.get(digest, "")):
        _temporary.append(holder := TemporaryDirectory(prefix=COPY_PREFIX))
        write(copy := Path(holder.name).resolve() / NAME)
        if digest_of_files(str(copy)) != digest:
            raise ArenaError(f"{NAME}/ changed while it was being read. Try again.")
        _copies[digest] = str(copy)


def use_copy(digest: str | None, folder: str | None) -> None:
    """For a process that is told where another has made the copy."""
    if digest and folder:
        _copies[digest] = folder


def copy_of(digest: str | None) -> str | None:
    return None if digest is None else _copies[digest]


def is_in_a_library(file: str) -> bool:
    return bool(_UP_TO_A_COPY.match(file))


def as_in_the_workspace(text: str) -> str:
    """With each path into a copy cut down to `library/...`."""
    return _UP_TO_A_COPY.sub("", text)
