"""Keeping the workers at the ladder and the challenges, and the ladder's field up to date."""

import time
from collections import defaultdict

from arena.contest.live import challenges
from arena.contest.live.orders import Mode, Orders
from arena.contest.live.publisher import Publisher
from arena.contest.record import Record
from arena.contest.terms import Terms
from arena.plugins.source import Entry
from arena.running.folder import BotLogs
from arena.running.job_feed import JobFeed
from arena.running.live_ladder import LiveLadder, as_a_live_ladder
from arena.running.runner import describe
from arena.running.session import Session
from arena.store.database import Store
from arena.tournament.tables import Batch
from arena.workers.jobs import Job, Play, Report, Screen, Screening, WorkerPool

_POLL_SECONDS = 0.1
_BEFORE_THE_LADDER = -1
"""The stage of screenings and challenges."""
_PATIENCE_SECONDS = 5
"""For a bot that is slow to load, before the field changes without it."""
_MOST_ERRORS_IN_A_ROW = 10
_SECONDS_BETWEEN_FINISHED_RUNS, _REST_BEFORE_FILES = 600, 20


class _ModeChanged(Exception):
    pass


class LadderPlay:
    def __init__(
        self,
        terms: Terms,
        orders: Orders,
        record: Record,
        store: Store,
        pool: WorkerPool,
        publisher: Publisher,
    ) -> None:
        self._orders, self._record, self._pool, self._publisher = orders, record, pool, publisher
        self._t = t = as_a_live_ladder(terms.tournament)
        self._session = Session(pool, t, store.seed_of(describe(t, fresh=False)))
        self._logs = BotLogs(store.folder)
        self._feed = JobFeed(self._session.setup)
        self._ladder = LiveLadder(t, store, pool, self._session, self._feed)
        self._screenings: dict[Entry, Screening] = {}
        self._screening_since = 0.0
        self._printed: dict[str, str] = defaultdict(str)
        """By bots that are not yet in the field, and so have no log."""
        self._seen: list[Entry] | None = None
        self._field: dict[str, Entry] = {}
        """As the orders have them, before their params are settled."""
        self._uploads: dict[str, int] = {}
        self._newcomers: set[str] = set()
        self._challenges: dict[Batch, int] = {}
        self._errors_in_a_row = 0
        self._is_stale = self._files_are_stale = False
        self._next_change = self._next_tick = 0.0
        self._last_finished = time.monotonic()

    def play(self) -> None:
        """Until the contest is paused or closes."""
        try:
            while True:
                self._waited()
                if not self._feed.out:
                    self._rest()
                    continue
                self._feed.start_over()
                for job, report in self._pool.run(self._feed, self._waited, self._failed):
                    self._take(job, report)
                    self._tick()
        except _ModeChanged:
            self._publish()

    def _waited(self) -> None:
        self._ladder.commit()
        self._tick(at_once=True)

    def _tick(self, at_once: bool = False) -> None:
        if at_once or time.monotonic() >= self._next_tick:
            self._orders.refresh()
            if self._orders.mode != Mode():
                raise _ModeChanged
            self._follow_the_field()
            self._take_challenges()
            self._plan()
            if self._feed.out and not self._is_stopped:
                self._publisher.show(phase="playing")
            has_news = not all(map(self._ladder.is_on_first_games, self._newcomers))
            if self._publisher.is_due(soon=has_news):
                self._publish()
            self._next_tick = time.monotonic() + _POLL_SECONDS
        else:
            self._plan()

    @property
    def _is_stopped(self) -> bool:
        return self._errors_in_a_row >= _MOST_ERRORS_IN_A_ROW

    def _plan(self) -> None:
        if not self._is_stopped:
            self._ladder.plan()

    def _follow_the_field(self) -> None:
        if self._seen is self._orders.entries or time.monotonic() < self._next_change:
            return
        started, wanted = time.monotonic(), self._orders.field
        waiting = [entry for entry in wanted if entry not in self._screenings]
        for entry in waiting:
            if entry not in self._feed.out:
                self._session.copy([entry])
                self._feed.add(Screen(entry, self._t.seats, stage=_BEFORE_THE_LADDER))
        self._screening_since = self._screening_since or started
        if waiting and started - self._screening_since < _PATIENCE_SECONDS:
            return
        self._screening_since, self._seen = 0, None if waiting else self._orders.entries
        # Until its successor is screened, a version plays on.
        chosen = (self._field.get(e.name) if e in waiting else e for e in wanted)
        field = {entry.name: entry for entry in chosen if entry}
        if field != self._field:
            self._change_field(field)
        uploads = {e.name: self._orders.uploads.get(e.name, 0) for e in wanted if e not in waiting}
        self._is_stale |= self._uploads != (uploads := self._uploads | uploads)
        self._uploads = uploads
        self._next_change = started + 10 * (time.monotonic() - started)

    def _change_field(self, field: dict[str, Entry]) -> None:
        if time.monotonic() - self._last_finished > _SECONDS_BETWEEN_FINISHED_RUNS:
            self.finish_run()
        if self._field:
            self._newcomers |= {name for name, e in field.items() if self._field.get(name) != e}
        found = {name: self._screenings[entry] for name, entry in field.items()}
        unloadable = {name: each.load_error for name, each in found.items() if each.load_error}
        for name, entry in field.items():
            self._session.apply(entry, found[name])
        self._ladder.change_field([found[n].settled(e) for n, e in field.items()], unloadable)
        self._field, self._errors_in_a_row, self._is_stale = field, 0, True
        for name in self._printed.keys() & field.keys():
            self._logs.add(name, self._printed.pop(name))
        keep = {*field.values(), *self._orders.field}
        self._screenings = {e: each for e, each in self._screenings.items() if e in keep}

    def _take_challenges(self) -> None:
        for challenge in self._orders.challenges:
            name = self._orders.names.get(challenge.entrant, "")
            is_changing = self._uploads.get(name) != self._orders.uploads.get(name)
            if challenge.number in self._challenges.values() or is_changing:
                continue
            playing = {entry.name: entry for entry in self._ladder.present}
            own, rival, batch = playing.get(name), playing.get(challenge.rival), None
            if own and rival:
                batch = challenges.game_between(
                    challenge.number, own, rival, self._ladder.present, self._t.sides
                )
            if batch:
                self._challenges[batch] = challenge.number
                findings = self._session.findings(batch)
                self._feed.add(Play(batch, findings, keep_moves=True, stage=_BEFORE_THE_LADDER))
            else:
                self._end_challenge(challenge.number, "These two bots cannot meet at present.")

    def _end_challenge(self, number: int, why: str = "") -> None:
        if why:
            challenges.call_off(self._record, number, why)
        self._orders.challenges = [c for c in self._orders.challenges if c.number != number]

    def _take(self, job: Job, report: Report) -> None:
        if not self._feed.close(job):
            return
        if isinstance(job, Screen):
            assert report.screening
            self._screenings[job.entry] = report.screening
            self._printed |= report.output
            return
        assert isinstance(job, Play) and report.packed and self._ladder.about
        for name, text in report.output.items():
            self._logs.add(name, text)
        if number := self._challenges.pop(job.batch, 0):
            run = self._ladder.about.run
            challenges.keep_game(self._record, number, run, job.batch.table, report.packed)
            self._end_challenge(number)
        else:
            self._ladder.enter(job, report.packed)
            self._errors_in_a_row, self._is_stale = 0, True

    def _failed(self, job: Job, error: Exception) -> None:
        """The game's own code has failed. The job is not tried again until a restart."""
        self._publisher.show_error(error)
        if not self._feed.close(job):
            return
        if isinstance(job, Screen):
            self._screenings[job.entry] = Screening(load_error="the game failed in its trial")
        elif isinstance(job, Play) and (number := self._challenges.pop(job.batch, 0)):
            self._end_challenge(number, "The game itself failed. Please tell the organiser.")
        else:
            self._errors_in_a_row += 1
        for other in list(self._feed.out.values()) if self._is_stopped else ():
            if other.stage != _BEFORE_THE_LADDER:
                self._feed.close(other)

    def _publish(self) -> None:
        if self._is_stale and self._ladder.about:
            self._ladder.commit()
            self._publisher.publish(self._ladder.about.run, self._uploads)
            self._newcomers = set(filter(self._ladder.is_on_first_games, self._newcomers))
            self._is_stale = False

    def finish_run(self) -> None:
        if self._ladder.about and not self._ladder.about.finished:
            self._ladder.finish_run()
            self._is_stale = self._files_are_stale = True
            self._last_finished = time.monotonic()
            self._publish()

    def _rest(self) -> None:
        if self._seen is self._orders.entries:
            if self._ladder.about and not self._ladder.about.finished:
                self.finish_run()
                self._session.forget_all_but([*self._field.values(), *self._ladder.present])
            self._publish()
            self._publisher.show(phase="stopped" if self._is_stopped else "resting")
            if (
                self._files_are_stale
                and time.monotonic() - self._last_finished > _REST_BEFORE_FILES
            ):
                self._publisher.write_files()
                self._files_are_stale = False
        time.sleep(_POLL_SECONDS)
