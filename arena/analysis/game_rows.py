"""A row for each seat of each game: what `arena export` prints, and what `games` holds."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from arena.analysis import columns
from arena.store.stored_run import StoredRun
from arena.tournament.tables import game_id

if TYPE_CHECKING:
    import pandas as pd


def game_rows(run: StoredRun) -> Iterator[list[tuple[Any, ...]]]:
    """Batch by batch, with the columns of `columns.GAMES`."""
    for table, records in run.batches():
        side_of = records.teams or range(table.sides)
        faults = {(fault.number, side_of[fault.seat]): fault.kind for fault in records.faults}
        by_seat = zip(records.bots.tolist(), records.places.tolist(), records.scores.tolist())
        games = zip(by_seat, records.rounds.tolist(), records.reasons)
        rows = []
        for number, (seats, rounds, reason) in enumerate(games, records.start):
            game = game_id(table.label, number)
            for seat, (bot, place, score) in enumerate(zip(*seats)):
                result = place, score, rounds, reason, faults.get((number, side_of[seat]), "")
                rows.append((game, table.label, seat, table.names[bot], *result))
        yield rows


def games_frame(run: StoredRun) -> pd.DataFrame:
    return columns.frame(columns.GAMES, (row for rows in game_rows(run) for row in rows))
