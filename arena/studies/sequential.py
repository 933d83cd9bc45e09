"""A 95% interval for a bounded mean that holds however often it is looked at.

For each value that the mean might have, a gambler bets on each observation being above it. If
that value is the truth the game is fair, and the chance that the stake ever grows 50-fold is at
most 1 in 50 (Ville's inequality). Values at which it has grown that much are ruled out, and a
second gambler does the same from above. Nothing is assumed but the bounds.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from arena.ratings.evidence import Floats

Verdict = Literal["first", "second", "equal", "undecided"]

_ENOUGH = math.log(50)
"""40 would do for 95%, but the bound is so nearly tight that it would leave no room at all."""
_BOLDNESS = np.array([[1], [4]])
"""In multiples of the bet that is quickest for a difference of exactly the margin."""
_SHARES = np.array([[0.9], [0.1]])
_MOST_AT_RISK = 0.9
_FIRST_LOOK = 48
_GROWTH = 1.1


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float

    def text(self, sign: str) -> str:
        """`sign` is as in a format specification."""
        mean, low, high = (f"{value:{sign}z.4f}" for value in self)
        return f"{mean} (95% interval {low} to {high})"


class SequentialTest:
    """Of differences, first minus second, which lie between `-bound` and `bound`."""

    def __init__(self, bound: float, margin: float) -> None:
        self._bound = bound
        self._margin = min(margin / bound, 1)
        self._seen: Floats = np.zeros(0)

    def run(self, observe: Callable[[int], Floats]) -> None:
        """Ask for so many more differences, until there is a verdict or none come."""
        while self.verdict() == "undecided":
            more = observe(max(_FIRST_LOOK, math.ceil(len(self._seen) * (_GROWTH - 1))))
            if not len(more):
                return
            self._seen = np.append(self._seen, (more / self._bound).clip(-1, 1))

    def verdict(self) -> Verdict:
        above, below = (
            _OneSidedTest(self._seen, self._margin),
            _OneSidedTest(-self._seen, self._margin),
        )
        if above.rules_out(0):
            return "first"
        if below.rules_out(0):
            return "second"
        within = above.rules_out(-self._margin) and below.rules_out(-self._margin)
        return "equal" if within else "undecided"

    def estimate(self) -> Estimate:
        mean = float(self._seen.mean()) if len(self._seen) else 0.0
        low, high = (
            sign * _OneSidedTest(sign * self._seen, self._margin).lowest() for sign in (1, -1)
        )
        return Estimate(mean * self._bound, low * self._bound, high * self._bound)


class _OneSidedTest:
    """Bets that the observations are higher than a supposed mean."""

    def __init__(self, seen: Floats, margin: float) -> None:
        self.seen = seen
        # Kelly's bet on each observation, from the variance of only those before it.
        before = np.append(0, seen)[:-1]
        count = np.arange(1, len(seen) + 1)
        variance = (0.25 + (before**2).cumsum() - before.cumsum() ** 2 / count) / count
        self.bets = _BOLDNESS * margin / (variance + margin**2)

    def rules_out(self, mean: float) -> bool:
        """A mean that is ruled out takes every lower one with it."""
        # Sparing the observed mean only widens the interval, and keeps its estimate inside it.
        if not len(self.seen) or mean >= self.seen.mean():
            return False
        bets = np.minimum(self.bets, _MOST_AT_RISK / max(1 + mean, 1e-9))
        growth = np.log1p(bets * (self.seen - mean)).cumsum(axis=1)
        return bool(np.logaddexp.reduce(np.log(_SHARES) + growth).max() >= _ENOUGH)

    def lowest(self) -> float:
        out, kept = -1.0, 1.0
        for _ in range(40):
            mean = (out + kept) / 2
            out, kept = (mean, kept) if self.rules_out(mean) else (out, mean)
        return out
