"""Optimising a bot's params by play, and measuring the result on deals that it never saw."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import yaml
from numpy.typing import NDArray

from arena.analysis.intervals import Z95
from arena.errors import ArenaError
from arena.files import replacing
from arena.games.catalog import spec_of
from arena.plugins.source import Entry
from arena.ratings.evidence import Floats
from arena.running.runner import Watcher
from arena.running.session import Session
from arena.store.fingerprints import later_keys_text, limits_text
from arena.studies.field import Field, candidate
from arena.studies.field_games import FieldGames
from arena.studies.journal import Journal
from arena.studies.merit import MEASURES, bounds
from arena.studies.repeated_tables import (
    blended,
    new_deals_of,
    of_few_deals,
    told_of_repeats,
    without_repeats,
)
from arena.studies.search import ParamSearch, declared_params, default_population
from arena.studies.sequential import Estimate
from arena.studies.setting import Setting, opponents
from arena.tournament.given import GivenBot
from arena.tournament.repeats import Repeats
from arena.tournament.tables import Batch
from arena.workers.pool import open_pool

_HELD_OUT = 10**12
"""The first deal of the final test. Training counts up from 0."""
_FEWEST_TEST_DEALS = 30


@dataclass(frozen=True)
class Plan:
    generations: int
    population: int | None
    step: float
    games: int | None
    """For each candidate at each table in each generation."""
    test_games: int | None
    out: Path | None
    fresh: bool


@dataclass(frozen=True, repr=False)
class Tuned:
    """It has what `arena tune --json` prints."""

    params: dict[str, Any]
    file: Path
    objective: str
    before: Estimate
    after: Estimate
    gain: Estimate
    test_games: int
    """For each of the two sets of params."""
    _bot: str

    def __repr__(self) -> str:
        lines = [
            f"{self._bot}'s {MEASURES[self.objective]} in {self.test_games:,} new games:",
            f"  before {self.before.text(' ')}",
            f"  after  {self.after.text(' ')}",
            f"  gain   {self.gain.text('+')}",
        ]
        if self.gain.low <= 0:
            lines.append(
                "These games do not show the new params to be better. More games may help."
            )
        values = ", ".join(f"{key} {value}" for key, value in self.params.items())
        return "\n".join([*lines, f"Wrote {self.file}: {values}"])


class _Played(NamedTuple):
    """One bot's games at one table."""

    merits: Floats
    paid: NDArray[np.bool_]
    """For each game, whether its merit is a score that a rival's forfeit paid."""
    repeats: Repeats


def tune(bot: GivenBot, setting: Setting, plan: Plan, watcher: Watcher) -> Tuned:
    t = setting.as_a_tournament()
    t = replace(t, games=plan.games or t.games)
    (entry,) = setting.candidates([bot], t)
    if setting.against:
        field = Field.against(t, t.bots, entry.sides)
    else:
        t = replace(t, bots=opponents(["all"], t)) if setting.tournament is None else t
        field = Field.of(t, [entry.name], entry.sides)
    out = plan.out or setting.workspace / "tournaments" / "params" / f"{entry.name}.yaml"
    return _tune(entry, field, plan, out, watcher)


def _tune(bot: Entry, field: Field, plan: Plan, out: Path, watcher: Watcher) -> Tuned:
    if out.suffix.lower() not in (".yaml", ".yml") or out.is_dir():
        raise ArenaError(f"{out}: --out must name a .yaml file.")
    if not 0 < plan.step <= 0.5:
        raise ArenaError(f"--step must be above 0 and at most 0.5, not {plan.step:g}.")
    seed = field.settings.seed or 0
    with open_pool(field.settings.workspace, field.settings.workers) as pool:
        session = Session(pool, field.settings, seed, notify=watcher.notice)
        field_games = FieldGames(session, field, watcher)
        (screening,) = field_games.admit([candidate(bot, 0)])
        if candidate(bot, 0).name in session.given_up:
            raise ArenaError(f"{bot.source.shown} is too slow to tune: {screening.timeout}")
        bot = screening.settled(bot)
        params = declared_params(bot, screening.declared)
        plan = replace(plan, population=plan.population or default_population(len(params)))
        assert plan.population
        search = ParamSearch(params, plan.population, plan.step, seed)
        # Loading with every param set finds a name in `tunable` that the constructor lacks.
        field_games.admit([_with(bot, search.centre(), 1)])
        field = field_games.field
        settings = _settings(bot, field, plan, seed)
        journal = Journal(out.with_suffix(".progress.json"), settings, fresh=plan.fresh)
        test = _test_ranges(field, plan.test_games or max(5 * field.settings.games, 1000))
        to_go = max(plan.generations - len(journal.generations), 0)
        training = to_go * plan.population * len(field.tables) * field.settings.games
        watcher.planned(training + 2 * sum(map(len, test)))
        _train(bot, field_games, search, journal, plan.generations)
        tuned = _with(bot, search.centre(), 1)
        with replacing(out) as draft:
            text = yaml.safe_dump(dict(tuned.params), sort_keys=False, allow_unicode=True)
            draft.write_text(text, encoding="utf-8")
        before, after = _play(field_games, [candidate(bot, 0), tuned], test)
    low, high = bounds(field.settings.game, field.objective)
    rotations = [table.rotations for table in field.tables]
    repeating = sum(bool(new_deals_of([a.repeats, b.repeats])) for a, b in zip(after, before))
    if repeating:
        watcher.notice(told_of_repeats(repeating, len(rotations), field.settings.openings))
    return Tuned(
        *(dict(tuned.params), out, field.objective),
        _tested([before], rotations, low, high),
        _tested([after], rotations, low, high),
        _tested([after, before], rotations, low - high, high - low),
        *(sum(map(len, test)), bot.name),
    )


