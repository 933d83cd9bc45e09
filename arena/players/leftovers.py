"""What a bot's earlier games have left in its process, where it would count against later ones."""

import gc
import os
import sys

_SPARE_FILES = 64
"""A sandboxed process may open this many more files than one game is promised."""


class Leftovers:
    """Make it when the bot has loaded, and call `look` after each game."""

    def __init__(self) -> None:
        self._files = _open_files()
        self._threads = self._threads_before = _threads()

    def look(self) -> tuple[bool, bool]:
        """Whether the bot needs a new start, and whether any of its games' threads are alive."""
        if too_many_files := _open_files() > self._files + _SPARE_FILES:
            gc.collect()
            too_many_files = _open_files() > self._files + _SPARE_FILES
        before, now = self._threads_before, _threads()
        self._threads_before = now
        # A pool that the first game starts for all the others is no leak.
        return too_many_files or self._threads < before < now, now > self._threads


def _open_files() -> int:
    """The lowest free descriptor, which costs far less than a count and grows as fast."""
    try:
        os.close(lowest := os.dup(2))
    except OSError:
        return sys.maxsize
    return lowest


def _threads() -> int:
    return len(sys._current_frames())
