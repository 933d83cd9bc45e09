"""The site's two drawings, in percent of their frames."""

import time
from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from arena.analysis.intervals import Z95
from arena.contest.live.board import Board, RatingPoint
from arena.report.charts import Axis

_MOST_POINTS = 300


class Standing(NamedTuple):
    row: dict[str, Any]
    bar: tuple[float, ...]
    """The low end of its interval, its estimate and the high end. Empty if it has no games."""


def standings_by_role(board: Board) -> dict[str, list[Standing]]:
    def interval(row: dict[str, Any]) -> tuple[float, ...]:
        if not row["games"]:
            return ()
        if board.by_score:
            return row["score_low"], row["mean_score"], row["score_high"]
        return tuple([row["mu"] + side * Z95 * row["sigma"] for side in (-1, 0, 1)])

    found: dict[str, list[Standing]] = {}
    axis = Axis(end for row in board.rows for end in interval(row))
    for row in board.rows:
        found.setdefault(row["role"], []).append(Standing(row, tuple(map(axis.at, interval(row)))))
    return found


class RatingChart:
    """A rating holds until the next, so its line goes in steps. It ends now."""

    def __init__(self, points: Sequence[RatingPoint]) -> None:
        self.first, self.last = points[0], points[-1]
        start, span = self.first.time, max(time.time() - self.first.time, 60)
        self.axis = Axis([value + room for _, _, value in points for room in (-0.5, 0.5)])
        firsts = {point.upload: point for point in reversed(points)}
        shown = sorted({*points[:: len(points) // _MOST_POINTS + 1], *firsts.values(), self.last})

        def x(point: RatingPoint) -> float:
            return round(100 * (point.time - start) / span, 2)

        def y(point: RatingPoint) -> float:
            return round(100 - self.axis.at(point.rating), 2)

        self.line = f"M0,{y(self.first)}" + "".join(f"H{x(p)}V{y(p)}" for p in shown) + "H100"
        self.versions = [(x(p), y(p), p.upload) for p in reversed(firsts.values())]
        self.start = datetime.fromtimestamp(start).astimezone()
