"""What each bot gained at one table, and how much that varies from deal to deal."""

import numpy as np
from numpy.typing import NDArray

from arena.ratings.evidence import Floats
from arena.tournament.records import Records


class DealSums:
    """Deals are the independent draws: the rotations of one share their luck."""

    def __init__(self, bots: int) -> None:
        self.deals = 0
        self.totals = np.zeros(bots)
        self.seats = np.zeros(bots)
        """How many values each total has."""
        self.lowest, self.highest = np.inf, -np.inf
        self._origin = 0.0
        """Squares are taken about the first value, so that large scores lose no precision."""
        self._products = np.zeros((2 * bots, 2 * bots))

    def add(self, records: Records, values: Floats, wanted: NDArray[np.bool_]) -> None:
        """Both arrays are games by seats."""
        bots = len(self.totals)
        if not self.deals:
            self._origin = float(values[0, 0])
        deals = records.deals() - records.start // records.rotations
        count = int(deals[-1]) + 1
        cells, values = (deals[:, None] * bots + records.bots)[wanted], values[wanted]
        held = np.bincount(cells, minlength=count * bots).reshape(count, bots)
        gained = np.bincount(cells, values, count * bots).reshape(count, bots)
        both = np.hstack([gained - self._origin * held, held])
        self.deals += count
        self.totals += gained.sum(axis=0)
        self.seats += held.sum(axis=0)
        self.lowest = values.min(initial=self.lowest)
        self.highest = values.max(initial=self.highest)
        self._products += both.T @ both

    def covariance_of_totals(self) -> Floats:
        """Bots by bots. It needs two deals."""
        means = self.totals / np.maximum(self.seats, 1) - self._origin
        about_means = np.vstack([np.eye(len(means)), -np.diag(means)])
        spread: Floats = about_means.T @ self._products @ about_means
        return spread * self.deals / (self.deals - 1)
