"""Writing a file so that no reader sees half of it, temporary folders, and a folder's content."""

import errno
import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from arena.errors import ArenaError

CURRENT_FOLDER = Path()
"""The workspace of the commands and of the public functions. Everything else is passed one."""
CLUTTER = frozenset({"__pycache__", ".git", ".DS_Store", "__MACOSX", ".ipynb_checkpoints"})


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a path to write to, which then takes the place of `path` in one step."""
    draft = path.with_name(f".{path.name}.part")
    try:
        yield draft
        os.replace(draft, path)
    except OSError as error:
        raise ArenaError(f"{path}: cannot write it: {error.strerror}.") from None
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def folder_for_bots(within: Path | None = None) -> Iterator[Path]:
    """A temporary folder, for bots' snapshots and scratch folders."""
    folder = Path(tempfile.mkdtemp(prefix=".arena-" if within else "arena-", dir=within)).resolve()
    try:
        yield folder
    finally:
        remove_tree(folder)


def remove_tree(path: str | Path) -> None:
    """Remove a folder that a bot has had its way with, as far as that can be done."""
    with suppress(RecursionError):
        shutil.rmtree(path, ignore_errors=True)
        if os.path.lexists(path):
            for folder, folders, _ in os.walk(path):
                for name in folders:
                    with suppress(OSError):
                        if not os.path.islink(inner := os.path.join(folder, name)):
                            os.chmod(inner, 0o700)
            shutil.rmtree(path, ignore_errors=True)


def flush_to_disk(path: Path) -> None:
    """A file's content, or a folder's list of names, then outlasts a power cut."""
    handle = os.open(path, os.O_RDONLY)
    try:
        os.fsync(handle)
    except OSError as error:
        if error.errno != errno.EINVAL:  # some file systems cannot do it for a folder
            raise
    finally:
        os.close(handle)


def files_of(path: str) -> Iterator[tuple[str, str]]:
    """Each file and link in a folder, by its name there, in a fixed order. A file has no name."""
    if not os.path.isdir(path):
        yield "", path
        return
    for folder, folders, files in os.walk(path):
        folders[:] = sorted(set(folders) - CLUTTER)
        for name in sorted({*files, *folders} - CLUTTER):
            file = os.path.join(folder, name)
            if os.path.islink(file) or os.path.isfile(file):
                yield os.path.relpath(file, path).replace(os.sep, "/"), file


def digest_of_files(path: str) -> str:
    """Stores hold these, so the way that they are made is frozen."""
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
        # Not an error yet: a bot gets a load fault, and the others play.
        digest.update(f"unreadable {error.errno}".encode())
    return digest.hexdigest()[:32]
