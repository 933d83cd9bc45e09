"""The runs of a tournament, as the terminal shows them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from arena.cli.terminal import say, show_table
from arena.text import some_of

if TYPE_CHECKING:
    import pandas as pd

    from arena.analysis.history import RunOutline

_MOST_COLUMNS = 10


def show_history(runs: Sequence[RunOutline], history: pd.DataFrame) -> None:
    rows = [
        (
            str(run.number),
            run.date[:16].replace("T", " "),
            f"{run.games:,}",
            some_of(run.changes if run.finished else ["unfinished", *run.changes], 6),
        )
        for run in runs
    ]
    show_table(("run", "started", "games", "what changed"), rows, left=("started", "what changed"))
    if finished := history["run"].drop_duplicates().tolist():
        shown = finished[-_MOST_COLUMNS:]
        earlier = " The earlier runs are in history.csv." * (shown != finished)
        say(f"\nThe ranks, with each new version.{earlier}")
        headings = ("bot", *(f"run {number}" for number in shown))
        show_table(headings, _ranks(history[history["run"].isin(shown)], shown), left=headings)


def _ranks(history: pd.DataFrame, runs: list[int]) -> Iterator[list[str]]:
    """In the order of the last run, and then the bots that have left."""
    latest_first = history.sort_values("run", ascending=False, kind="stable")
    for bot, rows in latest_first.groupby("bot", sort=False):
        cells, before = dict.fromkeys(runs, ""), 1
        ranks = rows["rank"].astype("string").fillna("-")
        for run, version, rank in sorted(zip(rows["run"], rows["version"], ranks)):
            cells[run], before = rank if version == before else f"{rank} (v{version})", version
        yield [str(bot), *cells.values()]
