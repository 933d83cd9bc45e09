"""How far the games settle the order of the ranking."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

from arena.analysis.intervals import Z95
from arena.ratings.evidence import Floats

if TYPE_CHECKING:
    from arena.analysis.standings import Results

_COLUMNS = {"rating": "mu", "score": "mean_score", "wins": "wins"}


@dataclass(frozen=True)
class Merits:
    """What the ranking rests on, for the rated bots in its order."""

    measure: str
    """`rating`, `score` or `wins`."""
    names: list[str]
    values: Floats
    covariance: Floats
    roles: list[str]

    def close_to_next(self) -> list[bool]:
        """For each bot but the last: whether the 95% interval of its lead reaches down to zero.

        The last of a role has no lead over the first of the next.
        """
        c = self.covariance
        return [
            self.roles[a] == self.roles[b]
            and self.values[a] - self.values[b]
            <= Z95 * max(c[a, a] + c[b, b] - 2 * c[a, b], 0) ** 0.5
            for a, b in pairwise(range(len(self.names)))
        ]


def merits_of(results: Results) -> Merits:
    rated, details = results.leaderboard[results.leaderboard["games"] > 0], results._details
    names, rank_by = list(rated["bot"]), details.description.rank_by
    measure = rank_by if rank_by in _COLUMNS else "rating"
    covariance = details.covariance.loc[names, names].to_numpy()
    return Merits(
        measure, names, rated[_COLUMNS[measure]].to_numpy(float), covariance, list(rated["role"])
    )
