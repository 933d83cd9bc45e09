"""A match: the games of two bots in one round, taken as a whole."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from arena.plugins.source import Entry


@dataclass(frozen=True)
class Match:
    """One pairing of a Swiss or knockout round. A bye has one bot, and no table."""

    round: int
    bots: list[str]
    points: list[float]
    winner: str | None
    note: str = ""
    """How a tie was broken, if there was one."""


Pair: TypeAlias = tuple[Entry, Entry]


def leader(pair: Pair, totals: Sequence[float]) -> Entry | None:
    # Payoffs of 0.1 and 0.2 are level with one of 0.3.
    if math.isclose(totals[0], totals[1], rel_tol=1e-12, abs_tol=1e-12):
        return None
    return pair[0] if totals[0] > totals[1] else pair[1]


def bye(number: int, entry: Entry) -> Match:
    return Match(number, [entry.name], [], entry.name)


def match_points(matches: Iterable[Match]) -> dict[str, float]:
    """1 for a win or a bye, a half for a draw. In a knockout, that counts the rounds survived."""
    points: dict[str, float] = {}
    for match in matches:
        for name in match.bots:
            gained = 0.5 if match.winner is None else float(match.winner == name)
            points[name] = points.get(name, 0.0) + gained
    return points
