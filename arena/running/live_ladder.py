"""A ladder whose field changes while it plays. Each change begins a new run in the store.

It has no rounds to wait for: meetings are planned a few hundred at a time, and a new version's go
before all others. As on any ladder, only games between the present versions count.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from arena.plugins.source import Entry
from arena.rng import seeded
from arena.running.folder import BotLogs
from arena.running.job_feed import JobFeed
from arena.running.runner import describe, sources_of
from arena.running.session import Session
from arena.running.stored_games import StoredGames
from arena.store.database import Store
from arena.store.description import Description
from arena.store.fingerprints import settings_fingerprint
from arena.store.run_writer import RunWriter
from arena.tournament.formats.ladder import FIRST_GAMES, Ladder
from arena.tournament.formats.ladder_pairing import Pairing, Seated
from arena.tournament.model import Tournament
from arena.tournament.openings import are_random, period_of
from arena.tournament.records import Packed
from arena.tournament.repeats import DEALS_TO_BE_SURE
from arena.tournament.roles import count_every_table
from arena.tournament.tables import Batch, Meeting, Table
from arena.workers.jobs import Play, WorkerPool, entries_of

ENOUGH_GAMES = 200
"""For a version, if there is no budget. As many again would take only 30% off its error."""
_FIRST_MEETINGS = 5
_FEW_JOBS_OUT, _MOST_MEETINGS = 64, 400
_LATER = 10**9
"""The stage of all but a version's first games, whose stage is its age."""
_GROWTH = 0.15
"""As on a ladder that is run: a bot's games grow by so much before its skill is fitted again."""


def as_a_live_ladder(t: Tournament) -> Tournament:
    """A game that is played for score keeps that ranking, and is then paired at random."""
    is_a_ladder = isinstance(t.format, Ladder)
    by_score = (t.rank_by or t.game.objective) == "score" and not (is_a_ladder and not t.rank_by)
    return replace(
        t,
        format=t.format if is_a_ladder else Ladder(),
        games=t.games if is_a_ladder else t.sides,
        rank_by="score" if by_score else None,
        moves="all",
    )


