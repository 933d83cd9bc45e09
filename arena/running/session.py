"""Workers at a tournament's service: they screen bots and play any batches, with no store."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType

from arena.games.conformance import require_playable
from arena.games.sides import sides_of
from arena.plugins.interleaving import Interleaving
from arena.plugins.snapshots import snapshot
from arena.plugins.source import Entry
from arena.referee.referee import Findings
from arena.running.giving_up import always_times_out
from arena.running.ordering import in_stages
from arena.text import clip
from arena.tournament.model import Tournament
from arena.tournament.records import Packed, Records
from arena.tournament.tables import Batch
from arena.workers.jobs import Correction, Job, Play, Report, Screen, Screening, Setup, WorkerPool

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
    ) -> None:
        self._pool = pool
        self.game = tournament.game
        self._secret_deals = tournament.has_secret_deals
        self.given_up: dict[str, str] = {}
        self.without_finish: set[str] = set()
        self._interleaving: dict[str, Interleaving] = {}
        """By the bot's fingerprint, and for params that were not screened, by its digest."""
        self._games_at_once = tournament.games_at_once
        self.modes: Counter[str] = Counter()
        """Games played, by mode."""
        self.bot_seconds: dict[str, float] = {}
        self.seconds = 0.0
        self._notify = notify
        self.on_output: Callable[[str, str], None] = lambda bot, text: None
        """Hears what a bot has printed."""
        self._told: set[str] = set()
        self._copied: set[tuple[str, str]] = set()
        self.setup = Setup.of(tournament, seed)

    def screen(
        self, entries: Sequence[Entry], seats: int, with_trial: bool = True
    ) -> dict[str, Screening]:
        """Load each bot, judge it and give it the trial. `play` then applies what was found."""
        require_playable(self.game, seats)
        self.copy(entries)
        found = {}
        for job, report in self._reports([Screen(entry, seats, with_trial) for entry in entries]):
            assert isinstance(job, Screen) and report.screening
            found[job.entry.name] = report.screening
        for entry in entries:
            self.apply(entry, found[entry.name])
        if self.setup.trusted:
            self._warn_of_shared_files(
                [n for n in sorted(found) if found[n].interleaving.uses_files]
            )
        for entry in entries:
            # For a file it is `arena check` that says so.
            if entry.source.is_a_class and (way := found[entry.name].interleaving).keeps_notes:
                self._tell(
                    f"In {entry.source.shown}, {way.why}. Unless each game resets that, it carries "
                    f"over from one game to the next, and the results do not repeat. {way.cure}"
                )
        sound = [e for e in entries if not (found[e.name].load_error or found[e.name].timeout)]
        # Candidates that meet a common field have no say in each other's results.
        has_a_field = not all(entry.placeholder for entry in entries)
        rivals = [entry for entry in sound if not (has_a_field and entry.placeholder)]
        sides = sides_of(self.game, seats).count
        for entry in entries:
            timeout = found[entry.name].timeout
            if timeout and always_times_out(entry, rivals, sides, self._play_unseen):
                self.given_up[entry.name] = (
                    f"after timing out in every trial and test game: {timeout}"
                )
        return {entry.name: found[entry.name] for entry in entries}

    def _warn_of_shared_files(self, names: list[str]) -> None:
        if names:
            self._tell(
                "Trusted bots share the current folder and Python's settings, and these use them "
                f"during a game: {clip(', '.join(names), 200)}. If one keeps notes there, its "
                "results are wrong: run it in the sandbox."
            )

    def apply(self, entry: Entry, screening: Screening) -> None:
        self.assume(entry, screening.interleaving)
        self.assume(screening.settled(entry), screening.interleaving)
        self.without_finish.discard(entry.name)
        if screening.without_finish:
            self.without_finish.add(entry.name)

    def assume(self, entry: Entry, way: Interleaving) -> None:
        self._interleaving[entry.fingerprint] = self._interleaving[entry.source.digest] = way

    def interleaving(self, entry: Entry) -> Interleaving:
        """How a bot that has been screened is played."""
        way = self._interleaving.get(entry.fingerprint) or self._interleaving[entry.source.digest]
        most = self._games_at_once
        return replace(way, games_at_once=most) if most and most < way.games_at_once else way

    def split(self, meeting: Batch) -> Iterator[Batch]:
        """Cut any range of games at a table into the batches that `play` takes."""
        return meeting.split(self.game._batch_size(meeting.table.sides))

    def play(
        self,
        batches: Iterable[Batch],
        keep_moves: bool = False,
        corrections: Mapping[Batch, Correction] = MappingProxyType({}),
        on_wait: Callable[[], None] = lambda: None,
    ) -> Iterator[tuple[Batch, Packed]]:
        """Results come in any order. `Packed.unpack()` gives their `Records`."""
        batches = list(batches)
        self.copy(entry for batch in batches for entry in batch.table.bots)
        jobs = (
            Play(batch, self.findings(batch), keep_moves, corrections.get(batch), stage)
            for stage, batch in in_stages(batches, self._secret_deals)
        )
        for job, report in self._reports(jobs, on_wait):
            assert isinstance(job, Play) and report.packed
            self.modes[report.mode] += len(job.numbers)
            yield job.batch, report.packed

    def _play_unseen(self, batches: list[Batch]) -> Iterator[tuple[Batch, Records]]:
        """Games that count for nothing, and leave nothing in the logs."""
        jobs = [(self.setup, Play(batch, self.findings(batch))) for batch in batches]
        for job, report in self._pool.run(jobs):
            assert isinstance(job, Play) and report.packed
            yield job.batch, report.packed.unpack()

    def findings(self, batch: Batch) -> Findings:
        bots = batch.table.bots
        return Findings(
            {entry.name: self.interleaving(entry) for entry in bots},
            {
                entry.name: self.given_up[entry.name]
                for entry in bots
                if entry.name in self.given_up
            },
            [entry.name for entry in bots if entry.name in self.without_finish],
        )

    def forget_all_but(self, entries: Iterable[Entry]) -> None:
        """Their snapshots stay, since a worker may still have a process that reads one."""
        kept = {text for e in entries for text in (e.fingerprint, e.source.digest)}
        self._interleaving = {key: way for key, way in self._interleaving.items() if key in kept}
        self._copied = {(digest, path) for digest, path in self._copied if digest in kept}

    def copy(self, entries: Iterable[Entry]) -> None:
        """Give the workers their snapshots."""
        for entry in entries:
            if (key := (entry.source.digest, entry.source.path)) not in self._copied:
                self._copied.add(key)
                snapshot(entry, self._pool.folder)

    def _reports(
        self, jobs: Iterable[Job], on_wait: Callable[[], None] = lambda: None
    ) -> Iterator[tuple[Job, Report]]:
        for job, report in self._pool.run(((self.setup, job) for job in jobs), on_wait):
            self.seconds += report.seconds
            for name, seconds in report.bot_seconds.items():
                self.bot_seconds[name] = self.bot_seconds.get(name, 0) + seconds
            for name, text in report.output.items():
                self.on_output(name, text)
            for notice in report.notices:
                self._tell(notice)
            yield job, report

    def _tell(self, notice: str) -> None:
        if notice not in self._told:
            self._told.add(notice)
            log.warning("%s", notice)
            self._notify(notice)
