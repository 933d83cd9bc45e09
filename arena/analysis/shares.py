"""The share of a table's games that one bot took. docs/grades.md gives the method."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from arena.analysis.intervals import wilson
from arena.ratings.evidence import Floats
from arena.tournament.records import Records
from arena.tournament.repeats import Repeats


class Share(NamedTuple):
    value: float
    low: float
    high: float
    games: int
    repeats: bool
    """Whether the deals gave the same games again."""

    @property
    def verdict(self) -> str:
        return "beats" if self.low > 0.5 else "loses" if self.high < 0.5 else "undecided"


def rivals_beaten(records: Records, bot: int) -> Floats:
    """For each game, the share of the other sides that it finished ahead of. Level counts half."""
    own, games = records.bots == bot, len(records)
    if own.all():
        return np.full(games, 0.5)
    places = records.places.astype(np.int32)
    leads = places[~own].reshape(games, -1, 1) - places[own].reshape(games, 1, -1)
    shares: Floats = (np.sign(leads).mean(axis=(1, 2)) + 1) / 2
    return shares


def share_of(batches: Iterable[Records], bot: int, opening_lines: int = 1) -> Share:
    """The batches are by side, and hold whole deals from the first on."""
    repeats, parts, rotations, faulted = Repeats(opening_lines), [], 1, set()
    for records in batches:
        repeats.add(records)
        parts.append(rivals_beaten(records, bot))
        rotations = records.rotations
        faulted |= {f.number for f in records.faults if records.bot_of(f) == bot}
    by_deal = np.concatenate(parts).reshape(-1, rotations).mean(axis=1)
    # Faults that come in every game would come on other deals too.
    new_deals = None if len(faulted) == by_deal.size * rotations else repeats.new_deals()
    low, high = interval(by_deal[new_deals] if new_deals else by_deal, rotations)
    value = float(by_deal.mean())
    return Share(
        value, min(low, value), max(high, value), by_deal.size * rotations, bool(new_deals)
    )


def interval(by_deal: Floats, rotations: int) -> tuple[float, float]:
    """Wilson's, for as many independent games as would vary as much as these deals do."""
    deals, mean = len(by_deal), float(by_deal.mean())
    spread = mean * (1 - mean)
    # One more deal, as far out as any can be, keeps a few alike from claiming too much.
    variance = (deals * float(by_deal.var()) + spread) / (deals + 1)
    games = deals * min(spread / variance, rotations) if spread > 1e-12 else deals
    return wilson(mean * games, games)
