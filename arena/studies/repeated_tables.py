"""Estimates for a field in which some tables repeat their games, so that more deals add nothing."""

import math
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from arena.analysis.intervals import student_95
from arena.ratings.evidence import Floats
from arena.studies.sequential import Estimate
from arena.tournament.openings import Openings
from arena.tournament.repeats import Repeats


def new_deals_of(sides: Iterable[Repeats]) -> set[int] | None:
    """For a table that several candidates play: None, unless one of them repeats its games."""
    return {deal for side in sides for deal in side.new_deals() or ()} or None


def without_repeats(values: Floats, deals: Iterable[float], new: Collection[int]) -> Floats:
    """The values of the `new` deals, shifted so that they keep the mean of all the `deals`."""
    kept = values[[deal in new for deal in deals]]
    kept = kept if len(kept) else values[:1]
    shifted: Floats = kept + (values.mean() - kept.mean())
    return shifted


def of_few_deals(tables: Sequence[Floats], low: float, high: float) -> Estimate:
    """The mean of the tables' means. Their deals are too few to show a spread table by table."""
    values, mean = np.concatenate(tables), float(np.mean([table.mean() for table in tables]))
    count, spread = len(values), 0.0
    if count > 1:
        spread = float(student_95(np.array(count - 1.0))) * values.std(ddof=1) / math.sqrt(count)
    # Even if they all agree, this share of other deals could have gone the other way.
    unseen = (high - low) * (1 - 0.025 ** (1 / count))
    reach = math.hypot(spread, unseen)
    return Estimate(mean, max(mean - reach, low), min(mean + reach, high))


def blended(repeating: Estimate, varying: Estimate, share: float) -> Estimate:
    """`share` is that of the tables which repeat."""
    return Estimate(*(share * a + (1 - share) * b for a, b in zip(repeating, varying)))


def told_of_repeats(repeating: int, tables: int, openings: Openings | None) -> str:
    where = "The deals" if tables == 1 else f"At {repeating:,} of {tables:,} tables the deals"
    cure = "more openings" if openings else "--openings 4"
    return f"{where} repeat the same games, and a repeated deal counts only once. Try {cure}."
