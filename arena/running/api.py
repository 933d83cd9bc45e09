"""`arena.run`."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from arena.errors import ArenaError
from arena.files import CURRENT_FOLDER
from arena.games.watchdog import watching_games
from arena.running.runner import Watcher, run_tournament
from arena.tournament.reading import read_tournament

if TYPE_CHECKING:
    from arena.results.standings import Results


class _Warner(Watcher):
    def notice(self, text: str) -> None:
        warnings.warn(text, stacklevel=1)


def run(
    tournament: str | os.PathLike[str] | Mapping[str, Any],
    *,
    workers: int | None = None,
    trusted: bool = False,
    fresh: bool = False,
    cluster: str | None = None,
) -> Results:
    """Run a tournament file, or a dict of the same keys, as `arena run` does.

    The result's `leaderboard`, `tables`, `pairs` and `faults` are pandas DataFrames.
    """
    if workers is not None and workers < 1:
        raise ArenaError(f"workers must be at least 1, not {workers}.")
    with watching_games():
        chosen = read_tournament(tournament, CURRENT_FOLDER).overridden(workers, trusted)
        results = run_tournament(chosen, watcher := _Warner(), fresh=fresh, cluster=cluster).results
    for notice in results._details.notices:
        watcher.notice(notice)
    return results
