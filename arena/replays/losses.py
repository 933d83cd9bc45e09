"""Games that a bot lost, for its author."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from arena.replays.played import Played
from arena.store.stored_run import StoredRun, StoredTable

_MOST_TABLES, _MOST_AT_A_TABLE = 30, 5


def lost_games(run: StoredRun, bot: str, tables: Sequence[StoredTable]) -> Iterator[Played]:
    """Of those whose moves were kept: one from each of these tables in turn, with its faults first
    at each. Other bots' faults have no detail."""
    streams = [_lost_at(run, bot, table) for table in tables[:_MOST_TABLES]]
    for _ in range(_MOST_AT_A_TABLE):
        for stream in streams:
            yield from islice(stream, 1)


def _lost_at(run: StoredRun, bot: str, table: StoredTable) -> Iterator[Played]:
    own, lost = table.names.index(bot), []
    for records in run.records(table):
        is_own = records.bots == own
        best = np.where(is_own, records.places, np.iinfo(np.uint16).max).min(axis=1)
        faulted = {f.number for f in records.faults if records.bot_of(f) == own}
        numbers = {*(records.start + np.flatnonzero(best > 1)).tolist(), *faulted}
        lost += [(number not in faulted, number) for number in numbers]
    seen, batch = set(), None
    for _, number in sorted(lost)[:200]:
        if not batch or not batch.start <= number < batch.stop:
            batch = run.batch_of(table, number)
        if batch and number in batch.moves:
            row = number - batch.start
            if (game := (int(batch.digests[row]) or number, batch.bots[row].tobytes())) not in seen:
                seen.add(game)
                yield Played.of(table, batch, number, batch.moves[number]).told_to(bot)
