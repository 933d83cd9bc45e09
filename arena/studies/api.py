"""`arena.compare`, `arena.tune` and `arena.evolve`. Their arguments are their commands' flags."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arena.documents import changed_params, from_data, typed_values
from arena.errors import ArenaError
from arena.files import CURRENT_FOLDER
from arena.running.from_python import called_from_python, require_whole
from arena.studies import comparing, tuning
from arena.studies.setting import Setting
from arena.tournament.given import GivenBot, GivenGame

if TYPE_CHECKING:
    from arena.studies.evolving import Evolution


def compare(
    first: GivenBot,
    second: GivenBot,
    game: GivenGame | Mapping[str, Any] | None = None,
    *,
    against: GivenBot | Iterable[GivenBot] = (),
    seats: int | None = None,
    params: Mapping[str, Any] | None = None,
    tournament: str | os.PathLike[str] | Mapping[str, Any] | None = None,
    objective: str | None = None,
    margin: float | None = None,
    max_games: int = 100_000,
    openings: int | str | os.PathLike[str] | None = None,
    role: int | str | None = None,
    seed: int | None = None,
    workers: int | None = None,
    trusted: bool = False,
) -> comparing.Comparison:
    """Play until it is clear that one bot is better, or that the two are within a margin.

    They play each other, unless `against` or `tournament` gives them a common field. `params` are
    the first bot's.
    """
    require_whole(1, seats=seats, workers=workers)
    require_whole(2, max_games=max_games)
    pairs = from_data(params or {}, "params").pairs("params")
    nodes = {key.text("a param's name"): value for key, value in pairs}
    setting = Setting(
        workspace=CURRENT_FOLDER,
        game=game,
        options={},
        tournament=tournament,
        against=_as_a_list(against),
        seats=seats,
        objective=objective,
        openings=openings,
        role=role,
        seed=seed,
        workers=workers,
        trusted=trusted,
    )
    with called_from_python(compare) as watcher:
        for notice in changed_params("the first bot", nodes):
            watcher.notice(notice)
        own = typed_values(nodes)
        found = comparing.compare(
            first, second, setting, watcher, params=own, margin=margin, max_games=max_games
        )
        if found._interrupted:
            watcher.notice(f"Interrupted. {found!r}")
            raise KeyboardInterrupt
        if found._repeats:
            watcher.notice(found._repeats)
        return replace(found, _repeats=watcher.worded(found._repeats))


def tune(
    bot: GivenBot,
    game: GivenGame | Mapping[str, Any] | None = None,
    *,
    against: GivenBot | Iterable[GivenBot] = (),
    seats: int | None = None,
    tournament: str | os.PathLike[str] | Mapping[str, Any] | None = None,
    objective: str | None = None,
    generations: int = 20,
    population: int | None = None,
    games: int | None = None,
    test_games: int | None = None,
    step: float = 0.2,
    out: str | os.PathLike[str] | None = None,
    fresh: bool = False,
    openings: int | str | os.PathLike[str] | None = None,
    role: int | str | None = None,
    seed: int | None = None,
    workers: int | None = None,
    trusted: bool = False,
) -> tuning.Tuned:
    """Search for the best values of a bot's `tunable` params, and test them on new deals.

    It plays all the other bots, unless `against` or `tournament` names its opponents.
    """
    require_whole(1, seats=seats, workers=workers, generations=generations)
    require_whole(1, games=games, test_games=test_games)
    require_whole(4, population=population)
    setting = Setting(
        workspace=CURRENT_FOLDER,
        game=game,
        options={},
        tournament=tournament,
        against=_as_a_list(against),
        seats=seats,
        objective=objective,
        openings=openings,
        role=role,
        seed=seed,
        workers=workers,
        trusted=trusted,
    )
    file = None if out is None else Path(out)
    plan = tuning.Plan(generations, population, step, games, test_games, file, fresh)
    with called_from_python(tune) as watcher:
        return tuning.tune(bot, setting, plan, watcher)


def evolve(
    name: str | os.PathLike[str],
    *,
    generations: int = 1000,
    population: int = 100,
    selection: float = 1.0,
) -> Evolution:
    """Which bots survive, from a stored round-robin with self-play, or a sweep of them.

    It plays no games. The result's `shares` and `fixation` are pandas DataFrames.
    """
    from arena.studies import evolving

    if not isinstance(name, str | os.PathLike):
        raise ArenaError('give the name of a tournament that has run, as in: arena.evolve("cup")')
    chosen = evolving.Selection(generations, population, selection)
    with called_from_python(evolve, doing="evolving") as watcher:
        found, _ = evolving.evolve(os.fspath(name), CURRENT_FOLDER, chosen)
        for notice in found._notices:
            watcher.notice(notice)
    return found


def _as_a_list(bots: GivenBot | Iterable[GivenBot]) -> list[GivenBot]:
    return list(bots) if isinstance(bots, Iterable) and not isinstance(bots, str) else [bots]
