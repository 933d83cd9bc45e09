"""The Swiss system: each round pairs bots that stand close and have not met."""

from collections import Counter
from collections.abc import Sequence
from random import Random

import numpy as np
from numpy.typing import NDArray

from arena.plugins.source import Entry
from arena.tournament.formats.matches import Match, Meetings, Rounds, bye, leader, match_points

_NEIGHBOURS = 8
"""How far down the standings an opponent is looked for at first, to keep a large field quick."""


def default_rounds(bots: int) -> int:
    """Two more than it takes to leave one bot unbeaten, but too few to force a rematch."""
    return min((bots - 1).bit_length() + 2, (bots + 1) // 2)


def swiss(bots: Sequence[Entry], games: int, objective: str, rounds: int, rng: Random) -> Rounds:
    if len(bots) < 2:
        return []
    meetings = Meetings(games)
    matches: list[Match] = []
    drawn = sorted(bots, key=lambda entry: entry.name)
    rng.shuffle(drawn)
    met = np.zeros((len(drawn), len(drawn)), np.int64)
    byes: Counter[int] = Counter()
    for number in range(1, (rounds or default_rounds(len(bots))) + 1):
        so_far = match_points(matches)
        points = np.array([so_far.get(entry.name, 0) for entry in drawn])
        order = (-points).argsort(kind="stable").tolist()
        history = met[np.ix_(order, order)]
        ranks, idle = pair_off(history, points[order].tolist(), [byes[b] for b in order], rng)
        for a, b in ranks:
            met[[order[a], order[b]], [order[b], order[a]]] += 1
        pairs = [(drawn[order[a]], drawn[order[b]]) for a, b in ranks]
        totals = yield from meetings.play(pairs, objective)
        for pair in pairs:
            winner = leader(pair, totals[pair])
            names = [entry.name for entry in pair]
            matches.append(Match(number, names, totals[pair], winner.name if winner else None))
        if idle is not None:
            byes[order[idle]] += 1
            matches.append(bye(number, drawn[order[idle]]))
    return matches


def pair_off(
    met: NDArray[np.int64], points: Sequence[float], byes: Sequence[int], rng: Random
) -> tuple[list[tuple[int, int]], int | None]:
    """Pairs of ranks, and the rank that sits out, which is one of those with the fewest byes.

    The aims, in order: the fewest earlier meetings, the lowest rank to sit out, the closest points.
    """
    size = len(points)
    rank_cost = size * ((max(points) - min(points)) ** 2 + 1)
    # A bye is a pairing with the rank `size`.
    due = [rank for rank in range(size) if size % 2 and byes[rank] == min(byes)]
    costs = {(rank, size): (due[-1] - rank) * rank_cost for rank in due}
    reach = _NEIGHBOURS
    while True:
        for a in range(size):
            for b in range(a + 1, min(a + reach + 1, size)):
                # The random part leaves one best matching, whichever solver looks for it.
                gap = (points[a] - points[b]) ** 2 + (b - a + rng.random() / 10) / (4 * size)
                costs[a, b] = int(met[a, b]) * size * rank_cost + gap
        matching = _cheapest_matching(costs)
        if reach >= size or all(costs[pair] < rank_cost for pair in matching):
            idle = next((a for a, b in matching if b == size), None)
            return [(a, b) for a, b in matching if b < size], idle
        reach *= 4


def _cheapest_matching(costs: dict[tuple[int, int], float]) -> list[tuple[int, int]]:
    from scipy.optimize import Bounds, LinearConstraint, milp
    from scipy.sparse import csc_array

    edges = list(costs)
    ends = np.ravel(edges).astype(np.int32)
    touches = csc_array((np.ones(len(ends)), (ends, np.arange(len(ends), dtype=np.int32) // 2)))
    # An odd number of top ranks cannot pair off among themselves. Told so, the solver rarely
    # has to branch; untold, it takes minutes over a few hundred bots.
    tops = np.arange(1, ends.max(), 2)[:, None]
    leaves = csc_array(((ends[::2] < tops) & (tops <= ends[1::2])).astype(float))
    best = milp(
        np.array(list(costs.values())),
        constraints=[LinearConstraint(touches, 1, 1), LinearConstraint(leaves, 1)],
        integrality=np.ones(len(edges), int),
        bounds=Bounds(0, 1),
        options={"mip_rel_gap": 0, "presolve": False},
    )
    assert best.x is not None, "neighbours can always be paired"
    return sorted(edge for edge, chosen in zip(edges, best.x) if chosen > 0.5)
