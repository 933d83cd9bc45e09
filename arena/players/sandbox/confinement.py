"""A process shuts itself in, for good, before any bot code runs."""

import ctypes
import os
import resource
import signal
import struct
import sys
from collections.abc import Callable, Iterable
from typing import Any

from arena.players.sandbox import seccomp
from arena.players.sandbox.scratch import SCRATCH_MB
from arena.players.sandbox.syscalls import ARCHITECTURES

_OPEN_FILES = 128

NO_LANDLOCK = "Landlock, so bots can read and write your files"
NO_SECCOMP = "seccomp, so bots can use the network, start processes and send signals"
NO_MEMORY_LIMIT = "a hard memory limit, so memory is only checked a few times a second"

_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 22, 38
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_REFER, _TRUNCATE = 1 << 13, 1 << 14
_REMOVE, _MAKE_DIR, _MAKE_FILE = 3 << 4, 1 << 7, 1 << 8
_ON_FILES = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_READ = _EXECUTE | _READ_FILE | _READ_DIR
_WRITE = (
    _READ_FILE | _READ_DIR | _WRITE_FILE | _TRUNCATE | _REMOVE | _MAKE_DIR | _MAKE_FILE | _REFER
)


def _libc(function: str, *arguments: Any) -> int:
    values = [ctypes.c_long(a) if isinstance(a, int) else a for a in arguments]
    result: int = getattr(ctypes.CDLL(None, use_errno=True), function)(*values)
    if result < 0:
        raise OSError(ctypes.get_errno(), function)
    return result


def die_with(parent: int) -> None:
    """End this process when `parent` does, even if that is killed outright."""
    if sys.platform == "linux":
        _libc("prctl", _PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    else:
        import threading
        import time

        def watch() -> None:
            while os.getppid() == parent:
                time.sleep(0.5)
            os.kill(os.getpid(), signal.SIGKILL)

        threading.Thread(target=watch, daemon=True).start()
    if os.getppid() != parent:
        os._exit(1)


def confine(readable: Iterable[str], scratch: str, memory_mb: int, may_exec: bool) -> list[str]:
    """Apply every protection that this system has, and return those that it lacks."""
    _limit(resource.RLIMIT_CORE, 0)
    _limit(resource.RLIMIT_FSIZE, SCRATCH_MB << 20)
    protections: dict[str, Callable[[], None]] = {
        NO_MEMORY_LIMIT: lambda: _limit_memory(memory_mb),
        NO_LANDLOCK: lambda: _restrict_files(readable, scratch),
        NO_SECCOMP: lambda: _restrict_calls(may_exec),
    }
    _limit(resource.RLIMIT_NOFILE, _OPEN_FILES)
    missing = []
    for lack, apply in protections.items():
        try:
            if sys.platform != "linux":
                raise OSError("not Linux")
            apply()
        except OSError:
            missing.append(lack)
    return missing


def _limit(kind: int, value: int) -> None:
    hard = resource.getrlimit(kind)[1]
    value = value if hard == resource.RLIM_INFINITY else min(value, hard)
    resource.setrlimit(kind, (value, value))


def _limit_memory(memory_mb: int) -> None:
    # Not RLIMIT_AS: NumPy, Numba and Node reserve far more addresses than they ever touch.
    _limit(resource.RLIMIT_DATA, memory_mb << 20)


def _restrict_files(readable: Iterable[str], scratch: str) -> None:
    version = _libc("syscall", _CREATE_RULESET, None, 0, 1)
    handled = (1 << {1: 13, 2: 14, 3: 15, 4: 15}.get(version, 16)) - 1
    # TCP, then abstract sockets and signals: a second wall where seccomp is missing.
    attributes = struct.pack("=QQQ", handled, 3 * (version >= 4), 3 * (version >= 6))
    ruleset = _libc("syscall", _CREATE_RULESET, attributes, len(attributes), 0)
    rules = [(path, _READ) for path in (*readable, "/proc/self")]
    for path, access in [*rules, (os.devnull, _WRITE), (scratch, _WRITE)]:
        try:
            target = os.open(path, os.O_PATH)
        except OSError:
            continue
        allowed = access & handled & (-1 if os.path.isdir(path) else _ON_FILES)
        _libc("syscall", _ADD_RULE, ruleset, 1, struct.pack("=Qi", allowed, target), 0)
        os.close(target)
    _libc("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    _libc("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _restrict_calls(may_exec: bool) -> None:
    machine = os.uname().machine
    if machine not in ARCHITECTURES or sys.maxsize < 2**32:
        raise OSError("no table of system calls")
    code = seccomp.program(machine, os.getpid(), may_exec)
    buffer = ctypes.create_string_buffer(code, len(code))
    _libc("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    _libc(
        "prctl",
        _PR_SET_SECCOMP,
        2,
        struct.pack("HP", len(code) // 8, ctypes.addressof(buffer)),
        0,
        0,
    )
