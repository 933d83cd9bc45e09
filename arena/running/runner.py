"""A whole run: screen the bots, play what the store lacks, and write the results."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from arena.errors import ArenaError
from arena.games import library
from arena.games.catalog import spec_of
from arena.games.conformance import warning_about
from arena.plugins.likeness import same_code
from arena.plugins.snapshots import moved
from arena.plugins.source import BotSource, Entry
from arena.running.folder import BotLogs, held, logging_to
from arena.running.result_files import write_result_files
from arena.running.session import Session
from arena.running.stored_games import StoredGames
from arena.store.database import Store
from arena.store.description import BotNote, Description
from arena.store.fingerprints import settings_fingerprint
from arena.store.location import results_root
from arena.store.run_writer import RunWriter
from arena.store.sweeps import forget_sweep
from arena.text import counted
from arena.tournament.model import Tournament
from arena.tournament.records import Packed
from arena.tournament.tables import Batch
from arena.version import __version__
from arena.workers.jobs import WorkerPool
from arena.workers.pool import open_pool

if TYPE_CHECKING:
    from arena.analysis.standings import Results

log = logging.getLogger("arena")


class Watcher:
    """Hears how a run goes. This one ignores it all."""

    def notice(self, text: str) -> None:
        """Something that the user should know."""

    def status(self, text: str) -> None:
        """How it is going. The next one makes this one of no interest."""

    def next_part(self, name: str) -> None:
        """The counts start again, for another point of a sweep."""

    def planned(self, games: int) -> None:
        """So many more games are to be played."""

    def expected(self, games: int) -> None:
        """So many more will be planned after the next lot."""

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
    folder = results_root(tournament.workspace) / tournament.name
    with played_into(folder, tournament, watcher, fresh=fresh, cluster=cluster) as played:
        store, description, session, reused = played
        forget_sweep(folder)
        results = write_result_files(store, watcher.notice)
        for notice in results._details.notices:
            log.warning("%s", notice)
    shares = {name: used / session.seconds for name, used in session.bot_seconds.items() if used}
    return Run(results, description, folder, session.modes, reused, shares, session.seconds)


@contextmanager
def played_into(
    folder: Path,
    tournament: Tournament,
    watcher: Watcher,
    *,
    fresh: bool = False,
    cluster: str | None = None,
) -> Iterator[tuple[Store, Description, Session, int]]:
    """A finished run, while its store is still held. The number is of the games that it reused."""
    with held(folder) as store, logging_to(folder / "run.log"):
        log.info("arena %s runs %s", __version__, tournament.file or tournament.name)
        for notice in tournament.notices:
            _tell(watcher, notice)
        description = describe(tournament, fresh)
        with open_pool(
            tournament.workspace, tournament.workers, cluster=cluster, within=folder
        ) as pool:
            session, reused = play_run(tournament, description, store, pool, watcher)
        yield store, description, session, reused
        log.info("finished: %d games played, %d reused", session.modes.total(), reused)


def play_run(
    tournament: Tournament, about: Description, store: Store, pool: WorkerPool, watcher: Watcher
) -> tuple[Session, int]:
    """Returns the session, and how many of the run's games were stored already."""
    seed = store.seed_of(about)
    # Whose log this goes to is known only when the bots have their versions.
    printed: list[tuple[str, str]] = []
    session = Session(pool, tournament, seed, notify=watcher.notice)
    session.on_output = lambda bot, text: printed.append((bot, text))
    tournament = _screen(tournament, session, about)
    if warning := warning_about(tournament.game, tournament.fewest_seats):
        _tell(watcher, warning)
    settings = settings_fingerprint(tournament, seed)
    about.same_code = same_code(moved(entry, pool.folder) for entry in tournament.bots)
    sources = sources_of(tournament, pool)
    with RunWriter(store, about, sources, settings) as writer:
        log.info("this is run %d", about.run)
        bot_logs = BotLogs(store.folder)
        bot_logs.begin_run(store, about)
        session.on_output = bot_logs.add
        for bot, text in printed:
            bot_logs.add(bot, text)
        stored = StoredGames(writer, tournament, settings, session.given_up, session.interleaving)
        schedule = tournament.schedule(seed, about.unloadable, stored)
        play = partial(session.play, keep_moves=about.moves == "all", on_wait=writer.commit)
        reused = 0
        for meetings in tournament.format.rounds(schedule):
            parts = (part for meeting in meetings for part in stored.dealt(meeting))
            batches = [batch for part in parts for batch in session.split(part)]
            watcher.expected(schedule.games_to_come)
            reused += _play_round(batches, play, stored, watcher)
        about.matches = schedule.matches
        writer.finish()
    return session, reused


