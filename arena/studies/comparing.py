"""Is one bot really better than another?"""

import math
import secrets
import time
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import Any

import numpy as np

from arena.errors import ArenaError
from arena.plugins.source import Entry
from arena.ratings.evidence import Floats
from arena.rng import seeded
from arena.running.runner import Watcher
from arena.running.session import Session
from arena.studies.field import Field, OpenTable, candidate
from arena.studies.field_games import FieldGames
from arena.studies.merit import MEASURES, bounds
from arena.studies.repeated_tables import (
    blended,
    new_deals_of,
    of_few_deals,
    told_of_repeats,
    without_repeats,
)
from arena.studies.sequential import Estimate, SequentialTest, Verdict, next_look
from arena.studies.setting import Setting
from arena.tournament.given import GivenBot, name_of
from arena.tournament.model import Tournament
from arena.tournament.openings import are_random
from arena.tournament.records import Records
from arena.tournament.repeats import DEALS_TO_BE_SURE, Repeats, are_few
from arena.tournament.tables import Batch
from arena.values import TypedValues
from arena.workers.pool import open_pool

_SECONDS_BETWEEN_LINES = 5
_MUCH_LONGER = 30


@dataclass(frozen=True, repr=False)
class Comparison:
    """It has what `arena compare --json` prints."""

    verdict: Verdict
    first: str
    second: str
    difference: float
    """The first bot's merit less the second's, between `low` and `high`."""
    low: float
    high: float
    margin: float
    objective: str
    games: int
    faults: tuple[int, int]
    seed: int
    _interrupted: bool
    _repeats: str
    """What to say of the tables that repeat their games, if any do."""
    _has_params: bool = False

    def __repr__(self) -> str:
        first, second = self.first + " with those params" * self._has_params, self.second
        verdicts = {
            "first": f"{first} is better than {second}.",
            "second": f"{second} is better than {first}.",
            "equal": f"{first} and {second} are equal, to within {self.margin:g}.",
            "undecided": "Undecided."
            + " More games or a wider margin would settle it." * (not self._repeats),
        }
        difference = Estimate(self.difference, self.low, self.high).text("+")
        lines = [
            verdicts[self.verdict],
            self._repeats,
            f"{MEASURES[self.objective].capitalize()}, first minus second: {difference}",
            f"Games: {self.games:,}. Seed: {self.seed}.",
            *(f"Faults of {bot}: {n:,}." for bot, n in zip((first, second), self.faults) if n),
        ]
        return "\n".join(filter(None, lines))


def compare(
    first: GivenBot,
    second: GivenBot,
    setting: Setting,
    watcher: Watcher,
    *,
    params: Mapping[str, Any],
    margin: float | None,
    max_games: int,
) -> Comparison:
    """`params` are the first bot's."""
    t = setting.as_a_tournament()
    a, b = setting.candidates([first, second], t)
    a = replace(a, params=TypedValues(a.params, params))
    field = None
    if setting.against:
        field = Field.against(t, t.bots, a.sides)
    elif setting.tournament is not None:
        field = Field.of(t, [a.name, b.name], a.sides)
    found = _compare(a, b, field or t, watcher, margin, max_games)
    # As they were typed, since two files of one name are often compared.
    names = [name_of(bot) or str(bot) for bot in (first, second)]
    return replace(found, first=names[0], second=names[1], _has_params=bool(params))


def _compare(
    first: Entry,
    second: Entry,
    setting: Field | Tournament,
    watcher: Watcher,
    margin: float | None,
    max_games: int,
) -> Comparison:
    """Against a field, or head to head under a tournament's settings."""
    bots = candidate(first, 1), candidate(second, 2)
    if isinstance(setting, Field):
        field = setting
    else:
        if first.sides:
            raise ArenaError(
                "two bots of one role never meet. Name their opponents with --against."
            )
        if setting.sides != 2:
            raise ArenaError(
                f"two bots cannot fill {setting.seats} seats. Name their opponents with --against."
            )
        field = Field.against(setting, [replace(bots[1], placeholder="(second)")])
    low, high = bounds(field.settings.game, field.objective)
    least, most = map(float, field.settings.game._usual_bounds)
    if margin is None:
        margin = (most - least or 1) * 0.01 if field.objective == "score" else 0.05
    if not (math.isfinite(margin) and margin > 0):
        raise ArenaError(f"--margin must be a number above 0, not {margin:g}.")
    if field.objective == "score" and high - low > _MUCH_LONGER * (most - least):
        watcher.notice(
            "The test must allow for the longest game, which is far longer than the usual one, and "
            "so needs many more games. Lower the game's rounds to about 10 / end_chance."
        )
    given = field.settings.seed
    seed = secrets.randbits(63) if given is None else given
    interrupted = False
    with open_pool(field.settings.workspace, field.settings.workers) as pool:
        session = Session(pool, field.settings, seed, notify=watcher.notice)
        field_games = FieldGames(session, field, watcher)
        playing = bots if field is setting else bots[:1]
        field_games.admit(playing)
        deals, told = _Observations(field_games, playing, seed, max_games), time.monotonic()
        judge = partial(_Judgement, deals, high - low or 1, margin)
        try:
            while not (so_far := judge()).is_final:
                if time.monotonic() - told >= _SECONDS_BETWEEN_LINES:
                    told, text = time.monotonic(), so_far.estimate().text("+")
                    watcher.status(f"{field_games.games:,} games so far: {text}")
                if not deals.observe(next_look(len(deals.seen))):
                    break
        except KeyboardInterrupt:
            interrupted = True
    found = judge()
    only_luck = are_random(field.settings.openings) and not field.settings.game.chance
    if only_luck and not found.repeating and deals.have_few_different_games():
        watcher.notice(
            "The openings led to only a few different games, so the verdict holds for those "
            "alone. Raise --openings."
        )
    repeating, tables = len(found.repeating), len(field_games.field.tables)
    difference, lowest, highest = map(float, found.estimate())
    return Comparison(
        *(found.verdict, first.name, second.name, difference, lowest, highest, margin),
        *(field.objective, field_games.games),
        (field_games.faults[bots[0].name], field_games.faults[bots[1].name]),
        *(seed, interrupted),
        told_of_repeats(repeating, tables, field.settings.openings) if repeating else "",
    )


