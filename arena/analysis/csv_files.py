"""Results as CSV: the same bytes for the same games, and no text that a spreadsheet would run."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from arena.analysis import columns
from arena.analysis.game_rows import game_rows
from arena.files import replacing
from arena.store.database import Store
from arena.store.stored_run import StoredRun
from arena.store.sweeps import StoredPoint
from arena.text import cell
from arena.tournament.sweeps import value_text

if TYPE_CHECKING:
    import pandas as pd

    from arena.analysis.standings import Results


def write_csvs(results: Results, folder: Path, leaderboard: Path | None = None) -> None:
    """The tables go in `folder`. The leaderboard usually goes beside it, under its name."""
    write_table(results.tables, columns.TABLES, folder / "tables.csv")
    write_table(results.pairs, columns.PAIRS, folder / "pairs.csv")
    write_table(results.faults, columns.FAULTS, folder / "faults.csv")
    write_table(results._details.times, columns.TIMES, folder / "times.csv")
    write_table(
        results.leaderboard,
        columns.LEADERBOARD,
        leaderboard or folder.with_name(f"{folder.name}.csv"),
    )


def write_history(history: pd.DataFrame, folder: Path) -> None:
    write_table(history, columns.HISTORY, folder / "history.csv")


def write_table(table: pd.DataFrame, kinds: Mapping[str, str | int], path: Path) -> None:
    with replacing(path) as draft:
        draft.write_text(table_text(table, kinds), encoding="utf-8", newline="")


def table_text(table: pd.DataFrame, kinds: Mapping[str, str | int]) -> str:
    """A column that is not among the `kinds` is a swept key."""
    shown = table.copy()
    for name in table.columns.difference(list(kinds)):
        shown[name] = table[name].astype(object).map(swept_cell)
    for name, kind in kinds.items():
        if isinstance(kind, int):
            shown[name] = table[name].map(f"{{:.{kind}f}}".format, na_action="ignore")
        elif kind == "str":
            shown[name] = table[name].map(cell)
    return shown.rename(columns=cell).to_csv(index=False, lineterminator="\n")


def write_rows(path: Path, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with replacing(path) as draft:
        draft.write_text(rows_text(headings, rows), encoding="utf-8", newline="")


def rows_text(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    writer = csv.writer(out := io.StringIO(), lineterminator="\n")
    for row in (headings, *rows):
        writer.writerow([cell(value) if isinstance(value, str) else value for value in row])
    return out.getvalue()


def export_games(run: StoredRun, out: TextIO, point: Mapping[str, Any] | None = None) -> None:
    """A row for each seat of each game, written as the store is read.

    For a sweep's `point`, its values lead each row, and the headings are left to the caller.
    """
    writer = csv.writer(out, lineterminator="\n")
    if point is None:
        writer.writerow(columns.GAMES)
    lead = [swept_cell(value) for value in (point or {}).values()]
    for rows in game_rows(run):
        text, decimal = cache(cell), cache(lambda score: f"{score:z.6f}")
        writer.writerows(
            (*lead, game, text(table), seat, text(bot), place, decimal(score), n, text(why), fault)
            for game, table, seat, bot, place, score, n, why, fault in rows
        )


def export_sweep(points: Sequence[StoredPoint], out: TextIO) -> None:
    csv.writer(out, lineterminator="\n").writerow([*map(cell, points[0].values), *columns.GAMES])
    for point in points:
        with Store(point.folder) as store:
            export_games(store.run(point.run), out, point.values)


def swept_cell(value: object) -> str:
    return value_text(value) if isinstance(value, int | float) else cell(value_text(value))
