"""Workers at a tournament's service: they screen bots and play any batches, with no store."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from arena.games.conformance import require_playable
from arena.players.cache import MAX_KEPT
from arena.plugins.snapshots import snapshot
from arena.plugins.source import Entry
from arena.tournament.model import Tournament
from arena.tournament.records import Packed
from arena.tournament.tables import Batch
from arena.workers.jobs import Job, Play, Report, Screen, Screening, Setup, WorkerPool

log = logging.getLogger("arena")
log.addHandler(logging.NullHandler())


class Session:
    """Of the tournament it takes the game, the limits and the mode. Sessions may share a pool."""

    def __init__(
        self,
        pool: WorkerPool,
        tournament: Tournament,
        seed: int,
        *,
        notify: Callable[[str], None] = lambda text: None,
        on_output: Callable[[str, str], None] = lambda bot, text: None,
    ) -> None:
        self._pool = pool
        self.game = tournament.game
        self.given_up: dict[str, str] = {}
        self.without_finish: set[str] = set()
        self.modes: Counter[str] = Counter()
        """Games played, by mode."""
        self.bot_seconds: dict[str, float] = {}
        self.seconds = 0.0
        self._notify = notify
        self._on_output = on_output
        self._told: set[str] = set()
        self._copied: set[str] = set()
        self._setup = Setup.of(tournament, seed)

    def screen(self, entries: Sequence[Entry], seats: int) -> dict[str, Screening]:
        """Load each bot and give it the trial. `play` then applies the trial's verdicts."""
        require_playable(self.game, seats)
        self._copy(entries)
        found = {}
        for job, report in self._reports([Screen(entry, seats) for entry in entries]):
            assert isinstance(job, Screen) and report.screening
            found[job.entry.name] = screening = report.screening
            if screening.given_up:
                self.given_up[job.entry.name] = screening.given_up
            if screening.without_finish:
                self.without_finish.add(job.entry.name)
        return {entry.name: found[entry.name] for entry in entries}

    def split(self, meeting: Batch) -> Iterator[Batch]:
        """Cut any range of games at a table into the batches that `play` takes."""
        return meeting.split(self.game._batch_size(meeting.table.seats))

    def play(
        self, batches: Iterable[Batch], keep_moves: bool = False
    ) -> Iterator[tuple[Batch, Packed]]:
        """Results come in any order. `Packed.unpack()` gives their `Records`."""
        ordered = self._for_reuse(list(batches))
        for job, report in self._reports(self._job(batch, keep_moves) for batch in ordered):
            assert isinstance(job, Play) and report.packed
            self.modes[report.mode] += len(job.batch)
            yield job.batch, report.packed

    def _job(self, batch: Batch, keep_moves: bool) -> Play:
        names = [entry.name for entry in batch.table.bots]
        given_up = {name: self.given_up[name] for name in names if name in self.given_up}
        return Play(batch, given_up, tuple(self.without_finish.intersection(names)), keep_moves)

    def _for_reuse(self, batches: list[Batch]) -> list[Batch]:
        """Play tables that share bots together, so that those bots stay loaded."""
        entries = {entry.name: entry for batch in batches for entry in batch.table.bots}
        self._copy(entry for batch in batches for entry in batch.table.bots)
        at_table = max((len(batch.table.bots) for batch in batches), default=1)
        processes = max((b.table.seats for b in batches), default=1) if self.game.chance else 1
        size = max(MAX_KEPT // (at_table * processes), 1)
        group = {name: index // size for index, name in enumerate(sorted(entries))}

        def order(batch: Batch) -> tuple[list[int], int]:
            # Large batches first, so that no worker is left with one when the others have finished.
            tile = sorted([group[entry.name] for entry in batch.table.bots])
            return tile, -len(batch) * batch.table.seats

        return sorted(batches, key=order)

    def _copy(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            if (key := entry.source.digest + entry.source.path) not in self._copied:
                self._copied.add(key)
                snapshot(entry, self._pool.folder)

    def _reports(self, jobs: Iterable[Job]) -> Iterator[tuple[Job, Report]]:
        for job, report in self._pool.run((self._setup, job) for job in jobs):
            self.seconds += report.seconds
            for name, seconds in report.bot_seconds.items():
                self.bot_seconds[name] = self.bot_seconds.get(name, 0) + seconds
            for name, text in report.output.items():
                self._on_output(name, text)
            for notice in report.notices:
                if notice not in self._told:
                    self._told.add(notice)
                    log.warning("%s", notice)
                    self._notify(notice)
            yield job, report
