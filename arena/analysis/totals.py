"""The tallies of all the tables, added up.

Counts are of the games as they were played. *Evidence* is what remains without repeated deals, and
every rating and interval rests on that.
"""

from __future__ import annotations

import math
import sys
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from arena.analysis.intervals import Z95, student_95, wilson
from arena.analysis.means import MeanOverTables, Means
from arena.analysis.same_play import SamePlay
from arena.analysis.tally import Tally, pairs_of
from arena.players.usage import Usage
from arena.ratings.evidence import BLOCKS, Evidence, Floats, Indices, Ratings, pair_weight
from arena.ratings.methods import rate
from arena.store.stored_run import StoredTable
from arena.tournament.records import Records
from arena.tournament.repeats import Repeats, are_few
from arena.tournament.tables import game_id

_FEWEST_SUSPECT_DEALS = 3


class Tallied(NamedTuple):
    """All that the totals take from one table."""

    played: Tally
    evidence: Tally
    repeats: Repeats
    new_deals: list[int] | None
    different_games: int | None


class Totals:
    """Its arrays are by `names`: the bots with games, sorted."""

    def __init__(
        self,
        tables: Sequence[StoredTable],
        method: str,
        rank_by: str = "rating",
        lines: int = 1,
        self_play: bool = False,
    ) -> None:
        """`lines` is the length of the file of openings, if there is one."""
        self._method, self._rank_by, self._lines = method, rank_by, lines
        self._self_play = self_play
        self.names = sorted({name for table in tables for name in table.names})
        self._index = {name: index for index, name in enumerate(self.names)}
        size = len(self.names)
        self.games, self._seats, self.wins, self.draws = np.zeros((4, size), np.int64)
        self._all_scores, self._extremes = np.zeros(size), (np.inf, -np.inf)
        self._scores, self._wins = MeanOverTables(size), MeanOverTables(size)
        self.usage: dict[str, Usage] = defaultdict(Usage)
        self.table_rows: list[tuple[Any, ...]] = []
        self.fault_rows: list[tuple[str, str, str, str]] = []
        self.reasons: Counter[str] = Counter()
        self.games_by_size: Counter[int] = Counter()
        """Of the evidence, like `seat_wins`."""
        self.seat_wins: dict[int, Any] = {}
        self.repeating: dict[str, int] = {}
        """The tables with repeats, unless they only had forfeits: by label, their deals."""
        self.suspected: list[str] = []
        """Those whose outcomes repeat, but whose games have no digests to show that they do."""
        self.little_varied: list[str] = []
        """Those that vary, but among a few games."""
        self.duels: dict[tuple[str, str], tuple[float, float]] = {}
        """If ranked by score, for two bots that met alone: the first one's lead, and its error."""
        self.same_play = SamePlay(self.names)
        met = np.zeros((size, size), bool)
        for table in tables:
            bots = self._bots(table)
            met[bots[:, None], bots] = True
        self.first, self.second = np.nonzero(np.triu(met, 1))
        self._pair = np.zeros((size, size), np.int32)
        self._pair[self.first, self.second] = np.arange(len(self.first))
        self._pair += self._pair.T
        self.pairs, self.pair_evidence, self._mirrored = np.zeros((3, len(self.first), 3))
        self._blocks = np.zeros((len(self.first), BLOCKS, 3))
        self._finishes: list[Any] = []

    def _bots(self, table: StoredTable) -> Indices:
        return np.array([self._index[name] for name in table.names])

    def tallied(self, table: StoredTable, read: Callable[[], Iterable[Records]]) -> Tallied:
        """`read` gives the table's batches in order. A table with repeats is read twice."""
        online, by_wins = self._method == "trueskill_online", self._rank_by == "wins"
        tally = partial(Tally, table, keep_places=online, sum_wins=by_wins)
        played = evidence = tally(read(), repeats=(repeats := Repeats(self._lines)))
        if (new_deals := repeats.new_deals()) and repeats.has_digests:
            evidence = tally(_only(new_deals, read()))
        return Tallied(played, evidence, repeats, new_deals, repeats.different_games)

    def add(self, tallied: Tallied) -> None:
        played, evidence, repeats, new_deals, different = tallied
        table = played.table
        if new_deals and repeats.has_digests:
            if not played.all_forfeited:
                self.repeating[table.label] = repeats.deals
        elif new_deals and repeats.deals >= max(_FEWEST_SUSPECT_DEALS, 2 * len(new_deals)):
            self.suspected.append(table.label)
        elif are_few(different, played.games) and not played.faults:
            self.little_varied.append(table.label)
        bots = self._bots(table)
        self._add_counts(bots, played)
        self._add_evidence(bots, played, evidence, repeats.unlike_games or evidence.games)
        self.table_rows += sorted(
            _table_row(played, bot, evidence.games, different) for bot in range(len(bots))
        )
        if table.copies == (1, 1):
            plain = repeats.has_digests and not (repeats.varies or played.faults)
            self.same_play.add(bots, repeats.digests_by_first_seat() if plain else None)
            if self._rank_by == "score":
                self._add_duel(played, evidence)

    def _is_self_play(self, table: StoredTable) -> bool:
        return self._self_play and len(table.names) == 1 < table.sides

    def _add_counts(self, bots: Indices, played: Tally) -> None:
        table = played.table
        self.games[bots] += played.games
        if self._is_self_play(table):
            # It neither beats nor loses to itself, and the table weighs what any other does.
            self._seats[bots] += played.games
            self.draws[bots] += played.games
            self._all_scores[bots] += played.all_scores / table.sides
        else:
            self._seats[bots] += played.games * np.array(table.copies)
            self.wins[bots] += played.wins
            self.draws[bots] += played.draws
            self._all_scores[bots] += played.all_scores
        self._extremes = (
            min(self._extremes[0], played.lowest),
            max(self._extremes[1], played.highest),
        )
        self.reasons.update(played.reasons)
        for name, usage in zip(table.names, played.usage):
            self.usage[name] = self.usage[name].plus(usage)
        self.fault_rows += [
            (name, game_id(table.label, f.number), sys.intern(f.kind), sys.intern(f.detail))
            for name, f in played.faults
        ]

    def _add_evidence(self, bots: Indices, played: Tally, evidence: Tally, unlike: int) -> None:
        """Of the evidence, `unlike` games differ in more than who sat where."""
        table, mirrors = played.table, evidence.games / unlike
        self.games_by_size[table.sides] += evidence.games
        self.seat_wins[table.sides] = self.seat_wins.get(table.sides, 0) + evidence.seat_wins
        share = 1 / table.sides if self._is_self_play(table) else 1
        self._scores.add(bots, played.scores, evidence.scores, mirrors, share)
        if self._rank_by == "wins":
            self._wins.add(bots, played.wins_by_deal, evidence.wins_by_deal, mirrors, share)
        first, second = (bots[side] for side in pairs_of(len(bots)))
        pairs = self._pair[first, second]

        def counts_of(tally: Tally) -> Floats:
            counts = tally.pair_counts()
            # A table lists its bots by placeholder, which need not be the order of their names.
            return np.where((first > second)[:, None, None], counts[..., ::-1], counts)

        counts = counts_of(evidence)
        self.pairs[pairs] += (counts if played is evidence else counts_of(played)).sum(axis=1)
        self.pair_evidence[pairs] += counts.sum(axis=1)
        # One game, seen from many seats, weighs no more than it does at a table for two.
        weight = pair_weight(len(bots)) * min(mirrors, 2) / mirrors
        self._blocks[pairs] += counts * weight
        self._mirrored[pairs] += counts.sum(axis=1) * weight * (min(mirrors, 2) - 1)
        if evidence.places:
            self._finishes.append((table.label, bots, np.concatenate(evidence.places)))

    def _add_duel(self, played: Tally, evidence: Tally) -> None:
        lead, error = played.mean_score(0) - played.mean_score(1), math.inf
        if (sums := evidence.scores).deals > 1:
            signs = np.array([1, -1]) / np.maximum(sums.seats, 1)
            variance = max(signs @ sums.covariance_of_totals() @ signs, 0)
            # A few games that all went one way show no variance, so allow for one that does not.
            error = math.sqrt(variance + (2 * lead / evidence.games) ** 2)
            error *= float(student_95(np.array(sums.deals - 1.0))) / Z95
        first, second = played.table.names
        self.duels[first, second], self.duels[second, first] = (lead, error), (-lead, error)

    def ratings(self) -> Ratings:
        evidence = Evidence(len(self.names), self.first, self.second, self._blocks, self._mirrored)
        return rate(self._method, evidence, self._finishes)

    def mean_scores(self, ratings: Ratings) -> Means:
        """A bot that has only what rivals' forfeits paid has that mean, and the widest error."""
        means = self._scores.means(ratings)
        paid = np.isnan(means.values)
        lowest, highest = self._extremes
        return Means(
            np.where(paid, self._all_scores / self._seats, means.values),
            np.nan_to_num(means.covariance) + np.diag(np.where(paid, (highest - lowest) ** 2, 0)),
            np.where(paid, lowest, means.low),
            np.where(paid, highest, means.high),
        )

    def covariance_of_wins(self, ratings: Ratings) -> Floats:
        return self._wins.means(ratings).covariance * np.outer(self._seats, self._seats)


def _only(deals: list[int], batches: Iterable[Records]) -> Iterator[Records]:
    for records in batches:
        games = records.rotations
        first, last = records.start // games, (records.stop - 1) // games
        if first > deals[-1]:
            return
        for deal in deals[bisect_left(deals, first) : bisect_right(deals, last)]:
            yield records.between(deal * games, (deal + 1) * games)


def _table_row(played: Tally, bot: int, evidence: int, different: int | None) -> tuple[Any, ...]:
    """`evidence` is the number of games that are no repeats."""
    table, games, wins = played.table, played.games, int(played.wins[bot])
    mean = deviation = math.nan
    if wins:
        mean = played.rounds[bot] / wins
    if wins > 1:
        deviation = math.sqrt(max(played.squared_rounds[bot] - wins * mean**2, 0) / (wins - 1))
    return (
        *(table.label, table.names[bot], table.copies[bot], played.seats),
        *(games, wins, wins / games),
        *wilson(wins * evidence / games, evidence),
        *(played.mean_score(bot), mean, deviation, different),
    )
