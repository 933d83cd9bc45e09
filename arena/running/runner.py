"""A whole run: screen the bots, play what the store lacks, and write the results."""

from __future__ import annotations

import logging
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from arena.errors import ArenaError
from arena.games.catalog import spec_of
from arena.running.folder import BotLogs, locked, logging_to
from arena.running.result_files import write_result_files
from arena.running.session import Session
from arena.running.stored_games import StoredGames
from arena.store.database import Store, StoredTable
from arena.store.description import BotNote, Description
from arena.store.location import RESULTS
from arena.tournament.formats import catalog as formats
from arena.tournament.formats.matches import Match
from arena.tournament.formats.scores import Score, score_of
from arena.tournament.model import Tournament
from arena.tournament.tables import Batch
from arena.version import __version__

if TYPE_CHECKING:
    from arena.results.standings import Results

log = logging.getLogger("arena")


class Watcher:
    """Hears how a run goes. This one ignores it all."""

    def notice(self, text: str) -> None:
        """Something that the user should know."""

    def planned(self, games: int) -> None:
        """So many more games are to be played."""

    def played(self, games: int) -> None:
        """So many more are stored."""


@dataclass(frozen=True)
class Run:
    results: Results
    description: Description
    folder: Path
    modes: dict[str, int]
    """The games played this time, by mode."""
    reused: int
    time_shares: dict[str, float]
    """For each bot, its share of the CPU time that playing took."""
    seconds: float


def run_tournament(
    tournament: Tournament, watcher: Watcher, *, fresh: bool = False, cluster: str | None = None
) -> Run:
    folder = RESULTS / tournament.name
    with (
        locked(folder),
        Store(folder, write=True) as store,
        logging_to(folder / "run.log", fresh=fresh),
    ):
        log.info("arena %s runs %s", __version__, tournament.file or tournament.name)
        for notice in tournament.notices:
            log.warning("%s", notice)
            watcher.notice(notice)
        seed = store.secret_seed() if tournament.seed is None else tournament.seed
        description = _describe(tournament)
        bot_logs = BotLogs(folder)
        bot_logs.keep_only(set() if fresh else _unchanged_bots(store, description))
        with Session(
            tournament,
            seed,
            notify=watcher.notice,
            on_output=bot_logs.add,
            within=folder,
            cluster=cluster,
        ) as session:
            _screen(tournament, session, description)
            store.begin_run(fresh=fresh)
            store.describe(description)
            rounds = _Rounds(
                session, store, StoredGames(store, tournament, seed, session.benched), watcher
            )
            description.matches = rounds.play(tournament, seed, set(description.unloadable))
        description.finished = True
        store.describe(description)
        store.commit()
        results = write_result_files(store, watcher.notice)
        log.info("finished: %d games played, %d reused", session.modes.total(), rounds.reused)
    shares = {name: used / session.seconds for name, used in session.bot_seconds.items() if used}
    return Run(results, description, folder, session.modes, rounds.reused, shares, session.seconds)


def _describe(t: Tournament) -> Description:
    return Description(
        name=t.name,
        game=spec_of(t.game),
        game_name=t.game.name,
        game_version=t.game.version,
        bots=[BotNote(e.name, e.source.shown, e.source.digest, dict(e.params)) for e in t.bots],
        format=t.format,
        games=t.games,
        ratings=t.ratings,
        rank_by=t.rank_by or ("matches" if t.format == "knockout" else t.game.objective),
        trusted=t.trusted,
        stop_early=t.stop_early,
        limits=asdict(t.limits),
        seed=t.seed,
        file=t.file,
        arena_version=__version__,
    )


def _unchanged_bots(store: Store, description: Description) -> set[str]:
    with suppress(ArenaError):  # a first run
        before = store.description().bots
        return {note.name for note in description.bots if note in before}
    return set()


def _screen(tournament: Tournament, session: Session, description: Description) -> None:
    seats = formats.seat_counts(tournament)[0]
    for name, screening in session.screen(tournament.bots, seats).items():
        if screening.load_error:
            description.unloadable[name] = screening.load_error
        if problem := screening.load_error or screening.benched:
            log.warning("%s: %s", name, problem)
    description.benched = dict(sorted(session.benched.items()))
    description.without_finish = sorted(session.without_finish)


class _Rounds:
    def __init__(
        self, session: Session, store: Store, stored: StoredGames, watcher: Watcher
    ) -> None:
        self.session = session
        self.store = store
        self.stored = stored
        self.watcher = watcher
        self.reused = 0

    def play(self, tournament: Tournament, seed: int, absent: set[str]) -> list[Match]:
        rounds = formats.rounds(tournament, seed, absent)
        adaptive = tournament.format in formats.ADAPTIVE
        try:
            meetings = next(rounds)
            while True:
                self._play_round(meetings)
                meetings = rounds.send({m: self._score(m) for m in meetings if adaptive})
        except StopIteration as end:
            matches: list[Match] = end.value
            return matches

    def _play_round(self, meetings: list[Batch]) -> None:
        batches = (batch for meeting in meetings for batch in self.session.split(meeting))
        missing = [rest for batch in batches if (rest := self.stored.missing(batch))]
        self.store.commit()
        self.reused += sum(map(len, meetings)) - sum(map(len, missing))
        while missing:
            self.watcher.planned(sum(map(len, missing)))
            again = []
            for batch, packed in self.session.play(missing):
                if whole := self.stored.enter(batch, packed):
                    again.append(whole)
                self.watcher.played(len(batch))
            missing = again

    def _score(self, meeting: Batch) -> Score:
        table = meeting.table
        stored = StoredTable(table.label, tuple(entry.name for entry in table.bots), table.copies)
        return score_of(meeting, self.store.records(stored))
