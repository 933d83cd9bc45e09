"""The Swiss system: each round pairs bots that stand close and have not met."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Self

import numpy as np
from numpy.typing import NDArray

from arena.plugins.source import Entry
from arena.rng import seeded
from arena.tournament.formats.base import Format
from arena.tournament.formats.matches import Match, bye, leader, match_points
from arena.tournament.formats.schedule import Schedule
from arena.tournament.keys import Keys
from arena.tournament.roles import Role
from arena.tournament.tables import Meeting

_NEIGHBOURS = 8
"""How far down the standings an opponent is looked for at first, to keep a large field quick."""


@dataclass(frozen=True)
class Swiss(Format):
    name = "swiss"
    key = "rounds"
    two_sides_only = True
    cure_for_separate_groups = 'More tables would join them: raise "rounds".'

    round_count: int | None = None

    @classmethod
    def read(cls, keys: Keys) -> Self:
        return cls(keys["rounds"].whole("rounds", 1, 1000) if "rounds" in keys else None)

    def rounds(self, schedule: Schedule) -> Iterator[list[Meeting]]:
        drawn = sorted(schedule.present, key=lambda entry: entry.name)
        if len({entry.role or entry.name for entry in drawn}) < 2:
            return
        rng = seeded(f"swiss {schedule.seed}")
        rng.shuffle(drawn)
        met = np.zeros((len(drawn), len(drawn)), np.int64)
        byes: Counter[int] = Counter()
        roles = [role.without(schedule.absent) for role in schedule.roles]
        for number in range(1, self._count_rounds(roles) + 1):
            so_far = match_points(schedule.matches)
            points = np.array([so_far.get(entry.name, 0) for entry in drawn])
            if len(roles) > 1:
                points = points / np.maximum(met.sum(axis=1), 1)
            order = (-points).argsort(kind="stable").tolist()
            history = met[np.ix_(order, order)]
            if len(roles) > 1:
                ranks, idle = pair_across_roles(history, [drawn[bot] for bot in order]), None
            else:
                had_byes = [byes[bot] for bot in order]
                ranks, idle = pair_off(history, points[order].tolist(), had_byes, rng)
            for a, b in ranks:
                met[[order[a], order[b]], [order[b], order[a]]] += 1
            pairs = [(drawn[order[a]], drawn[order[b]]) for a, b in ranks]
            meetings = schedule.meetings(pairs)
            yield meetings
            for pair, meeting in zip(pairs, meetings):
                totals = schedule.totals(pair, meeting)
                names, winner = [entry.name for entry in pair], leader(pair, totals)
                schedule.matches.append(
                    Match(number, names, totals, winner.name if winner else None)
                )
            if idle is not None:
                byes[order[idle]] += 1
                schedule.matches.append(bye(number, drawn[order[idle]]))

    def count_tables(self, roles: Sequence[Role]) -> int:
        bots = max(len(role.bots) // role.at_table for role in roles)
        return self._count_rounds(roles) * bots

    def _count_rounds(self, roles: Sequence[Role]) -> int:
        """By default two more than leave one bot unbeaten, but too few to force a rematch."""
        bots = sum(len(role.bots) for role in roles)
        most = (bots + 1) // 2 if len(roles) == 1 else min(len(role.bots) for role in roles)
        return self.round_count or min((bots - 1).bit_length() + 2, most)

    @classmethod
    def summary(cls, matches: Sequence[Match]) -> Iterator[str]:
        if points := sorted(match_points(matches).items(), key=lambda item: (-item[1], item[0])):
            yield "Match points, which only decide who meets whom: " + ", ".join(
                f"{name} {total:g}" for name, total in points
            )


def pair_across_roles(met: NDArray[np.int64], bots: Sequence[Entry]) -> list[tuple[int, int]]:
    """Pairs of ranks, each with one bot of either role, and as far down its role as the other.

    Nobody sits out: the bots of the smaller role share the larger one's out among them.
    """
    from scipy.optimize import linear_sum_assignment

    roles = [[rank for rank, bot in enumerate(bots) if bot.sides == (side,)] for side in (0, 1)]
    few, many = sorted(roles, key=len)
    turns = -(-len(many) // len(few))
    gaps = (np.arange(len(few))[:, None] + 0.5) / len(few) - (np.arange(len(many)) + 0.5) / len(
        many
    )
    costs = met[np.ix_(few, many)] * len(many) + gaps**2
    # A bot's last turn is taken only when all the others are, so that matches are shared evenly.
    last = costs + len(many) * (costs.max() + 1)
    rows, columns = linear_sum_assignment(np.vstack([*[costs] * (turns - 1), last]))
    pairs = [(few[row % len(few)], many[column]) for row, column in zip(rows, columns)]
    return sorted((min(pair), max(pair)) for pair in pairs)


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
