"""Landlock: the files that a process may read and write."""

import os
import stat
import struct
from collections.abc import Iterable
from functools import cache

from arena.errors import ArenaError
from arena.players.sandbox import libc

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_REFER, _TRUNCATE = 1 << 13, 1 << 14
_REMOVE, _MAKE_DIR, _MAKE_FILE = 3 << 4, 1 << 7, 1 << 8
_ON_FILES = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_READ = _EXECUTE | _READ_FILE | _READ_DIR
_WRITE = (
    _READ_FILE | _READ_DIR | _WRITE_FILE | _TRUNCATE | _REMOVE | _MAKE_DIR | _MAKE_FILE | _REFER
)

_MOVE = (
    "Move the workspace, Arena and its Python to one of Linux's own file systems: under WSL, "
    "to your home folder and not /mnt/c."
)


@cache
def version() -> int:
    """0 if the kernel has no Landlock."""
    try:
        return libc.call("syscall", _CREATE_RULESET, None, 0, 1)
    except OSError:
        return 0


@cache
def devices_on_9p() -> frozenset[int]:
    """From the table of mounts, since statfs may give the type of the server's own file system."""
    try:
        with open("/proc/self/mountinfo", "rb") as mounts:
            devices = [line.split()[2] for line in mounts if b" - 9p " in line]
    except OSError:
        return frozenset()
    return frozenset(os.makedev(*map(int, device.split(b":"))) for device in devices)


def restrict(readable: Iterable[str], scratch: str) -> None:
    """The process must have given up new privileges first."""
    abi = version()
    handled = (1 << {1: 13, 2: 14, 3: 15, 4: 15}.get(abi, 16)) - 1
    # TCP, then abstract sockets and signals: a second wall where seccomp is missing.
    attributes = struct.pack("=QQQ", handled, 3 * (abi >= 4), 3 * (abi >= 6))
    ruleset = libc.call("syscall", _CREATE_RULESET, attributes, len(attributes), 0)
    rules = [(path, _READ) for path in (*readable, "/proc/self")]
    held = [
        path
        for path, access in [*rules, (os.devnull, _WRITE), (scratch, _WRITE)]
        if _allow(ruleset, path, access & handled) and _opens(path)
    ]
    libc.call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
    for path in held:
        if not _opens(path):
            raise ArenaError(f"The sandbox does not work on the 9p drive of {path}. {_MOVE}")


def _allow(ruleset: int, path: str, access: int) -> bool:
    """Add a rule. Returns whether its path is left open, as it must be on 9p.

    A rule belongs to an inode, and 9p makes a new inode at each look-up of a path that nobody has
    open. The descriptor gives a bot nothing: it can neither read nor write, and the bot could
    open its like for any path. A bot that closes it only locks itself out.
    """
    try:
        target = os.open(path, os.O_PATH)
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return False
    except OSError as error:
        raise ArenaError(f"The sandbox cannot open {path}: {error.strerror}. {_MOVE}") from None
    status = os.fstat(target)
    allowed = access if stat.S_ISDIR(status.st_mode) else access & _ON_FILES
    libc.call("syscall", _ADD_RULE, ruleset, 1, struct.pack("=Qi", allowed, target), 0)
    if status.st_dev in devices_on_9p():
        os.set_inheritable(target, True)  # a program needs it too
        return True
    os.close(target)
    return False


def _opens(path: str) -> bool:
    try:
        os.close(os.open(path, os.O_RDONLY | os.O_NONBLOCK))
    except OSError:
        return False
    return True
