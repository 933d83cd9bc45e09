"""Printing. Everything goes out as plain text, since much of it comes from bots."""

import sys
from collections.abc import Collection, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext

from arena.text import printable


def say(text: str = "") -> None:
    print(printable(text, lines=True), flush=True)


def warn(text: str) -> None:
    print(printable(text, lines=True), file=sys.stderr, flush=True)


def show_table(
    headings: Sequence[str],
    rows: Iterable[Sequence[str]],
    left: Collection[str],
    last_is_long: bool = False,
) -> None:
    """The columns that are not `left` are aligned on the right. A long last one is not padded."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading in headings:
        table.add_column(heading, justify="left" if heading in left else "right")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    # Never narrowed to fit: a wrapped line is better than a name or a number cut short.
    console = Console(width=10_000)
    if not last_is_long:
        console.print(table)
        return
    with console.capture() as captured:
        console.print(table)
    head, rule, *lines = (line.rstrip() for line in captured.get().splitlines())
    print(head, rule[: len(head)], *lines, sep="\n", flush=True)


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
