"""What a meeting came to, for the formats whose next round depends on it."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from arena.tournament.records import Records
from arena.tournament.tables import Batch


@dataclass(frozen=True)
class Score:
    """Totals by bot name, for each objective that a game may have."""

    points: Mapping[str, float]
    """A point for each game, shared by the seats placed first."""
    scores: Mapping[str, float]

    def on(self, objective: str) -> Mapping[str, float]:
        return self.scores if objective == "score" else self.points


def score_of(batch: Batch, records: Iterable[Records]) -> Score:
    """The totals of the games of `batch`. `records` may hold other games of its table too."""
    names = [entry.name for entry in batch.table.bots]
    points: dict[str, list[float]] = {name: [] for name in names}
    scores: dict[str, list[float]] = {name: [] for name in names}
    for part in records:
        rows = slice(max(batch.start - part.start, 0), max(batch.stop - part.start, 0))
        places = part.places[rows]
        best = places == places.min(axis=1, keepdims=True)
        shares = best / best.sum(axis=1, keepdims=True)
        for index, name in enumerate(names):
            seated = part.bots[rows] == index
            points[name] += shares[seated].tolist()
            scores[name] += part.scores[rows][seated].tolist()
    # fsum rounds once, so that the cuts between batches cannot make or break a tie.
    return Score(*({n: math.fsum(v) for n, v in of.items()} for of in (points, scores)))
