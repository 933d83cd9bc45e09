"""The limits on a bot's scratch folder."""

import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

SCRATCH_MB = 64
SCRATCH_FILES = 2000
_LEAST_MAPPED = 4 << 20
"""An unlinked file that is mapped but closed has no size to be seen, so few are allowed."""


def fits(scratch: str, pid: int | None = None) -> bool:
    """With `pid`, files count too that have no name but are kept alive by that process."""
    total = 0
    try:
        sizes = chain(_named(scratch), _unlinked(scratch, pid) if pid else ())
        for files, size in enumerate(sizes, 1):
            total += size
            if files > SCRATCH_FILES or total > SCRATCH_MB << 20:
                return False
    except OSError:  # a folder made so that it cannot be listed could hide anything
        return False
    return True


def _named(scratch: str) -> Iterator[int]:
    folders = [scratch]
    while folders:
        with suppress(FileNotFoundError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                yield entry.stat(follow_symlinks=False).st_size
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)


def _unlinked(scratch: str, pid: int) -> Iterator[int]:
    # By the folder's own name, since /proc gives paths with their links resolved.
    inside = os.fsencode(f"/{os.path.basename(scratch)}/")
    for thread in _threads(pid):
        with suppress(OSError):  # it has just ended, or the system has no /proc
            with open(f"{thread}/maps", "rb") as file:
                maps = file.read()
            if maps:
                yield from (_mapped(maps, inside) | _held_open(thread, inside)).values()
                return


def _threads(pid: int) -> Iterator[str]:
    """Any thread shows the whole process, but the first shows nothing if it ends before others."""
    yield f"/proc/{pid}"
    with suppress(OSError):
        yield from (f"/proc/{pid}/task/{name}" for name in os.listdir(f"/proc/{pid}/task"))


def _held_open(thread: str, inside: bytes) -> dict[int, int]:
    """Sizes by inode."""
    sizes = {}
    for name in os.listdir(f"{thread}/fd"):
        with suppress(OSError):  # closed meanwhile
            link = f"{thread}/fd/{name}"
            status = os.stat(link)
            if status.st_nlink == 0 and stat.S_ISREG(status.st_mode):
                sizes[status.st_ino] = status.st_size
                # In this order, so that a path too long to be read counts.
                if inside not in os.readlink(link.encode()):
                    del sizes[status.st_ino]
    return sizes


def _mapped(maps: bytes, inside: bytes) -> dict[int, int]:
    """By inode, how far into each unlinked file the process has mapped."""
    sizes: dict[int, int] = {}
    for line in maps.split(b"\n") if inside in maps else ():
        if inside in line and line.endswith(b" (deleted)"):
            addresses, _, offset, _, inode, _ = line.split(maxsplit=5)
            start, end = (int(address, 16) for address in addresses.split(b"-"))
            reach = int(offset, 16) + end - start
            sizes[int(inode)] = max(reach, sizes.get(int(inode), _LEAST_MAPPED))
    return sizes
