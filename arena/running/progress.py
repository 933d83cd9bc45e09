"""How far a run has come, in words."""

import time
from datetime import timedelta

from arena.running.runner import Watcher


class Progress(Watcher):
    """A subclass shows it."""

    def __init__(self, unit: str = "game") -> None:
        self._unit = unit
        self.next_part("")

    def show(self, text: str, done: int, total: int) -> None:
        """The counts have changed."""

    def next_part(self, name: str) -> None:
        self._lead = name and f"{name}: "
        self._total = self._done = self._expected = 0
        self._started = time.monotonic()

    def planned(self, games: int) -> None:
        if not self._total:
            self._started = time.monotonic()
        self._total += games
        self.played(0)

    def expected(self, games: int) -> None:
        self._expected = games

    def played(self, games: int) -> None:
        self._done += games
        done, total = self._done, self._total + self._expected
        text = f"{self._lead}{done:,} of {total:,} {self._unit}s"
        if done:
            rate = done / max(time.monotonic() - self._started, 1e-6)
            left = timedelta(seconds=round((total - done) / rate))
            text += f", {rate:,.{0 if rate >= 10 else 1}f} {self._unit}s a second, {left} left"
        self.show(text, done, total)
