"""What a run says of one bot, from its own tables alone."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from arena.analysis.rivals import Rival
from arena.analysis.tally import Tally, pairs_of
from arena.store.stored_run import StoredRun, StoredTable
from arena.tournament.records import place_in
from arena.tournament.tables import game_id

MOST_LISTED = 12


class GameLine(NamedTuple):
    id: str
    rivals: list[str]
    result: str
    """`won`, `drew`, `lost` or `faulted`."""


class FaultLine(NamedTuple):
    kind: str
    detail: str
    times: int
    game: str
    """The first that had it."""


class BotResults:
    def __init__(self, run: StoredRun, bot: str) -> None:
        self._bot = bot
        self._counts: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(3))
        self._faults: dict[tuple[str, str], FaultLine] = {}
        self._games: list[tuple[int, int, GameLine]] = []
        for table in (table for table in run.tables() if bot in table.names):
            self._add(run, table)

    def _add(self, run: StoredRun, table: StoredTable) -> None:
        batches, own = list(run.records(table)), table.names.index(self._bot)
        tally = Tally(table, batches)
        for first, second, counts in zip(
            *pairs_of(len(table.names)), tally.pair_counts().sum(axis=1)
        ):
            if own in (first, second):
                rival = table.names[first + second - own]
                self._counts[rival] += counts if own == first else counts[::-1]
        faults = [fault for name, fault in tally.faults if name == self._bot]
        for fault in faults:
            new = FaultLine(fault.kind, fault.detail, 0, game_id(table.label, fault.number))
            line = self._faults.get(cause := (fault.kind, place_in(fault.detail)), new)
            self._faults[cause] = line._replace(times=line.times + 1)
        rivals, faulted = [n for n in table.names if n != self._bot], {f.number for f in faults}
        for batch_id, records in zip(run.batch_ids(table), batches):
            is_first = ((records.bots == own) & (records.places == 1)).any(axis=1)
            for row in range(len(records))[-MOST_LISTED:]:
                number = records.start + row
                result = (
                    "lost" if not is_first[row] else "drew" if records.winners[row] < 0 else "won"
                )
                game = GameLine(
                    game_id(table.label, number), rivals, "faulted" if number in faulted else result
                )
                self._games.append((batch_id, number, game))

    def rivals(self) -> list[Rival]:
        """The hardest first."""
        found = [Rival(name, *counts.tolist()) for name, counts in self._counts.items()]
        return sorted(found, key=lambda rival: (rival.share, rival.opponent))

    def faults(self) -> list[FaultLine]:
        """One for each cause, the commonest first."""
        return sorted(self._faults.values(), key=lambda line: -line.times)[:MOST_LISTED]

    def last_games(self, *results: str) -> list[GameLine]:
        """Of those with these results, or of all."""
        lines = (line for _, _, line in sorted(self._games, reverse=True))
        return [line for line in lines if not results or line.result in results][:MOST_LISTED]
