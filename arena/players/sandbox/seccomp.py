"""A seccomp filter that allows only the system calls that a bot needs.

It closes what Landlock leaves open: sockets, new processes, signals to others, and changes to
other files' modes and times.
"""

import errno
import struct
from functools import cache

from arena.players.sandbox.syscalls import (
    ARCHITECTURES,
    CONDITIONAL,
    HARMLESS,
    MODES_AND_OWNERS,
    numbers,
)

Instruction = tuple[int, int, int, int]

_LOAD, _AND, _JUMP, _JUMP_IF_EQUAL, _RETURN = 0x20, 0x54, 0x05, 0x15, 0x06
_ALLOW: Instruction = (_RETURN, 0, 0, 0x7FFF0000)
_KILL: Instruction = (_RETURN, 0, 0, 0x80000000)
_PRETEND: Instruction = (_RETURN, 0, 0, 0x00050000)
"""Error number 0: the call does nothing, and reports success."""
_OWN_PID = 0x7FFFABCD
"""Stands for the process's id, so that one filter serves every process."""

_THREAD_SHARING_FILES = 0x10000 | 0x400
_CLOSE_RANGE_UNSHARE = 2
_SHARED_ANONYMOUS = 0x21
_SOCK_STREAM = 1
_O_TRUNC, _O_ACCMODE = 0o1000, 3
_PRCTLS = (15, 16, 0x53564D41)  # set and get a thread's name; name a mapping
_IOCTLS = (0x5401, 0x802C542A, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)  # isatty, FION*, FIO*CLEX
_FCNTLS = (0, 1, 2, 3, 4, 5, 1030, 1032)  # dup and flags, but no signal owner
_SET_LOCK = (6, 7)


def _fail(code: int = errno.EPERM) -> Instruction:
    return (_RETURN, 0, 0, 0x00050000 | code)


def _test(
    argument: int,
    values: tuple[int, ...],
    then: Instruction = _ALLOW,
    mask: int = 0xFFFFFFFF,
    high: bool = False,
) -> list[Instruction]:
    """Do `then` if half of an argument, masked, is one of `values`; or else go on."""
    code: list[Instruction] = [(_LOAD, 0, 0, 16 + 8 * argument + 4 * high), (_AND, 0, 0, mask)]
    for value in values:
        code += [(_JUMP_IF_EQUAL, 0, 1, value), then]
    return code


def _unless_zero(argument: int, high: bool = False) -> list[Instruction]:
    return [(_LOAD, 0, 0, 16 + 8 * argument + 4 * high), (_JUMP_IF_EQUAL, 1, 0, 0), _fail()]


def _open(flags: int) -> list[Instruction]:
    """Landlock judges an open by its access mode, and up to its second version by nothing else.

    So O_TRUNC would empty a file that is opened to read. Mode 3, which neither reads nor writes,
    needs no right at all, yet can truncate, or make an unnamed file in any folder.
    """
    refused = (_O_TRUNC, _O_ACCMODE, _O_TRUNC | _O_ACCMODE)
    return [*_test(flags, refused, _fail(), _O_TRUNC | _O_ACCMODE), _ALLOW]


def _rules(may_exec: bool) -> dict[str, list[Instruction]]:
    deny = _fail()
    return {
        # Shared anonymous memory escapes RLIMIT_DATA.
        "mmap": [*_test(3, (_SHARED_ANONYMOUS,), _fail(errno.ENOMEM), _SHARED_ANONYMOUS), _ALLOW],
        # A thread with descriptors of its own could hide files from the scratch limit.
        "clone": [*_test(0, (_THREAD_SHARING_FILES,), mask=_THREAD_SHARING_FILES), deny],
        "close_range": [*_test(2, (0,), mask=_CLOSE_RANGE_UNSHARE), deny],
        # Its flags lie in memory, where a filter cannot look. The C library falls back to clone.
        "clone3": [_fail(errno.ENOSYS)],
        "kill": [*_test(0, (_OWN_PID,)), deny],
        "tgkill": [*_test(0, (_OWN_PID,)), deny],
        "prlimit64": [*_unless_zero(0), *_unless_zero(2), *_unless_zero(2, high=True), _ALLOW],
        "prctl": [*_test(0, _PRCTLS), deny],
        "ioctl": [*_test(1, _IOCTLS), _fail(errno.ENOTTY)],
        # A lone process needs no file locks, and real ones on a library would let bots talk.
        "fcntl": [*_test(1, _FCNTLS), *_test(1, _SET_LOCK, _PRETEND), deny],
        "flock": [_PRETEND],
        # It can take space that a file's size does not show. The C library falls back to writing.
        "fallocate": [_fail(errno.EOPNOTSUPP)],
        # asyncio needs a pair. A datagram socket could send to addresses outside it.
        "socketpair": [*_test(1, (_SOCK_STREAM,), mask=0xF), deny],
        "execve": [_ALLOW if may_exec else deny],
        # Only by descriptor: `touch` takes success on a path to mean that the file exists.
        "utimensat": [
            *_unless_zero(1),
            *_unless_zero(1, high=True),
            _PRETEND if may_exec else deny,
        ],
        "open": _open(1),
        "openat": _open(2),
    }


@cache
def _template(machine: str, may_exec: bool) -> bytes:
    audit_arch = ARCHITECTURES[machine][1]
    code = [(_LOAD, 0, 0, 4), (_JUMP_IF_EQUAL, 1, 0, audit_arch), _KILL, (_LOAD, 0, 0, 0)]
    code += _any_of(HARMLESS, machine, _ALLOW)
    rules = _rules(may_exec)
    for name, number in numbers(CONDITIONAL, machine).items():
        code += [(_JUMP_IF_EQUAL, 0, len(rules[name]), number), *rules[name]]
    if may_exec:
        # Most runtimes set a file's mode as they copy it. Python bots have `adaptations` for that.
        code += _any_of(MODES_AND_OWNERS, machine, _PRETEND)
    return b"".join([struct.pack("=HBBI", *instruction) for instruction in [*code, _fail()]])


def _any_of(table: str, machine: str, then: Instruction) -> list[Instruction]:
    """The calls share one `then`, since the kernel takes longer to load a longer filter."""
    calls = list(numbers(table, machine).values())
    jumps = [(_JUMP_IF_EQUAL, len(calls) - index, 0, call) for index, call in enumerate(calls)]
    return [*jumps, (_JUMP, 0, 0, 1), then]


def program(machine: str, pid: int, may_exec: bool) -> bytes:
    return _template(machine, may_exec).replace(struct.pack("=I", _OWN_PID), struct.pack("=I", pid))
