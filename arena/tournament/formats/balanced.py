"""Random tables that even out how often each bot plays, and how often each two meet."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import starmap
from random import Random
from typing import Self

import numpy as np
from numpy.typing import NDArray

from arena.ratings.evidence import Indices
from arena.rng import seeded
from arena.tournament.entrants import Entrants
from arena.tournament.formats.base import Format
from arena.tournament.formats.schedule import Schedule
from arena.tournament.keys import MAX_TABLES, Keys
from arena.tournament.roles import Role, roles_of
from arena.tournament.tables import Meeting

_SWAPS_PER_SEAT = 40
_MOST_SWAPS = 20_000


@dataclass(frozen=True)
class Balanced(Format):
    name = "balanced"
    key = "tables"
    cure_for_separate_groups = 'More tables would join them: raise "tables".'

    tables: int | None = None

    @classmethod
    def read(cls, keys: Keys) -> Self:
        return cls(keys["tables"].whole("tables", 1, MAX_TABLES) if "tables" in keys else None)

    def rounds(self, schedule: Schedule) -> Iterator[list[Meeting]]:
        roles = schedule.roles
        bots = [entry for role in roles for entry in sorted(role.bots, key=lambda e: e.name)]
        sizes = [(len(role.bots), role.at_table) for role in roles]
        tables = balanced(sizes, self.count_tables(roles), seeded(f"balanced {schedule.seed}"))
        return schedule.one_round([bots[bot] for bot in table] for table in tables)

    def count_tables(self, roles: Sequence[Role]) -> int:
        """By default, enough for each two bots to meet twice on average, if they can meet."""
        meeting = [(a, b) for a in roles for b in roles if a is not b or a.at_table > 1]
        return self.tables or max(starmap(_tables_to_meet_twice, meeting or [(roles[0],) * 2]))

    def _settled(self, keys: Keys, sides: int, entrants: Entrants) -> Self:
        roles = roles_of(entrants.entries.values(), sides)
        needed = max(-(-len(role.bots) // role.at_table) for role in roles)
        if len(entrants.entries) >= sides and self.count_tables(roles) < needed:
            keys.first_of("tables").fail(
                f"seating all {len(entrants.entries)} bots takes at least {needed} tables."
            )
        return self


def _tables_to_meet_twice(one: Role, other: Role) -> int:
    pairs = len(one.bots) * (len(other.bots) - (one is other))
    at_a_table = one.at_table * (other.at_table - (one is other))
    return -(-2 * pairs // max(at_a_table, 1))


def balanced(roles: Sequence[tuple[int, int]], count: int, rng: Random) -> list[list[int]]:
    """Tables of bots numbered from 0, role after role. `roles` has the number of each one's bots,
    and how many of them are at a table. No bot plays at two tables more than another of its role.
    """
    role_of = np.repeat(np.arange(len(roles)), [bots for bots, _ in roles])
    wanted = [role for role, (_, at_table) in enumerate(roles) for _ in range(at_table)]
    bots, seats = len(role_of), len(wanted)
    appearances = np.zeros(bots, np.int64)
    met = np.zeros((bots, bots), np.int64)
    tables = []
    for _ in range(count):
        # One appearance outweighs any number of meetings.
        cost = (appearances * seats * count).astype(float)
        table: list[int] = []
        for role in wanted:
            own = np.where(role_of == role, cost, np.inf)
            bot = int(rng.choice(np.flatnonzero(own == own.min()).tolist()))
            table.append(bot)
            cost += met[bot]
            cost[bot] = np.inf
        appearances[table] += 1
        met[np.ix_(table, table)] += 1
        tables.append(table)
    for _ in range(min(_SWAPS_PER_SEAT * seats * count, _MOST_SWAPS)):
        _try_swap(rng.choice(tables), rng.choice(tables), met, role_of, rng)
    return tables


def _try_swap(
    one: list[int], other: list[int], met: NDArray[np.int64], role_of: Indices, rng: Random
) -> None:
    """Let two bots change tables, unless that raises the sum of the squared meetings."""
    here, there = sorted({*one} - {*other}), sorted({*other} - {*one})
    if not here:
        return
    a, b = here.pop(rng.randrange(len(here))), there.pop(rng.randrange(len(there)))
    gap = met[a] - met[b]
    if role_of[a] != role_of[b] or gap[there].sum() - gap[here].sum() + 2 * len(here) > 0:
        return
    for bot, left, joined in ((a, here, there), (b, there, here)):
        for others, step in ((left, -1), (joined, 1)):
            met[bot, others] += step
            met[others, bot] += step
    one[one.index(a)], other[other.index(b)] = b, a
