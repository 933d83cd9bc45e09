"""Results as CSV: the same bytes for the same games, and no text that a spreadsheet would run."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from arena.files import replacing
from arena.results import columns
from arena.store.stored_run import StoredRun
from arena.text import cell
from arena.tournament.tables import game_id

if TYPE_CHECKING:
    import pandas as pd

    from arena.results.standings import Results

_EXPORTED = ("game_id", "table", "seat", "bot", "place", "score", "rounds", "reason", "fault")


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
    shown = table.copy()
    for name, kind in kinds.items():
        if isinstance(kind, int):
            shown[name] = table[name].map(f"{{:.{kind}f}}".format, na_action="ignore")
        elif kind == "str":
            shown[name] = table[name].map(cell)
    return shown.to_csv(index=False, lineterminator="\n")


def write_rows(path: Path, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with replacing(path) as draft:
        draft.write_text(rows_text(headings, rows), encoding="utf-8", newline="")


def rows_text(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    writer = csv.writer(out := io.StringIO(), lineterminator="\n")
    for row in (headings, *rows):
        writer.writerow([cell(value) if isinstance(value, str) else value for value in row])
    return out.getvalue()


def export_games(run: StoredRun, out: TextIO) -> None:
    """A row for each seat of each game, written as the store is read."""
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(_EXPORTED)
    for table, records in run.batches():
        label, names = cell(table.label), [cell(name) for name in table.names]
        side_of = records.teams or range(table.sides)
        faults = {(fault.number, side_of[fault.seat]): fault.kind for fault in records.faults}
        decimal = cache(lambda score: f"{score:z.6f}")
        by_seat = zip(records.bots.tolist(), records.places.tolist(), records.scores.tolist())
        games = zip(by_seat, records.rounds.tolist(), map(cell, records.reasons))
        for number, (seats, rounds, reason) in enumerate(games, records.start):
            game = game_id(table.label, number)
            for seat, (bot, place, score) in enumerate(zip(*seats)):
                fault = faults.get((number, side_of[seat]), "")
                result = place, decimal(score), rounds, reason, fault
                writer.writerow((game, label, seat, names[bot], *result))
