"""Printing. Everything goes out as plain text, since much of it comes from bots."""

import sys
from contextlib import AbstractContextManager, nullcontext

from arena.text import printable


def say(text: str = "") -> None:
    print(printable(text, lines=True), flush=True)


def warn(text: str) -> None:
    print(printable(text, lines=True), file=sys.stderr, flush=True)


def busy(doing: str) -> AbstractContextManager[object]:
    """On a terminal, a spinner and the time so far, for work whose length is not known."""
    if not sys.stderr.isatty():
        return nullcontext()
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

    spinner = Progress(
        SpinnerColumn(),
        doing,
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=4,
        redirect_stdout=False,
    )
    spinner.add_task(doing, total=None)
    return spinner
