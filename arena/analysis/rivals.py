"""One bot's results against each of the others."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from arena.analysis.standings import Results


class Rival(NamedTuple):
    opponent: str
    ahead: float
    level: float
    behind: float

    @property
    def share(self) -> float:
        return (self.ahead + self.level / 2) / (self.ahead + self.level + self.behind)


def rivals_by_bot(results: Results) -> dict[str, list[Rival]]:
    """The hardest first."""
    found = defaultdict(list)
    for bot, *counts in results.pairs.itertuples(index=False):
        found[bot].append(Rival(*counts))
    return {
        bot: sorted(rivals, key=lambda r: (r.share, r.opponent)) for bot, rivals in found.items()
    }
