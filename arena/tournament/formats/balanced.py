"""Random tables that even out how often each bot plays, and how often each two meet."""

from random import Random

import numpy as np
from numpy.typing import NDArray

_SWAPS_PER_SEAT = 40
_MOST_SWAPS = 20_000


def default_tables(bots: int, seats: int) -> int:
    """Enough for each two bots to meet twice on average."""
    return -(-2 * bots * (bots - 1) // max(seats * (seats - 1), 1))


def balanced(bots: int, seats: int, count: int, rng: Random) -> list[list[int]]:
    """Tables of bots numbered from 0. No bot plays at two tables more than another."""
    appearances = np.zeros(bots, np.int64)
    met = np.zeros((bots, bots), np.int64)
    tables = []
    for _ in range(count):
        # One appearance outweighs any number of meetings.
        cost = (appearances * seats * count).astype(float)
        table: list[int] = []
        for _ in range(seats):
            bot = int(rng.choice(np.flatnonzero(cost == cost.min()).tolist()))
            table.append(bot)
            cost += met[bot]
            cost[bot] = np.inf
        appearances[table] += 1
        met[np.ix_(table, table)] += 1
        tables.append(table)
    for _ in range(min(_SWAPS_PER_SEAT * seats * count, _MOST_SWAPS)):
        _try_swap(rng.choice(tables), rng.choice(tables), met, rng)
    return tables


def _try_swap(one: list[int], other: list[int], met: NDArray[np.int64], rng: Random) -> None:
    """Let two bots change tables, unless that raises the sum of the squared meetings."""
    here, there = sorted({*one} - {*other}), sorted({*other} - {*one})
    if not here:
        return
    a, b = here.pop(rng.randrange(len(here))), there.pop(rng.randrange(len(there)))
    gap = met[a] - met[b]
    if gap[there].sum() - gap[here].sum() + 2 * len(here) > 0:
        return
    for bot, left, joined in ((a, here, there), (b, there, here)):
        for others, step in ((left, -1), (joined, 1)):
            met[bot, others] += step
            met[others, bot] += step
    one[one.index(a)], other[other.index(b)] = b, a
