"""A whole run: screen the bots, play what the store lacks, and write the results."""

from __future__ import annotations

import logging
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from arena.errors import ArenaError
from arena.games.catalog import spec_of
from arena.plugins.source import Entry
from arena.running.folder import BotLogs, locked, logging_to
from arena.running.result_files import write_result_files
from arena.running.session import Session
from arena.running.stored_games import StoredGames
from arena.store.database import Store
from arena.store.description import BotNote, Description
from arena.store.location import results_root
from arena.text import counted
from arena.tournament.model import Tournament
from arena.tournament.tables import Batch
from arena.values import as_spelt, text_keys
from arena.version import __version__
from arena.workers.pool import open_pool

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
    folder = results_root(tournament.workspace) / tournament.name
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
        bot_logs.keep_only(set() if fresh else _unchanged_bots(store, tournament.bots))
        with open_pool(
            tournament.workspace, tournament.workers, cluster=cluster, within=folder
        ) as pool:
            session = Session(pool, tournament, seed, notify=watcher.notice, on_output=bot_logs.add)
            tournament = _screen(tournament, session, description)
            store.begin_run(fresh=fresh)
            store.describe(description)
            stored = StoredGames(store, tournament, seed, session.given_up, session.interleaving)
            schedule = tournament.schedule(seed, description.unloadable, stored.score)
            reused = 0
            for meetings in tournament.format.rounds(schedule):
                reused += _play_round(meetings, session, stored, watcher)
        description.matches = schedule.matches
        description.finished = True
        store.describe(description)
        store.commit()
        results = write_result_files(store, watcher.notice)
        log.info("finished: %d games played, %d reused", session.modes.total(), reused)
    shares = {name: used / session.seconds for name, used in session.bot_seconds.items() if used}
    return Run(results, description, folder, session.modes, reused, shares, session.seconds)


def _describe(t: Tournament) -> Description:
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
        arena_version=__version__,
    )


def _notes(bots: Iterable[Entry]) -> list[BotNote]:
    return [BotNote(e.name, e.source.shown, e.source.digest, dict(e.params)) for e in bots]


def _unchanged_bots(store: Store, bots: Iterable[Entry]) -> set[str]:
    try:
        before = store.description().bots
    except ArenaError:  # a first run
        return set()
    texts = {note.name: text_keys(note.params) for note in before}
    spelt = (replace(e, params=as_spelt(e.params, texts.get(e.name, ()))) for e in bots)
    return {note.name for note in _notes(spelt) if note in before}


def _screen(tournament: Tournament, session: Session, description: Description) -> Tournament:
    """Returns the tournament with the params as its bots took them."""
    found = session.screen(tournament.bots, tournament.fewest_seats)
    for name, screening in found.items():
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
    meetings: list[Batch], session: Session, stored: StoredGames, watcher: Watcher
) -> int:
    """Returns how many of the round's games were stored already."""
    missing = stored.missing(batch for meeting in meetings for batch in session.split(meeting))
    corrections = stored.take_corrections()

    def to_play(batch: Batch) -> int:
        return len(corrections[batch].numbers if batch in corrections else batch)

    if corrections:
        again = counted(sum(map(to_play, corrections)), "stored game")
        notice = f"Playing {again} again, which an earlier Arena may have scored wrongly."
        log.warning("%s", notice)
        watcher.notice(notice)
    reused = sum(map(len, meetings)) - sum(map(to_play, missing))
    while missing:
        watcher.planned(sum(map(to_play, missing)))
        whole_batches = []
        for batch, packed in session.play(missing, corrections=corrections):
            if whole := stored.enter(batch, packed):
                whole_batches.append(whole)
            watcher.played(to_play(batch))
        missing = whole_batches
    return reused
