"""What all the formats share: numbering a table's games, and deciding a match."""

import math
from collections import Counter
from collections.abc import Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from arena.plugins.source import Entry
from arena.tournament.formats.scores import Score
from arena.tournament.tables import Batch, Table


@dataclass(frozen=True)
class Match:
    """One pairing of a Swiss or knockout round. A bye has one bot, and no table."""

    round: int
    bots: list[str]
    points: list[float]
    winner: str | None
    note: str = ""
    """How a tie was broken, if there was one."""


Rounds: TypeAlias = Generator[list[Batch], Mapping[Batch, Score], list[Match]]
"""Yields a round's meetings, is sent their scores, and returns the matches, if it has any."""
Pair: TypeAlias = tuple[Entry, Entry]


class Meetings:
    def __init__(self, games: int) -> None:
        self._games = games
        self._played: Counter[str] = Counter()

    def at(self, table: Table) -> Batch:
        """The table's next games: one that meets again continues its numbering."""
        start = self._played[table.label]
        self._played[table.label] += self._games
        return Batch(table, start, start + self._games)

    def play(
        self, pairs: Iterable[Pair], objective: str
    ) -> Generator[list[Batch], Mapping[Batch, Score], dict[Pair, list[float]]]:
        """One meeting of each pair. Returns both bots' totals, in the pair's order."""
        batches = {pair: self.at(Table.of(pair)) for pair in pairs}
        if not batches:
            return {}
        scores = yield list(batches.values())
        return {
            pair: [scores[batch].on(objective)[entry.name] for entry in pair]
            for pair, batch in batches.items()
        }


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