def _with(bot: Entry, values: Mapping[str, float], number: int) -> Entry:
    return candidate(replace(bot, params={**bot.params, **values}), number)


def _settings(bot: Entry, field: Field, plan: Plan, seed: int) -> str:
    """Frozen text, as for a table's fingerprint: a change would stop a search from resuming."""
    t = field.settings
    tables = [table.filled_by(candidate(bot, 0)).label for table in field.tables]
    bots = [entry.fingerprint for entry in (bot, *field.rivals)]
    spec = spec_of(t.game)
    game = f"GameSpec(source={spec.source!r}, options={spec.options!r}, text={spec.text!r})"
    rules = f"{game}, {t.game.version}, {limits_text(t.limits)}, {t.stop_early}"
    search = f"{t.games}, {seed}, {plan.population}, {plan.step}"
    return f"[{bots}, {tables}, ({rules}, {field.objective!r}), {search}]{later_keys_text(t)}"


def _train(
    bot: Entry, field_games: FieldGames, search: ParamSearch, journal: Journal, generations: int
) -> None:
    field, games = field_games.field, field_games.field.settings.games
    if done := min(len(journal.generations), generations):
        field_games.watcher.status(f"Resuming after generation {done}, from {journal.path}.")
    for number in range(generations):
        points = search.ask()
        if number >= done:
            # New deals for each generation, so that none is learnt by heart.
            starts = [number * math.ceil(games / o.rotations) * o.rotations for o in field.tables]
            candidates = [_with(bot, search.values(p), n) for n, p in enumerate(points, 1)]
            played = _play(
                field_games, candidates, [range(start, start + games) for start in starts]
            )
            merits = list(map(_merit, played))
            if number == done and (
                repeating := sum(bool(t.repeats.new_deals()) for t in played[0])
            ):
                told = told_of_repeats(repeating, len(field.tables), field.settings.openings)
                field_games.watcher.notice(told)
            journal.add(points, merits)
            field_games.watcher.status(
                f"generation {number + 1} of {generations}: {MEASURES[field.objective]} "
                f"{np.mean(merits):.4f} on average, {max(merits):.4f} at best"
            )
        search.tell(*journal.generations[number])


def _merit(tables: list[_Played]) -> float:
    merits, paid = np.array([t.merits for t in tables]), np.array([t.paid for t in tables])
    return float(merits[~paid | paid.all()].mean())


def _play(
    field_games: FieldGames, bots: Sequence[Entry], games: Sequence[range]
) -> list[list[_Played]]:
    """By bot and table. `games` has a range for each table."""
    meetings = [
        Batch(table.filled_by(bot), numbers.start, numbers.stop)
        for bot in bots
        for table, numbers in zip(field_games.field.tables, games)
    ]
    repeats = [field_games.new_repeats() for _ in meetings]
    measured = field_games.play(meetings, field_games.candidate_merit, repeats)
    played = [_Played(m[:, 0], m[:, 1] > 0, seen) for m, seen in zip(measured, repeats)]
    return [played[start : start + len(games)] for start in range(0, len(played), len(games))]


def _test_ranges(field: Field, games: int) -> list[range]:
    """Whole deals, and enough of them to show how much they vary."""
    fewest = max(math.ceil(_FEWEST_TEST_DEALS / len(field.tables)), 2)
    sizes = [(o.rotations, max(math.ceil(games / o.rotations), fewest)) for o in field.tables]
    return [range(_HELD_OUT * size, (_HELD_OUT + deals) * size) for size, deals in sizes]


def _tested(bots: list[list[_Played]], rotations: list[int], low: float, high: float) -> Estimate:
    """Of the first bot's merit, less the second's if there is one."""
    tables = []
    for size, sides in zip(rotations, zip(*bots)):
        merits = (sides[0].merits - sum(side.merits for side in sides[1:])).reshape(-1, size)
        unpaid = ~np.any([side.paid.reshape(-1, size) for side in sides], axis=(0, 2))
        tables.append((merits, unpaid, new_deals_of(side.repeats for side in sides)))
    # What rivals' forfeits paid counts only if there is nothing else.
    sound = [table for table in tables if table[1].sum() > 1]
    varying, repeating = [], []
    for merits, unpaid, new in sound or [(m, np.ones_like(u), new) for m, u, new in tables]:
        if new:
            deals = _HELD_OUT + np.flatnonzero(unpaid)
            repeating.append(without_repeats(merits[unpaid].mean(axis=1), deals, new))
        else:
            varying.append(merits[unpaid])
    if not varying:
        return of_few_deals(repeating, low, high)
    rest = held_out([m.ravel() for m in varying], [m.shape[1] for m in varying], low, high)
    share = len(repeating) / (len(repeating) + len(varying))
    return blended(of_few_deals(repeating, low, high), rest, share) if repeating else rest


def held_out(
    tables: Sequence[Floats], rotations: Sequence[int], low: float, high: float
) -> Estimate:
    """The mean of the tables' means, with a 95% interval from the spread between their deals."""
    deals = [games.reshape(-1, size).mean(axis=1) for games, size in zip(tables, rotations)]
    mean = float(np.mean([each.mean() for each in deals]))
    variance = sum(each.var(ddof=1) / len(each) for each in deals) / len(deals) ** 2
    # As in Wilson's interval: games that all ended alike do not show that all games will.
    unseen = Z95 * (high - low) / sum(map(len, tables))
    reach = Z95 * math.sqrt(variance + unseen**2)
    return Estimate(mean, max(mean - reach, low), min(mean + reach, high))
