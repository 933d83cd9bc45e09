"""A run's progress: a bar on a terminal, and plain lines anywhere else."""

import sys
import time
from typing import TYPE_CHECKING, Self

from arena.cli.terminal import warn
from arena.running.progress import Progress
from arena.text import printable

if TYPE_CHECKING:
    from rich import progress

_SECONDS_BETWEEN_LINES = 5


class ProgressWatcher(Progress):
    def __init__(self, unit: str = "game") -> None:
        super().__init__(unit)
        self._printed = time.monotonic()
        self._bar: progress.Progress | None = None

    def __enter__(self) -> Self:
        if sys.stderr.isatty():
            from rich import progress
            from rich.console import Console

            self._bar = progress.Progress(
                progress.SpinnerColumn(),
                progress.BarColumn(bar_width=20),
                progress.TextColumn("{task.description}", markup=False),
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

    def status(self, text: str) -> None:
        self.notice(text)

    def show(self, text: str, done: int, total: int) -> None:
        if self._bar:
            self._bar.update(self._task, description=text, completed=done, total=total)
        elif time.monotonic() - self._printed >= _SECONDS_BETWEEN_LINES or done == total:
            self._printed = time.monotonic()
            warn(text)
