"""Which games a report embeds: one for each cause of faults, and games of the best bots."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from arena.games.interface import Game
from arena.replays.played import Played
from arena.replays.replay_data import ReplayData, expected_work, replay_data
from arena.store.stored_run import StoredRun, StoredTable
from arena.tournament.records import KEPT_PER_TABLE, place_in
from arena.tournament.tables import table_hash

if TYPE_CHECKING:
    from arena.analysis.standings import Results

MOST_SOUND, MOST_FAULTED = 20, 300
MOST_BYTES = 2_000_000
"""For the sound games, and as much again for those with faults."""
_WORK = 25_000
"""For all the sound games: about a tenth of a second."""
_WORK_FOR_ONE = 250_000
"""What one may take, where there would otherwise be none."""
_WORK_FOR_FAULTS = 400_000
_MOST_MISSES = 10


def chosen_replays(run: StoredRun, results: Results, *, public: bool = False) -> list[ReplayData]:
    """A `public` one has no fault's detail."""
    game = run.rules()
    faulted = _with_faults(game, run, results, public)
    taken = {made.id for made in faulted}
    candidates = (played for played in _of_the_best(run, results) if played.id not in taken)
    shown = (played.told_to(None) for played in candidates) if public else candidates
    return within_budget(game, shown) + faulted


def within_budget(game: Game, candidates: Iterator[Played]) -> list[ReplayData]:
    replays: list[ReplayData] = []
    too_long: list[tuple[int, Played]] = []
    work_left, bytes_left = _WORK, MOST_BYTES
    for played in candidates:
        work = expected_work(game, played)
        made = replay_data(game, played, most_work=_WORK) if work <= work_left else None
        work_left -= made.work if made else 0
        if made and len(made.data) <= bytes_left and not made.left_out:
            bytes_left -= len(made.data)
            replays.append(made)
        else:
            too_long.append((work, played))
        if len(replays) == MOST_SOUND or len(too_long) == _MOST_MISSES:
            break
    if too_long and not replays:
        made = replay_data(game, min(too_long, key=lambda pair: pair[0])[1], (), _WORK_FOR_ONE)
        return [made] if len(made.data) <= MOST_BYTES else []
    return replays


def _with_faults(game: Game, run: StoredRun, results: Results, public: bool) -> list[ReplayData]:
    """Each bot's first cause comes before any bot's second."""
    faults = results.faults[results.faults["game_id"] != ""]
    if faults.empty:
        return []
    faults = faults.assign(place=faults["detail"].map(place_in))
    firsts = faults.drop_duplicates(["bot", "kind", "place"])
    in_turn = firsts.iloc[firsts.groupby("bot").cumcount().argsort(kind="stable")]
    ids = list(dict.fromkeys(in_turn["game_id"]))[:MOST_FAULTED]
    by_hash = {table_hash(table.label): table for table in run.tables()}
    replays, bytes_left = [], MOST_BYTES
    for key, number in (game_id.split("-") for game_id in ids):
        if played := kept_game(run, by_hash[key], int(number)):
            played = played.told_to(None) if public else played
            share = min(_WORK_FOR_FAULTS // len(ids), _WORK)
            if len((made := replay_data(game, played, most_work=share)).data) <= bytes_left:
                bytes_left -= len(made.data)
                replays.append(made)
    return replays


def _of_the_best(run: StoredRun, results: Results) -> Iterator[Played]:
    best = _by_interest(run.tables(), results)[: MOST_SOUND + _MOST_MISSES]
    games = (kept_game(run, table, number) for number in range(KEPT_PER_TABLE) for table in best)
    return filter(None, games)


def kept_game(run: StoredRun, table: StoredTable, number: int) -> Played | None:
    if (records := run.batch_of(table, number)) and number in records.moves:
        return Played.of(table, records, number, records.moves[number])
    return None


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
