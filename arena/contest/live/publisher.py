"""From the store to the board and the result files, as often as can be afforded."""

import logging
import time
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from arena.analysis.history import keep_standings
from arena.analysis.standings import summarise
from arena.analysis.totals import Tallied
from arena.contest.live.board import note_ratings, read_board, write_board
from arena.contest.record import Record
from arena.files import replacing
from arena.running.result_files import write_result_files
from arena.store.database import Store

_MOST_ERRORS = 5
_LONGEST_GAP_SECONDS = 30

log = logging.getLogger("arena")


class Publisher:
    def __init__(self, folder: Path, record: Record, store: Store) -> None:
        self._folder, self._record, self._store = folder, record, store
        self.board = read_board(folder)
        self._tallies: dict[tuple[int, ...], Tallied] = {}
        self._last = self._cost = 0.0

    def show(self, **changes: Any) -> None:
        if any(getattr(self.board, name) != value for name, value in changes.items()):
            self.board = replace(self.board, **changes)
            write_board(self._folder, self.board)

    def show_error(self, error: Exception) -> None:
        log.error("%s", error)
        self.show(errors=list(dict.fromkeys([str(error), *self.board.errors]))[:_MOST_ERRORS])

    def is_due(self, *, soon: bool) -> bool:
        """The workers wait while it sums the games, so that may take only a share of the time."""
        gap = (
            max(0.2, 2 * self._cost) if soon else max(1, min(15 * self._cost, _LONGEST_GAP_SECONDS))
        )
        return time.monotonic() - self._last >= max(gap, 2 * self._cost)

    def publish(self, run: int, uploads: Mapping[str, int]) -> None:
        started, before = time.monotonic(), self.board
        results = summarise(self._store.run(run), self._tallies)
        self.board = before.with_results(results, uploads)
        if results._details.description.finished:
            keep_standings(self._store, results)
        note_ratings(self._record, before, self.board)
        folder = self._store.folder
        with replacing(folder.with_name(f"{folder.name}.csv")) as draft:
            draft.write_text(self.board.csv, encoding="utf-8", newline="")
        write_board(self._folder, self.board)
        self._last = time.monotonic()
        self._cost = self._last - started

    def write_files(self) -> None:
        """The report and the other CSV files, which take too long to write for every upload."""
        write_result_files(self._store, log.warning)
