"""One table's games, counted.

They are taken in fixed windows of whole deals, so no sum depends on where the batches were cut.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np

from arena.analysis.deal_sums import DealSums
from arena.players.usage import Usage
from arena.ratings.evidence import BLOCKS, Floats, Indices
from arena.store.stored_run import StoredTable
from arena.tournament.records import FORFEITS, Records, SeatFault, added_usage
from arena.tournament.repeats import Repeats
from arena.tournament.tables import table_hash

_CELLS = 200_000
"""Games by bots by seats in one step: enough to hide NumPy's overhead, and to fit in a cache."""
_WINDOW_GAMES = 2000


@cache
def pairs_of(bots: int) -> tuple[Indices, Indices]:
    first, second = np.triu_indices(bots, 1)
    return first, second


class Tally:
    """Its arrays are by the table's bots unless they say otherwise."""

    def __init__(
        self,
        table: StoredTable,
        batches: Iterable[Records],
        *,
        keep_places: bool = False,
        sum_wins: bool = False,
        repeats: Repeats | None = None,
    ) -> None:
        """`repeats` is shown every game."""
        self.table = table
        size = len(table.names)
        self.games = 0
        self.seats = table.sides
        """More than that, if there are teams."""
        self.wins = np.zeros(size, np.int64)
        self.draws = np.zeros(size, np.int64)
        self.all_scores = np.zeros(size)
        self.lowest, self.highest = np.inf, -np.inf
        """Of all the scores."""
        self.scores = DealSums(size)
        """Without those that a rival's forfeit paid."""
        self.wins_by_deal = DealSums(size)
        """Only with `sum_wins`."""
        self.rounds = np.zeros(size)
        """Summed over the games won, like `squared_rounds`."""
        self.squared_rounds = np.zeros(size)
        self.seat_wins = np.zeros(table.sides)
        """The survivors of an early stop share its win."""
        self.reasons: Counter[str] = Counter()
        self.faults: list[tuple[str, SeatFault]] = []
        self.usage: list[Usage] = []
        self.places: list[Floats] = []
        """With `keep_places`, runs of games by bots: the mean place of the bot's copies."""
        self._keep_places, self._sum_wins = keep_places, sum_wins
        self._ahead = np.zeros((BLOCKS, size, size))
        self._block_games = np.zeros(BLOCKS)
        step = max(_CELLS // (size * table.sides), 1)
        window = max(min(step, _WINDOW_GAMES) // table.sides, 1) * table.sides
        for records in _in_windows(self._by_side(batches), window):
            self._count(records)
            for start in range(0, len(records), step):
                self._compare(records, slice(start, start + step))
            if repeats:
                repeats.add(records)

    def _by_side(self, batches: Iterable[Records]) -> Iterator[Records]:
        for records in batches:
            self.usage = added_usage(self.usage, records.usage)
            self.seats = records.bots.shape[1]
            yield records.by_side()

    def _count(self, records: Records) -> None:
        size = len(self.wins)
        self.games += len(records)
        self.reasons.update(records.reasons)
        # Arena 1.0 stored whatever winner a game named, and its runs stay in the history.
        won = (records.winners >= 0) & (records.winners < self.table.sides)
        seats = records.winners[won]
        winners = records.bots[won, seats]
        rounds = records.rounds[won].astype(float)
        self.wins += np.bincount(winners, minlength=size)
        first = records.places[won] == 1
        self.seat_wins += (first / first.sum(axis=1, keepdims=True)).sum(axis=0)
        np.add.at(self.rounds, winners, rounds)
        np.add.at(self.squared_rounds, winners, rounds**2)
        np.add.at(self.all_scores, records.bots.ravel(), records.scores.ravel())
        self.lowest = min(self.lowest, records.scores.min())
        self.highest = max(self.highest, records.scores.max())
        self.scores.add(records, records.scores, ~records.windfalls())
        if self._sum_wins:
            is_winner = records.winners[:, None] == np.arange(self.table.sides)
            self.wins_by_deal.add(records, is_winner * 1.0, np.ones(is_winner.shape, bool))
        if not won.all():
            games, seats_first = np.nonzero(records.places[~won] == 1)
            drew = np.zeros((len(records), size), bool)
            drew[games, records.bots[~won][games, seats_first]] = True
            self.draws += drew.sum(axis=0)
        for fault in sorted(records.faults):
            bot = records.bot_of(fault)
            self.faults.append((self.table.names[bot], fault))

    def _compare(self, records: Records, rows: slice) -> None:
        """Count, for each two bots, the pairs of their seats where the first finished ahead."""
        places, size = records.places[rows], len(self.wins)
        games, width = len(places), int(places.max()) + 1
        cells = (np.arange(games)[:, None] * size + records.bots[rows]) * width + places
        at_place = np.bincount(cells.ravel(), minlength=games * size * width).astype(float)
        at_place = at_place.reshape(games, size, width)
        copies = np.array(self.table.copies)
        worse = copies[:, None] - at_place.cumsum(axis=2)
        ahead = at_place @ worse.swapaxes(1, 2)
        # A deal's rotations share their luck, so they share a block.
        deals = records.deals()[rows]
        blocks = (deals + int(table_hash(self.table.label), 16)) % BLOCKS
        in_block = (blocks == np.arange(BLOCKS)[:, None]).astype(float)
        self._ahead += (in_block @ ahead.reshape(games, -1)).reshape(self._ahead.shape)
        self._block_games += in_block.sum(axis=1)
        if self._keep_places:
            self.places.append(at_place @ np.arange(width) / copies)

    def pair_counts(self) -> Floats:
        """By `pairs_of`, block and result. A game has weight 1 for each pair."""
        first, second = pairs_of(len(self.wins))
        copies = np.array(self.table.copies)
        seat_pairs = copies[first] * copies[second]
        ahead, behind = self._ahead[:, first, second], self._ahead[:, second, first]
        level = self._block_games[:, None] * seat_pairs - ahead - behind
        counts: Floats = (np.array([ahead, level, behind]) / seat_pairs).T
        return counts

    def mean_score(self, bot: int) -> float:
        """What rivals' forfeits paid counts only if there is nothing else."""
        if seats := self.scores.seats[bot]:
            return float(self.scores.totals[bot] / seats)
        return float(self.all_scores[bot] / (self.games * self.table.copies[bot]))

    @property
    def all_forfeited(self) -> bool:
        return bool(self.faults) and set(self.reasons) <= set(FORFEITS)


def _in_windows(batches: Iterable[Records], size: int) -> Iterator[Records]:
    """A window comes in parts where games are missing from it, as in an unfinished run."""
    parts: list[Records] = []
    for records in batches:
        for start in range(records.start // size * size, records.stop, size):
            part = records.between(start, start + size)
            if parts and (parts[-1].stop != part.start or part.start == start):
                yield Records.joined(parts)
                parts = []
            parts.append(part)
    if parts:
        yield Records.joined(parts)
