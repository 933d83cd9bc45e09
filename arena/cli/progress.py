"""A run's progress: a bar on a terminal, and plain lines anywhere else."""

import sys
import time
from datetime import timedelta
from typing import TYPE_CHECKING, Self

from arena.cli.terminal import warn
from arena.running.runner import Watcher
from arena.text import printable

if TYPE_CHECKING:
    from rich.progress import Progress

_SECONDS_BETWEEN_LINES = 5


class ProgressWatcher(Watcher):
    def __init__(self, unit: str = "game") -> None:
        self._unit = unit
        self.total = self.done = self._expected = 0
        self._started = self._printed = time.monotonic()
        self._bar: Progress | None = None

    def __enter__(self) -> Self:
        if sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import BarColumn, Progress, SpinnerColumn

            self._bar = Progress(
                SpinnerColumn(),
                BarColumn(bar_width=20),
                "{task.description}",
                console=Console(stderr=True),
                transient=True,
                refresh_per_second=5,
            )
            self._task = self._bar.add_task("loading the bots", total=None)
            self._bar.start()
        return self

    def __exit__(self, *details: object) -> None:
        if self._bar:
            self._bar.stop()

    def notice(self, text: str) -> None:
        if self._bar:
            self._bar.console.out(printable(text, lines=True), highlight=False)
        else:
            warn(text)

    def planned(self, games: int) -> None:
        if not self.total:
            self._started = time.monotonic()
        self.total += games
        self.played(0)

    def expected(self, games: int) -> None:
        self._expected = games

    def played(self, games: int) -> None:
        self.done += games
        now = time.monotonic()
        total = self.total + self._expected
        text = f"{self.done:,} of {total:,} {self._unit}s"
        if self.done:
            rate = self.done / max(now - self._started, 1e-6)
            left = timedelta(seconds=round((total - self.done) / rate))
            text += f", {rate:,.{0 if rate >= 10 else 1}f} {self._unit}s a second, {left} left"
        if self._bar:
            self._bar.update(self._task, description=text, completed=self.done, total=total)
        elif now - self._printed >= _SECONDS_BETWEEN_LINES or self.done == total:
            self._printed = now
            warn(text)