class LiveLadder:
    def __init__(
        self, t: Tournament, store: Store, pool: WorkerPool, session: Session, feed: JobFeed
    ) -> None:
        """`t` is as from `as_a_live_ladder`, and its bots are ignored."""
        self._t, self._store, self._pool, self._session = replace(t, bots=()), store, pool, session
        self._feed, self._seed = feed, session.setup.seed
        self._budget = t.format.budget if isinstance(t.format, Ladder) else 0
        self._first_games = max(FIRST_GAMES, min(_FIRST_MEETINGS * t.games, ENOUGH_GAMES))
        self._planned: dict[str, tuple[Table, int]] = {}
        """By label: each table of the present versions, and its games so far or to come."""
        self._games: Counter[str] = Counter()
        """The same by bot."""
        self._ages: dict[str, int] = {}
        self._has_more = False
        self.present: list[Entry] = []
        """The bots that could load, by name."""
        self._writer: RunWriter | None = None
        self.about: Description | None = None

    def change_field(self, bots: Sequence[Entry], unloadable: dict[str, str]) -> None:
        """`bots` are screened, and have their snapshots. The newest come last."""
        before = {entry.name: entry for entry in self._t.bots}
        self._t = t = replace(self._t, bots=tuple(sorted(bots, key=lambda entry: entry.name)))
        self._ages = {entry.name: len(bots) - at for at, entry in enumerate(bots)}
        new = {entry.name for entry in bots if before.get(entry.name) != entry}
        changed = new | (before.keys() - self._ages.keys())
        is_first = self._writer is None
        self._begin_run(unloadable, changed)
        self.present = self._schedule.present
        self._roles = [role.without(unloadable) for role in self._schedule.roles]
        if is_first:
            self._pairing = Pairing(self.present, self._roles, period_of(t.openings))
        self._pairing.change_field(self.present, self._roles, changed)
        names = [""] if len(new) > 10 else new
        earlier = (m for name in names for m in self._stored.planned(self.present, name))
        earlier = (m for m in dict.fromkeys(earlier) if m.table.label not in self._planned)
        self._schedule.go_on_after(meetings := [m for m in earlier if m.table.sides == t.sides])
        self._put_out(meetings)
        held = sum(len(role.bots[0].sides) or t.sides for role in self._roles if role.bots)
        self._has_more = held == t.sides and count_every_table(self._roles) > 0

    def _begin_run(self, unloadable: dict[str, str], changed: set[str]) -> None:
        t = self._t
        self.about = about = describe(t, fresh=False)
        about.unloadable = unloadable
        about.without_finish = sorted(self._session.without_finish & self._ages.keys())
        if self._writer is None:
            settings = settings_fingerprint(t, self._seed)
            self._writer = RunWriter(self._store, about, sources_of(t, self._pool), settings)
            self._stored = StoredGames(self._writer, t, settings, (), self._session.interleaving)
            self._schedule = t.schedule(self._seed, unloadable, self._stored)
        else:
            gone = self._forget(changed)
            added = replace(t, bots=tuple([entry for entry in t.bots if entry.name in changed]))
            self._writer.begin_next(about, sources_of(added, self._pool), self._stored.forget(gone))
            self._schedule.bots, self._schedule.absent = t.bots, unloadable
        BotLogs(self._store.folder).begin_run(self._store, about)

    def _forget(self, names: set[str]) -> set[str]:
        """Returns the labels of these bots' tables."""
        gone = {
            label
            for label, (table, _) in self._planned.items()
            if any(entry.name in names for entry in table.bots)
        }
        for table, games in map(self._planned.pop, gone):
            self._games.subtract({entry.name: games for entry in table.bots})
        self._schedule.forget(gone)
        for job in list(self._feed.out.values()):
            if isinstance(job, Play) and job.stage >= 0 and job.batch.table.label in gone:
                self._feed.close(job)
        return gone

    def plan(self) -> None:
        """Put out more jobs, if there is a need."""
        if not self._has_more:
            return
        games = [self._games[entry.name] for entry in self.present]
        is_short = min(games) < self._first_games
        if not is_short and len(self._feed.out) >= min(_FEW_JOBS_OUT, 2 * len(games)):
            return
        rng = seeded(f"live {self._seed} {self.about and self.about.run} {sum(games)}")
        choose = self._pairing.tables_at_random if self._t.rank_by else self._pairing.tables_for
        if is_short:
            tables = choose(self._turns(games, self._first_games, at_once=True), rng)
        else:
            tables = [t for t in choose(self._later_turns(games), rng) if self._tells_more(t)]
        meetings = self._schedule.meetings([self.present[bot] for bot in t] for t in tables)
        self._stored.plan(meetings)
        self._put_out(meetings)
        self._has_more = bool(meetings)

    def _turns(self, games: list[int], target: float, *, at_once: bool) -> list[int]:
        """Each bot that is short of the target, once for each meeting that it is to get now."""
        short = [bot for bot, count in enumerate(games) if count < target]
        short.sort(key=lambda bot: self._ages[self.present[bot].name])
        # The more are short, the more of each one's games come from the others' turns.
        per_turn = self._t.games * (1 + (self._t.sides - 1) * len(short) / len(games))
        wanted = {bot: math.ceil((target - games[bot]) / per_turn) for bot in short}
        if not at_once:
            steps = {bot: max(int(_GROWTH * games[bot] / self._t.games), 2) for bot in short}
            wanted = {bot: min(count, steps[bot]) for bot, count in wanted.items()}
        turns = [bot for bot in short for _ in range(wanted[bot])]
        if not at_once and len(turns) > _MOST_MEETINGS:
            turns.sort(key=games.__getitem__)
        return turns[:_MOST_MEETINGS]

    def _later_turns(self, games: list[int]) -> list[int]:
        if not self._budget:
            return self._turns(games, ENOUGH_GAMES, at_once=False)
        left = self._budget - sum(count for _, count in self._planned.values())
        target = (sum(games) + max(left, 0) * self._t.sides) / len(games) + 1
        return self._turns(games, target, at_once=False)[: max(-(-left // self._t.games), 0)]

    def _tells_more(self, seated: Seated) -> bool:
        t = self._t
        deals = DEALS_TO_BE_SURE if t.game.chance or are_random(t.openings) else 2
        return not self._pairing.has_repeated(seated, deals * t.sides * period_of(t.openings))

    def _put_out(self, meetings: Iterable[Meeting]) -> None:
        """Count what the store has of these, and feed the workers the rest."""
        stages: dict[tuple[str, int], int] = {}
        batches: list[Batch] = []
        for meeting in (meetings := list(meetings)):
            table, names = meeting.table, [entry.name for entry in meeting.table.bots]
            ages = [self._ages[name] for name in names if self._games[name] < self._first_games]
            own = [b for part in self._stored.dealt(meeting) for b in self._session.split(part)]
            stages |= {(table.label, b.stop): min(ages, default=_LATER) for b in own}
            batches += own
            so_far = self._planned.get(table.label, (table, 0))[1]
            self._planned[table.label] = table, so_far + len(meeting)
            self._games.update(dict.fromkeys(names, len(meeting)))
        missing = self._stored.missing(batches)
        for meeting in meetings:
            self._pairing.add(meeting.table, self._stored.records(meeting))
        for batch in missing.batches:
            findings, stage = self._session.findings(batch), stages[batch.table.label, batch.stop]
            self._feed.add(Play(batch, findings, True, missing.corrections.get(batch), stage))

    def enter(self, job: Play, packed: Packed) -> None:
        """For a job that the feed still wanted."""
        if whole := self._stored.enter(job.batch, packed):
            self._feed.add(replace(job, batch=whole))
        else:
            self._pairing.add(job.batch.table, [packed.unpack().by_side()])

    def is_on_first_games(self, name: str) -> bool:
        return any(
            0 <= job.stage < _LATER and any(entry.name == name for entry in entries_of(job))
            for job in self._feed.out.values()
        )

    def commit(self) -> None:
        if self._writer:
            self._writer.commit()

    def finish_run(self) -> None:
        """Its games are now fixed. More can be played only after `change_field`."""
        assert self._writer
        self._writer.finish()
        self._has_more = False