class _Judgement:
    """What the observations so far come to."""

    def __init__(self, deals: "_Observations", bound: float, margin: float) -> None:
        tables, numbers, differences, paid = deals.seen.T
        # Deals in which a rival's forfeit paid a score count only if there are no others.
        counts = (paid == 0) | paid.all()
        self._test = SequentialTest(bound, margin)
        self.repeating: list[Floats] = []
        """For each table that repeats, the differences in its deals that do not."""
        varying, are_known = counts.copy(), True
        for index in deals.dealt:
            if (new := deals.new_deals_at(index)) and (here := counts & (tables == index)).any():
                self.repeating.append(without_repeats(differences[here], numbers[here], new))
                are_known &= deals.dealt[index] >= max(DEALS_TO_BE_SURE, 2 * len(new))
                varying &= ~here
        self._test.add(differences[varying])
        if not self.repeating:
            self.verdict = self._test.verdict()
            self.is_final = self.verdict != "undecided"
            return
        only_paid = len(set(tables) - set(tables[counts]))
        share = len(self.repeating) / (len(deals.field_games.field.tables) - only_paid)
        fixed, rest = of_few_deals(self.repeating, -bound, bound), self._test.estimate()
        self._blend = blended(fixed, rest, share)
        self.verdict = self._blend.verdict(margin)
        # More games narrow only the part of the interval that the varying tables give.
        is_narrow = (1 - share) * (rest.high - rest.low) <= share * (fixed.high - fixed.low) / 4
        self.is_final = self.verdict != "undecided" or (are_known and is_narrow)

    def estimate(self) -> Estimate:
        return self._blend if self.repeating else self._test.estimate()


class _Observations:
    """One observation is one deal, in all its rotations, at a table drawn at random.

    Taking the tables in turn would be tidier, but the test needs every observation to have the
    same mean.
    """

    def __init__(
        self, field_games: FieldGames, playing: tuple[Entry, ...], seed: int, games: int
    ) -> None:
        """`playing` is both candidates; or the first, if the second is all of the field."""
        self.field_games = field_games
        self.playing = playing
        self.games_left = games
        self.rng = seeded(f"compare {seed}")
        self.dealt: Counter[int] = Counter()
        self.repeats: dict[int, list[Repeats]] = defaultdict(
            lambda: [field_games.new_repeats() for _ in playing]
        )
        self.seen = np.zeros((0, 4))
        """For each observation: its table's index, its deal, the difference, and whether a rival's
        forfeit paid either candidate."""

    def observe(self, wanted: int) -> bool:
        """False if no games are left."""
        tables = self.field_games.field.tables
        drawn: list[int] = []
        while len(drawn) < wanted and self.games_left > 0:
            index = self.rng.randrange(len(tables))
            self.games_left -= tables[index].rotations * len(self.playing)
            if self.games_left >= 0:
                drawn.append(index)
        counts = Counter(drawn)
        meetings = [
            self._meeting(tables[index], bot, self.dealt[index], deals)
            for index, deals in counts.items()
            for bot in self.playing
        ]
        repeats = [side for index in counts for side in self.repeats[index]]
        played = iter(self.field_games.play(meetings, self._measure, repeats))
        by_table = {}
        for index, deals in counts.items():
            # Candidates by deals by rotations by what `_measure` gives.
            games = np.array([next(played) for _ in self.playing])
            merits, paid = games.reshape(len(games), deals, -1, 2).transpose(3, 0, 1, 2)
            differences = (merits[0] - merits[1:].sum(axis=0)).mean(axis=1)
            by_table[index] = zip(count(self.dealt[index]), differences, paid.any(axis=(0, 2)))
        self.dealt += counts
        self.seen = np.vstack([self.seen, *[(index, *next(by_table[index])) for index in drawn]])
        return bool(drawn)

    def have_few_different_games(self) -> bool:
        firsts = [sides[0] for sides in self.repeats.values()]
        return bool(firsts) and all(are_few(each.different_games, each.games) for each in firsts)

    def new_deals_at(self, index: int) -> set[int] | None:
        """None, unless the table repeats. Faults in every game are not one deal's bad luck."""
        if not (new := new_deals_of(self.repeats[index])):
            return None
        tables = map(self.field_games.field.tables[index].filled_by, self.playing)
        return None if any(map(self.field_games.has_a_failing_candidate, tables)) else new

    def _meeting(self, table: OpenTable, bot: Entry, start: int, deals: int) -> Batch:
        games = table.rotations
        return Batch(table.filled_by(bot), start * games, (start + deals) * games)

    def _measure(self, records: Records, batch: Batch) -> Floats:
        if len(self.playing) == 2:
            return self.field_games.candidate_merit(records, batch)
        both = self.playing[0], *self.field_games.field.rivals
        first, second = (self.field_games.merit(records, batch, bot.name) for bot in both)
        return np.column_stack([first - second, np.zeros(len(records))])
