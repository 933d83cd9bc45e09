"""Each bot's mean over all its tables, with its error. docs/ratings.md gives the method."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from arena.analysis.deal_sums import DealSums
from arena.analysis.intervals import student_95
from arena.ratings.evidence import Floats, Indices, Ratings


@dataclass(frozen=True)
class Means:
    """A bot that has no values has NaN."""

    values: Floats
    covariance: Floats
    low: Floats
    high: Floats


class _Table(NamedTuple):
    bots: Indices
    totals: Floats
    seats: Floats
    weights: Floats
    """How many values as played each one that counts stands for."""
    deals: int
    covariance: Floats | None
    """Of the totals, if there are deals enough to show it."""


class MeanOverTables:
    def __init__(self, bots: int) -> None:
        self._bots = bots
        self._tables: list[_Table] = []
        self._lowest, self._highest = np.inf, -np.inf

    def add(
        self, bots: Indices, played: DealSums, counted: DealSums, mirrors: float, share: float = 1
    ) -> None:
        """`counted` is without the deals that were repeats. Each of its games occurs `mirrors`
        times, with only the seats changed. Each value weighs `share` in the mean."""
        totals, seats = played.totals * share, played.seats * share
        weights = seats / np.maximum(counted.seats, 1)
        covariance = None
        if counted.deals > 1:
            covariance = counted.covariance_of_totals() * np.outer(weights, weights)
        self._tables.append(
            _Table(bots, totals, seats, weights * mirrors, counted.deals, covariance)
        )
        self._lowest = min(self._lowest, played.lowest)
        self._highest = max(self._highest, played.highest)

    def means(self, ratings: Ratings) -> Means:
        if not (tables := self._tables):
            return Means(np.zeros(0), np.zeros((0, 0)), np.zeros(0), np.zeros(0))
        # These arrays have an item for each bot at each table.
        bots, totals, seats, weights = (np.concatenate([t[n] for t in tables]) for n in range(4))
        deals = np.repeat([t.deals for t in tables], [len(t.bots) for t in tables])
        misses, freedom = self._misses(bots, totals, seats, _expected_shares(tables, ratings))

        covariance, at = np.zeros((self._bots, self._bots)), 0
        for table in tables:
            missed = misses[at : at + len(table.bots)]
            own = np.outer(missed, missed) if table.covariance is None else table.covariance
            covariance[table.bots[:, None], table.bots] += own
            at += len(table.bots)

        def by_bot(values: Floats) -> Floats:
            return np.bincount(bots, values, self._bots).astype(float)

        with np.errstate(divide="ignore", invalid="ignore"):
            held, span = by_bot(seats), max(self._highest - self._lowest, 0)
            # Games that all went one way prove little. So no error is less than it would be had
            # one game gone the other way.
            unseen = (span * by_bot(seats * weights) / held) ** 2
            np.fill_diagonal(covariance, np.maximum(covariance.diagonal(), unseen))
            covariance /= np.outer(held, held)
            # Satterthwaite's degrees of freedom, were every deal to vary alike.
            parts = seats**2 / deals
            each = np.where(deals > 1, deals - 1, freedom[bots])
            freedom = by_bot(parts) ** 2 / by_bot(np.where(seats > 0, parts**2 / each, 0))
            values = by_bot(totals) / held
            reach = np.nan_to_num(student_95(freedom) * np.sqrt(covariance.diagonal()), nan=span)
        low, high = (
            np.maximum(values - reach, self._lowest),
            np.minimum(values + reach, self._highest),
        )
        return Means(values, covariance, low, high)

    def _misses(
        self, bots: Indices, totals: Floats, seats: Floats, shares: Floats
    ) -> tuple[Floats, Floats]:
        """One deal shows no spread of its own. Its miss from a line through all the bot's tables,
        against what the ratings expect there, stands in for that.

        Returns each total's miss, and by bot the degrees of freedom that one miss has.
        """
        used = seats > 0
        count = np.bincount(bots, used, self._bots)

        def about_mean(values: Floats) -> Floats:
            means = np.bincount(bots, values * used, self._bots) / np.maximum(count, 1)
            offsets: Floats = (values - means[bots]) * used
            return offsets

        x, y = about_mean(shares), about_mean(totals / np.maximum(seats, 1))
        xx, xy = np.bincount(bots, x * x, self._bots), np.bincount(bots, x * y, self._bots)
        sloped = (count > 3) & (xx > 1e-12)
        slopes = np.where(sloped, xy, 0) / np.where(sloped, xx, 1)
        freedom = np.maximum(count - 1 - sloped, 0) / np.maximum(count, 1)
        misses = (y - slopes[bots] * x) * seats / np.sqrt(np.where(freedom, freedom, 1))[bots]
        return misses, freedom


def _expected_shares(tables: list[_Table], ratings: Ratings) -> Floats:
    """For each bot at each table, how likely it is to finish ahead of an average rival there."""
    sizes = np.array([len(table.bots) for table in tables])
    mu = ratings.mu[np.concatenate([table.bots for table in tables])]
    together = np.repeat(np.add.reduceat(mu, sizes.cumsum() - sizes), sizes)
    rivals = (together - mu) / np.repeat(np.maximum(sizes - 1, 1), sizes)
    return ratings.chance_ahead(mu - rivals)
