"""What a meeting came to, for the formats whose next round depends on it."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from arena.tournament.records import Records
from arena.tournament.tables import Meeting


@dataclass(frozen=True)
class Score:
    """Totals by bot name, for each objective that a game may have."""

    points: Mapping[str, float]
    """A point for each game, shared by the sides placed first."""
    scores: Mapping[str, float]

    def on(self, objective: str) -> Mapping[str, float]:
        return self.scores if objective == "score" else self.points


def score_of(meeting: Meeting, records: Iterable[Records]) -> Score:
    names = [entry.name for entry in meeting.table.bots]
    points: dict[str, list[float]] = {name: [] for name in names}
    scores: dict[str, list[float]] = {name: [] for name in names}
    for part in records:
        places = part.places
        best = places == places.min(axis=1, keepdims=True)
        shares = best / best.sum(axis=1, keepdims=True)
        for index, name in enumerate(names):
            seated = part.bots == index
            points[name] += shares[seated].tolist()
            scores[name] += part.scores[seated].tolist()
    # fsum rounds once, so that the cuts between batches cannot make or break a tie.
    return Score(*({n: math.fsum(v) for n, v in of.items()} for of in (points, scores)))
