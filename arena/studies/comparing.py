"""Is one bot really better than another?"""

import math
import secrets
import time
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from arena.errors import ArenaError
from arena.plugins.source import Entry
from arena.ratings.evidence import Floats
from arena.rng import seeded
from arena.running.runner import Watcher
from arena.running.session import Session
from arena.studies.field import Field, OpenTable, candidate
from arena.studies.field_games import FieldGames
from arena.studies.merit import bounds
from arena.studies.sequential import Estimate, SequentialTest, Verdict
from arena.tournament.model import Tournament
from arena.tournament.records import Records
from arena.tournament.tables import Batch
from arena.workers.pool import open_pool

_SECONDS_BETWEEN_LINES = 5


@dataclass(frozen=True)
class Comparison:
    verdict: Verdict
    difference: Estimate
    """The first bot's merit less the second's."""
    margin: float
    objective: str
    games: int
    faults: tuple[int, int]
    seed: int
    interrupted: bool


def compare(
    first: Entry,
    second: Entry,
    setting: Field | Tournament,
    watcher: Watcher,
    *,
    margin: float | None,
    max_games: int,
) -> Comparison:
    """Against a field, or head to head under a tournament's settings."""
    bots = candidate(first, 1), candidate(second, 2)
    if isinstance(setting, Field):
        field = setting
    else:
        if setting.seats != 2:
            raise ArenaError(
                f"two bots cannot fill {setting.seats} seats. Name their opponents with --against."
            )
        field = Field.against(setting, [replace(bots[1], placeholder="(second)")])
    low, high = bounds(field.settings.game, field.objective)
    if margin is None:
        margin = (high - low or 1) * (0.01 if field.objective == "score" else 0.05)
    if not (math.isfinite(margin) and margin > 0):
        raise ArenaError(f"--margin must be a number above 0, not {margin:g}.")
    given = field.settings.seed
    seed = secrets.randbits(63) if given is None else given
    test, interrupted = SequentialTest(high - low or 1, margin), False
    with open_pool(field.settings.workspace, field.settings.workers) as pool:
        session = Session(pool, field.settings, seed, notify=watcher.notice)
        field_games = FieldGames(session, field, watcher)
        playing = bots if field is setting else bots[:1]
        field_games.admit(playing)
        deals, told = _Observations(field_games, playing, seed, max_games), time.monotonic()

        def observe(wanted: int) -> Floats:
            nonlocal told
            if time.monotonic() - told >= _SECONDS_BETWEEN_LINES:
                told, so_far = time.monotonic(), test.estimate().text("+")
                watcher.notice(f"{field_games.games:,} games so far: {so_far}")
            return deals.differences(wanted)

        try:
            test.run(observe)
        except KeyboardInterrupt:
            interrupted = True
    faults = field_games.faults[bots[0].name], field_games.faults[bots[1].name]
    verdict, estimate = test.verdict(), test.estimate()
    return Comparison(
        verdict, estimate, margin, field.objective, field_games.games, faults, seed, interrupted
    )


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

    def differences(self, wanted: int) -> Floats:
        tables = self.field_games.field.tables
        drawn: list[int] = []
        while len(drawn) < wanted and self.games_left > 0:
            index = self.rng.randrange(len(tables))
            self.games_left -= tables[index].seats * len(self.playing)
            if self.games_left >= 0:
                drawn.append(index)
        counts = Counter(drawn)
        meetings = [
            self._meeting(tables[index], bot, self.dealt[index], deals)
            for index, deals in counts.items()
            for bot in self.playing
        ]
        self.dealt += counts
        played = iter(self.field_games.play(meetings, self._measure))
        by_table = {}
        for index, deals in counts.items():
            games = next(played) - (next(played) if len(self.playing) == 2 else 0)
            by_table[index] = iter(games.reshape(deals, -1).mean(axis=1))
        return np.array([next(by_table[index]) for index in drawn])

    def _meeting(self, table: OpenTable, bot: Entry, start: int, deals: int) -> Batch:
        return Batch(table.filled_by(bot), start * table.seats, (start + deals) * table.seats)

    def _measure(self, records: Records, batch: Batch) -> Floats:
        if len(self.playing) == 2:
            return self.field_games.candidate_merit(records, batch)
        both = self.playing[0], *self.field_games.field.rivals
        first, second = (self.field_games.merit(records, batch, bot.name) for bot in both)
        return first - second