def sources_of(tournament: Tournament, pool: WorkerPool) -> list[BotSource]:
    """The snapshots of its bots and of its library, for the store."""
    sources = [moved(entry, pool.folder).source for entry in tournament.bots]
    if copy := library.copy_of(tournament.game._library_digest):
        sources.append(BotSource.read(copy, library.NAME))
    return sources


def describe(t: Tournament, fresh: bool) -> Description:
    return Description(
        name=t.name,
        game=spec_of(t.game),
        game_name=t.game.name,
        game_version=t.game.version,
        bots=_notes(t.bots),
        format=t.format.name,
        games=t.games,
        ratings=t.ratings,
        rank_by=t.rank_by or t.format.ranked_by or t.game.objective,
        trusted=t.trusted,
        stop_early=t.stop_early,
        limits=asdict(t.limits),
        seed=t.seed,
        file=t.file,
        games_at_once=t.games_at_once,
        seats=t.seats,
        moves=t.kept_moves,
        format_settings=t.format.settings(),
        openings=t.openings,
        game_has_chance=t.game.chance,
        teams=[sides.of_seat for sides in t.teams],
        baselines=[entry.name for entry in t.baselines],
        deal_salt=t.deal_salt,
        fresh=fresh,
        arena_version=__version__,
    )


def _notes(bots: Iterable[Entry]) -> list[BotNote]:
    return [
        BotNote(
            e.name,
            e.source.shown,
            e.source.digest,
            dict(e.params),
            0,
            e.role,
            e.sides,
            e.placeholder,
        )
        for e in bots
    ]


def _screen(tournament: Tournament, session: Session, description: Description) -> Tournament:
    """Returns the tournament with the params as its bots took them."""
    found = session.screen(tournament.bots, tournament.fewest_seats)
    for name, screening in found.items():
        if screening.load_error and any(e.is_swept and e.name == name for e in tournament.bots):
            raise ArenaError(f"{tournament.name}: {name} could not load: {screening.load_error}")
        if screening.load_error:
            description.unloadable[name] = screening.load_error
        if problem := screening.load_error or session.given_up.get(name):
            log.warning("%s: %s", name, problem)
        elif screening.interleaving.alone:
            log.info("%s plays one game at a time: %s", name, screening.interleaving.why)
    bots = tuple([found[entry.name].settled(entry) for entry in tournament.bots])
    description.bots = _notes(bots)
    description.given_up = dict(sorted(session.given_up.items()))
    description.without_finish = sorted(session.without_finish)
    return replace(tournament, bots=bots)


def _play_round(
    batches: list[Batch],
    play: Callable[..., Iterator[tuple[Batch, Packed]]],
    stored: StoredGames,
    watcher: Watcher,
) -> int:
    """Returns how many of the round's games were stored already."""
    missing = stored.missing(batches)
    if missing.corrections:
        again = counted(sum(map(missing.games_in, missing.corrections)), "stored game")
        _tell(watcher, f"Playing {again} again, which an earlier Arena may have scored wrongly.")
    if missing.without_moves:
        again = counted(missing.without_moves, "stored game")
        _tell(watcher, f'Playing {again} again, since "moves: all" asks for their moves.')
    to_play = missing.batches
    reused = sum(map(len, batches)) - sum(map(missing.games_in, to_play))
    while to_play:
        watcher.planned(sum(map(missing.games_in, to_play)))
        whole_batches = []
        for batch, packed in play(to_play, corrections=missing.corrections):
            if whole := stored.enter(batch, packed):
                whole_batches.append(whole)
            watcher.played(missing.games_in(batch))
        to_play = whole_batches
    return reused


def _tell(watcher: Watcher, notice: str) -> None:
    log.warning("%s", notice)
    watcher.notice(notice)
