"""Which games a report embeds: faults first, then games of the best bots, within a budget."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from arena.replays.played import Played
from arena.replays.replay_data import ReplayData, replay_data
from arena.store.stored_run import StoredRun, StoredTable
from arena.tournament.records import KEPT_PER_TABLE
from arena.tournament.tables import table_hash

if TYPE_CHECKING:
    from arena.results.standings import Results

MOST_REPLAYS = 20
MOST_BYTES = 2_000_000
_MOST_FAULTED = 12
_MOST_TEXT = 4_000_000
_WORK = 10_000
"""Roughly the views to be made for all the replays: about a tenth of a second."""
_WORK_FOR_ONE = 100_000
"""What one replay may take, where there would otherwise be none."""
_MOST_MISSES = 10


def chosen_replays(run: StoredRun, results: Results) -> list[ReplayData]:
    game = run.rules()
    replays: list[ReplayData] = []
    too_long: list[tuple[int, Played]] = []
    work_left, text_left, bytes_left = _WORK, _MOST_TEXT, MOST_BYTES

    def add(played: Played) -> bool:
        nonlocal text_left, bytes_left
        made = replay_data(game, played, room=text_left)
        text_left -= made.text_size
        if fits := len(made.data) <= bytes_left and not (made.left_out and replays):
            bytes_left -= len(made.data)
            replays.append(made)
        return fits

    misses = 0
    for played in _candidates(run, results):
        work = len(played.moves) * (1 if game.simultaneous else len(played.names))
        if work > work_left:
            too_long.append((work, played))
        if work <= work_left and add(played):
            work_left -= work
        else:
            misses += not played.faults
        if len(replays) == MOST_REPLAYS or misses == _MOST_MISSES or text_left <= 0:
            break
    if too_long and not replays:
        work, played = min(too_long, key=lambda pair: pair[0])
        if work <= _WORK_FOR_ONE:
            add(played)
    return sorted(replays, key=lambda made: made.faulted)


def _candidates(run: StoredRun, results: Results) -> Iterator[Played]:
    tables = run.tables()
    seen: set[tuple[StoredTable, int]] = set()

    def found(table: StoredTable, number: int) -> Iterator[Played]:
        if (table, number) not in seen:
            seen.add((table, number))
            if (records := run.batch_of(table, number)) and number in records.moves:
                yield Played.of(table, records, number, records.moves[number])

    faults = results.faults[results.faults["game_id"] != ""].drop_duplicates(["bot", "kind"])
    if len(faults):
        by_hash = {table_hash(table.label): table for table in tables}
        ids = [game_id.split("-") for game_id in faults["game_id"]]
        faulted = (played for key, number in ids for played in found(by_hash[key], int(number)))
        yield from islice(faulted, _MOST_FAULTED)
    best = _by_interest(tables, results)[: MOST_REPLAYS + _MOST_MISSES]
    for number in range(KEPT_PER_TABLE):
        for table in best:
            yield from found(table, number)


def _by_interest(tables: list[StoredTable], results: Results) -> list[StoredTable]:
    """The best bots' tables first, but each bot once before any comes again, and draws last."""
    rank = {name: index for index, name in enumerate(results.leaderboard["bot"])}
    won = set(results.tables["table"][results.tables["wins"] > 0])
    tables = sorted(
        tables, key=lambda t: (t.label not in won, t.sides, max(rank[name] for name in t.names))
    )
    seen: set[str] = set()
    first: list[StoredTable] = []
    later: list[StoredTable] = []
    for table in tables:
        (later if seen.issuperset(table.names) else first).append(table)
        seen.update(table.names)
    return first + later
