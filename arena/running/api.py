"""`arena.run` and `arena.results`."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from arena.files import CURRENT_FOLDER
from arena.running.from_python import called_from_python, require_whole
from arena.running.runner import Watcher, run_tournament
from arena.running.sweeping import run_sweep
from arena.store.location import open_results, sweep_named
from arena.tournament.reading import read_tournament_or_sweep
from arena.tournament.sweeps import Sweep

if TYPE_CHECKING:
    from arena.analysis.frames import Frames


def run(
    tournament: str | os.PathLike[str] | Mapping[str, Any],
    *,
    workers: int | None = None,
    trusted: bool = False,
    fresh: bool = False,
    cluster: str | None = None,
) -> Frames:
    """Run a tournament file, or a dict of the same keys, as `arena run` does.

    In a dict, a bot may also be a Bot class or a path, and the game a Game or its class. The
    result's `leaderboard`, `tables`, `pairs`, `faults`, `games` and `moves` are pandas DataFrames.
    """
    require_whole(1, workers=workers)
    with called_from_python() as watcher:
        chosen = read_tournament_or_sweep(tournament, CURRENT_FOLDER).overridden(workers, trusted)
        found: Frames
        if isinstance(chosen, Sweep):
            found = run_sweep(chosen, watcher, fresh=fresh, cluster=cluster).results
        else:
            found = run_tournament(chosen, watcher, fresh=fresh, cluster=cluster).results
        # In a contest faults are results. In an experiment they are mistakes, which bend a curve.
        if isinstance(chosen, Sweep) or any(entry.source.is_a_class for entry in chosen.bots):
            for sentence in found._first_faults().values():
                watcher.notice(sentence)
        return _told(found, watcher)


def results(name: str | os.PathLike[str], run: int | None = None) -> Frames:
    """What `arena.run` gave for a stored tournament or sweep. It plays no games.

    `run` is a number from `arena history`. The default is the last run that finished.
    """
    from arena.analysis.standings import summarise
    from arena.analysis.sweep_results import summarise_sweep

    with called_from_python(results, doing="reading the games") as watcher:
        if points := sweep_named(os.fspath(name), CURRENT_FOLDER, run):
            return _told(summarise_sweep(points), watcher)
        with open_results(os.fspath(name), CURRENT_FOLDER) as store:
            stored = store.run(run)
            if caveat := store.caveat(stored.description, run):
                watcher.notice(caveat)
            return _told(summarise(stored), watcher)


def _told(found: Frames, watcher: Watcher) -> Frames:
    for notice in found._notices:
        watcher.notice(notice)
    return found
