"""Telling a program that is thinking from one that has forgotten to send its answer."""

import os
from contextlib import suppress
from pathlib import Path

_READ = {"x86_64": "0", "aarch64": "63"}
"""The number of the system call."""


def waits_for_input(pid: int) -> bool:
    """Whether one of its threads is blocked reading stdin. False where Linux does not say."""
    wanted = [_READ.get(os.uname().machine), "0x0"]
    with suppress(OSError):
        calls = Path(f"/proc/{pid}/task").glob("*/syscall")
        return any(call.read_text().split()[:2] == wanted for call in calls)
    return False
