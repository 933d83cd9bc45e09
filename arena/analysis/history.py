"""How the standings, the bots and the settings changed from run to run."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from arena.analysis import columns
from arena.analysis.standings import Results, summarise
from arena.store.database import Store
from arena.store.description import Description
from arena.store.run_rows import Standing, read_standings, write_standings
from arena.store.stored_run import count_games

if TYPE_CHECKING:
    import pandas as pd

_SETTINGS = (
    *("format", "games", "seed", "trusted", "stop_early", "openings"),
    *("games_at_once", "ratings", "rank_by"),
)


def history_of(store: Store, at_hand: Results | None = None) -> pd.DataFrame:
    """The rows of history.csv. A run's standings are worked out once, and then stored."""
    rows = []
    for number, date, standings in read_standings(store.db):
        if standings is None:
            if at_hand and at_hand._details.description.run == number:
                standings = _standings(at_hand)
            else:
                standings = _standings(summarise(store.run(number)))
            if store.writable:
                with store.db:
                    write_standings(store.db, number, standings)
        rows += [(number, date, *standing) for standing in standings]
    return columns.frame(columns.HISTORY, rows)


def keep_standings(store: Store, results: Results) -> None:
    """Of a finished run, so that they need never be worked out again."""
    with store.db:
        write_standings(store.db, results._details.description.run, _standings(results))


def _standings(results: Results) -> list[Standing]:
    versions = results._details.description.versions
    return [
        Standing(bot, versions[bot], int(rank) if games else None, rating if games else None)
        for bot, rank, rating, games in results.leaderboard[
            ["bot", "rank", "rating", "games"]
        ].itertuples(index=False)
    ]


class RunOutline(NamedTuple):
    number: int
    date: str
    finished: bool
    games: int
    changes: list[str]
    """Since the run before."""


def outlines(store: Store) -> Iterator[RunOutline]:
    before: Description | None = None
    for number in store.run_numbers():
        about = store.description(number)
        changes = list(_changes(before, about)) if before else []
        yield RunOutline(number, about.date, about.finished, count_games(store.db, number), changes)
        before = about


def _changes(before: Description, now: Description) -> Iterator[str]:
    if now.fresh:
        yield "--fresh"
    same_rules = replace(before.game, library=now.game.library) == now.game
    if not same_rules or before.game_version != now.game_version:
        yield "game"
    if before.game.library != now.game.library:
        yield "library"
    yield from (key for key in _SETTINGS if getattr(before, key) != getattr(now, key))
    yield from (key for key, limit in now.limits.items() if before.limits.get(key, 0) != limit)
    if before.seats not in (None, now.seats):
        yield "seats"
    if before.moves not in (None, now.moves) and before.trusted == now.trusted:
        yield "moves"
    if before.format == now.format and before.format_settings not in (None, now.format_settings):
        yield now.format_class.key or "format"
    old_roles = {note.name: note.role for note in before.bots}
    if any(old_roles.get(note.name, note.role) != note.role for note in now.bots):
        yield "roles"
    old_versions, versions = before.versions, now.versions
    for name, version in versions.items():
        if name not in old_versions:
            yield f"{name} joined"
        elif old_versions[name] != version:
            yield f"{name} v{version}"
    yield from (f"{name} left" for name in old_versions if name not in versions)
