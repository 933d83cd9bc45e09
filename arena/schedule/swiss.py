"""The Swiss system: each round pairs bots that stand close and have not met."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from random import Random

import numpy as np
from numpy.typing import NDArray

from arena.plugins.source import Entry
from arena.schedule.meetings import Meetings, Rounds, bye, leader, match_points
from arena.store.description import Match


def default_rounds(bots: int) -> int:
    """Two more than it takes to leave one bot unbeaten, but no more than a round-robin has."""
    return min((bots - 1).bit_length() + 2, bots - 1 + bots % 2)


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
        points = match_points(matches)
        order = sorted(range(len(drawn)), key=lambda bot: -points.get(drawn[bot].name, 0))
        ranks, idle = pair_off(met[np.ix_(order, order)], [byes[bot] for bot in order], rng)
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
    met: NDArray[np.int64], byes: Sequence[int], rng: Random
) -> tuple[list[tuple[int, int]], int | None]:
    """Pairs of ranks with the fewest earlier meetings in all, and the rank that sits out.

    Pairing from the top down nearly always works. When it ends in a rematch, ever more of the
    lowest pairs are taken apart and matched exactly.
    """
    size = len(byes)
    waiting = list(range(size))
    # A bye is a pairing with the rank `size`, which is open only to those who have had the fewest.
    due = [rank for rank in waiting if byes[rank] == min(byes)]
    last = [(waiting.pop(due[-1]), size)] if size % 2 else []
    pairs = []
    while waiting:
        top = waiting.pop(0)
        pairs.append((top, waiting.pop(int(met[top, waiting].argmin()))))
    pairs += last
    loose = 1
    while loose < len(pairs) and any(b < size and met[a, b] for a, b in pairs):
        loose *= 2
        ranks = sorted(rank for pair in pairs[-loose:] for rank in pair)
        costs = {
            # The random part leaves one best matching, whichever solver looks for it.
            (a, b): (int(met[a, b]) * len(ranks) * size if b < size else 0)
            + (b - a + rng.random() / size) / 2
            for a, b in combinations(ranks, 2)
            if b < size or a in due
        }
        pairs[-loose:] = _cheapest_matching(costs, ranks)
    idle = next((a for a, b in pairs if b == size), None)
    return [(a, b) for a, b in pairs if b < size], idle


def _cheapest_matching(
    costs: dict[tuple[int, int], float], ranks: list[int]
) -> list[tuple[int, int]]:
    from scipy.optimize import Bounds, LinearConstraint, milp
    from scipy.sparse import csc_array

    edges = list(costs)
    ends = np.searchsorted(ranks, edges).ravel()
    touches = csc_array((np.ones(len(ends)), (ends, np.arange(len(ends)) // 2)))
    best = milp(
        np.array(list(costs.values())),
        constraints=LinearConstraint(touches, 1, 1),
        integrality=1,
        bounds=Bounds(0, 1),
        options={"mip_rel_gap": 0},
    )
    assert best.x is not None, "the matching that was taken apart is always possible"
    return [edge for edge, chosen in zip(edges, best.x) if chosen > 0.5]
