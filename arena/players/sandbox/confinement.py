"""A process shuts itself in, for good, before any bot code runs."""

import ctypes
import os
import resource
import signal
import struct
import sys
from collections.abc import Iterable
from functools import cache

from arena.errors import ArenaError
from arena.players.sandbox import landlock, libc, seccomp
from arena.players.sandbox.scratch import SCRATCH_MB
from arena.players.sandbox.syscalls import ARCHITECTURES

OPEN_FILES = 256
"""For the whole process: twice what a game is promised, as earlier games may leave files open."""

NO_LANDLOCK = "Landlock, so bots can read and write your files"
NO_SECCOMP = "seccomp, so bots can use the network, start processes and send signals"
NO_MEMORY_LIMIT = "a hard memory limit, so memory is only checked a few times a second"

_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 22, 38


def die_with(parent: int) -> None:
    """End this process when `parent` does, even if that is killed outright."""
    if sys.platform == "linux":
        libc.call("prctl", _PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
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


def prepare() -> None:
    """Work out what `confine` needs, so that processes forked from this one need not."""
    if sys.platform != "linux":
        return
    for name in ("prctl", "syscall"):
        libc.function(name)
    landlock.version()
    landlock.devices_on_9p()
    if machine := _machine():
        for may_exec in (False, True):
            seccomp.program(machine, os.getpid(), may_exec)


def confine(readable: Iterable[str], scratch: str, memory_mb: int, may_exec: bool) -> list[str]:
    """Apply every protection that this system has, and return those that it lacks.

    If it has Landlock but that cannot be applied, the process says why on stderr, and exits.
    On 9p some descriptors are left open, and must stay so.
    """
    _limit(resource.RLIMIT_CORE, 0)
    _limit(resource.RLIMIT_FSIZE, SCRATCH_MB << 20)
    _limit(resource.RLIMIT_NOFILE, OPEN_FILES)
    if sys.platform != "linux":
        return [NO_MEMORY_LIMIT, NO_LANDLOCK, NO_SECCOMP]
    applied = {
        NO_MEMORY_LIMIT: _limit_memory(memory_mb),
        NO_LANDLOCK: _restrict_files(readable, scratch),
        NO_SECCOMP: _restrict_calls(may_exec),
    }
    return [lack for lack, done in applied.items() if not done]


def _limit(kind: int, value: int) -> None:
    hard = resource.getrlimit(kind)[1]
    value = value if hard == resource.RLIM_INFINITY else min(value, hard)
    resource.setrlimit(kind, (value, value))


def _limit_memory(memory_mb: int) -> bool:
    try:
        # Not RLIMIT_AS: NumPy, Numba and Node reserve far more addresses than they ever touch.
        _limit(resource.RLIMIT_DATA, memory_mb << 20)
    except OSError:
        return False
    return True


def _restrict_files(readable: Iterable[str], scratch: str) -> bool:
    if not landlock.version():
        return False
    try:
        libc.call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        landlock.restrict(readable, scratch)
    except ArenaError as error:
        reason = str(error)
    except OSError as error:
        reason = f"Landlock refused the sandbox's rules: {os.strerror(error.errno or 0)}."
    else:
        return True
    os.write(2, os.fsencode(reason + "\n"))
    os._exit(1)


@cache
def _machine() -> str | None:
    """None if there is no table of its system calls."""
    machine = os.uname().machine
    return machine if machine in ARCHITECTURES and sys.maxsize >= 2**32 else None


def _restrict_calls(may_exec: bool) -> bool:
    if not (machine := _machine()):
        return False
    code = seccomp.program(machine, os.getpid(), may_exec)
    address = ctypes.cast(ctypes.c_char_p(code), ctypes.c_void_p).value
    try:
        libc.call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        libc.call("prctl", _PR_SET_SECCOMP, 2, struct.pack("HP", len(code) // 8, address), 0, 0)
    except OSError:
        return False
    return True
