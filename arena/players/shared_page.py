"""The few bytes of memory that a worker shares with a bot's process."""

import fcntl
import mmap
import os
import sys
import tempfile
import time

SIZE = 64


def new_page_file(folder: str) -> int:
    """A descriptor. Its file is sealed, as a bot that shrank it would crash the worker."""
    if sys.platform == "linux":
        descriptor = os.memfd_create("arena", os.MFD_ALLOW_SEALING | os.MFD_CLOEXEC)
        os.ftruncate(descriptor, SIZE)
        fcntl.fcntl(descriptor, fcntl.F_ADD_SEALS, fcntl.F_SEAL_SHRINK | fcntl.F_SEAL_GROW)
    else:
        descriptor, path = tempfile.mkstemp(dir=folder)
        os.unlink(path)
        os.ftruncate(descriptor, SIZE)
    return descriptor


class SharedPage:
    """It is also the bot's `Clock`. The worker takes nothing in it on trust."""

    def __init__(self, descriptor: int) -> None:
        self._memory = mmap.mmap(descriptor, SIZE)
        self.instance = memoryview(self._memory)[:8].cast("q")
        """At index 0, the instance whose code is running. The bot's process writes it."""
        self.deadlines = memoryview(self._memory)[8:24].cast("d")
        """When the call's and the game's time run out, on the CPU clock of the bot's process."""

    def left(self) -> tuple[float, float]:
        now = time.process_time()
        return self.deadlines[0] - now, self.deadlines[1] - now

    def close(self) -> None:
        self.instance.release()
        self.deadlines.release()
        self._memory.close()
