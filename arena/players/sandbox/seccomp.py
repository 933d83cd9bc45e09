"""A seccomp filter that allows only the system calls that a bot needs.

It closes what Landlock leaves open: sockets, new processes, signals to others, and changes to
other files' modes and times.
"""

import errno
import struct

from arena.players.sandbox.syscalls import ARCHITECTURES, CONDITIONAL, HARMLESS, numbers

Instruction = tuple[int, int, int, int]

_LOAD, _AND, _JUMP_IF_EQUAL, _RETURN = 0x20, 0x54, 0x15, 0x06
_ALLOW: Instruction = (_RETURN, 0, 0, 0x7FFF0000)
_KILL: Instruction = (_RETURN, 0, 0, 0x80000000)

_CLONE_THREAD = 0x10000
_SHARED_ANONYMOUS = 0x21
_SOCK_STREAM = 1
_O_TRUNC, _O_ACCMODE = 0o1000, 3
_PRCTLS = (15, 16, 0x53564D41)  # set and get a thread's name; name a mapping
_IOCTLS = (0x5401, 0x802C542A, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)  # isatty, FION*, FIO*CLEX
_FCNTLS = (0, 1, 2, 3, 4, 5, 6, 7, 1030, 1032)  # dup, flags and locks, but no signal owner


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


def program(machine: str, pid: int, may_exec: bool) -> bytes:
    deny = _fail()
    rules = {
        # Shared anonymous memory escapes RLIMIT_DATA.
        "mmap": [*_test(3, (_SHARED_ANONYMOUS,), _fail(errno.ENOMEM), _SHARED_ANONYMOUS), _ALLOW],
        "clone": [*_test(0, (_CLONE_THREAD,), mask=_CLONE_THREAD), deny],
        # Its flags lie in memory, where a filter cannot look. The C library falls back to clone.
        "clone3": [_fail(errno.ENOSYS)],
        "kill": [*_test(0, (pid,)), deny],
        "tgkill": [*_test(0, (pid,)), deny],
        "prlimit64": [*_unless_zero(0), *_unless_zero(2), *_unless_zero(2, high=True), _ALLOW],
        "prctl": [*_test(0, _PRCTLS), deny],
        "ioctl": [*_test(1, _IOCTLS), _fail(errno.ENOTTY)],
        "fcntl": [*_test(1, _FCNTLS), deny],
        # asyncio needs a pair. A datagram socket could send to addresses outside it.
        "socketpair": [*_test(1, (_SOCK_STREAM,), mask=0xF), deny],
        "execve": [_ALLOW if may_exec else deny],
        # Before its third version, Landlock lets a file that is opened to read be truncated.
        "open": [*_test(1, (_O_TRUNC,), deny, _O_TRUNC | _O_ACCMODE), _ALLOW],
        "openat": [*_test(2, (_O_TRUNC,), deny, _O_TRUNC | _O_ACCMODE), _ALLOW],
    }
    audit_arch = ARCHITECTURES[machine][1]
    code = [(_LOAD, 0, 0, 4), (_JUMP_IF_EQUAL, 1, 0, audit_arch), _KILL, (_LOAD, 0, 0, 0)]
    calls = {name: [_ALLOW] for name in numbers(HARMLESS, machine)} | rules
    for name, number in numbers(HARMLESS + CONDITIONAL, machine).items():
        code += [(_JUMP_IF_EQUAL, 0, len(calls[name]), number), *calls[name]]
    return b"".join([struct.pack("=HBBI", *instruction) for instruction in [*code, deny]])
