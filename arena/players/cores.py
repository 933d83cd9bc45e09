"""Keeping a worker and its bots' processes on one core.

Only one of them runs at a time, and waking a process on the same core takes a fifth as long as
waking it on another.
"""

import os
import sys
import time
from contextlib import suppress

_SECONDS_BETWEEN_CHOICES = 0.1


class SharedCore:
    def __init__(self, wanted: bool) -> None:
        self._allowed = os.sched_getaffinity(0) if wanted and sys.platform == "linux" else set()
        self.core: int | None = None
        self.next_choice = 0.0 if len(self._allowed) > 1 else float("inf")
        """When `choose` is due, by `time.monotonic`."""

    def choose(self) -> None:
        """Let the kernel choose again, so that two runs on a machine do not stay on one core."""
        self.next_choice = time.monotonic() + _SECONDS_BETWEEN_CHOICES
        with suppress(OSError):  # a container's cores can change
            os.sched_setaffinity(0, self._allowed)
            # A process that wakes keeps its core if that is idle, or else gets one that is.
            time.sleep(0.0001)
            with open("/proc/self/stat", "rb") as stat:
                self.core = int(stat.read().rpartition(b") ")[2].split()[36])
            os.sched_setaffinity(0, {self.core})

    def bring(self, pid: int) -> None:
        """Move all of a process's threads here."""
        with suppress(OSError):
            for thread in os.listdir(f"/proc/{pid}/task"):
                os.sched_setaffinity(
                    int(thread), self._allowed if self.core is None else {self.core}
                )

    def leave(self) -> None:
        """Until the next `choose`, run anywhere."""
        if self.core is not None:
            self.core, self.next_choice = None, 0.0
            with suppress(OSError):
                os.sched_setaffinity(0, self._allowed)
