"""Bots that made the very same moves against every rival that they share."""

from collections.abc import Iterator, Sequence

import numpy as np

from arena.ratings.evidence import Indices

_FEWEST_RIVALS = 2


class SamePlay:
    """It can tell only at two seats, and where neither luck nor a fault has a part."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._games = np.zeros((len(names), len(names)), np.int32)
        """By bot and rival, a number for the games that they played. It is 0 if they did not meet,
        and below 0 if those games are like no others."""
        self._numbers: dict[tuple[int, int], int] = {}

    def add(self, bots: Indices, digests: tuple[int, int] | None) -> None:
        """`digests` are those of the games in which each of the two had the first seat."""
        first, second = bots
        if digests is None:
            self._games[first, second] = self._games[second, first] = -1
            return
        for cell, key in ((first, second), digests), ((second, first), digests[::-1]):
            self._games[cell] = self._numbers.setdefault(key, len(self._numbers) + 1)

    def pairs(self) -> Iterator[tuple[str, str]]:
        """They must share at least half of the field, since a few rivals may draw out little."""
        enough = max(_FEWEST_RIVALS, (len(self._names) - 2) / 2)
        for bot, row in enumerate(self._games):
            if (row > 0).sum() >= enough:
                own, later = row[row != 0], self._games[bot + 1 :, row != 0]
                shared, alike = (later != 0).sum(axis=1), ((later == own) & (own > 0)).sum(axis=1)
                for other in np.flatnonzero((shared == alike) & (shared >= enough)).tolist():
                    yield self._names[bot], self._names[bot + 1 + other]
