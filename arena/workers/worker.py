"""Doing jobs. A worker lasts for a run, and keeps its bots loaded from one job to the next."""

import logging
import time
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path

from arena import compiled
from arena.players.cache import PlayerCache
from arena.players.player import Fault, PlayerLost
from arena.players.process import Confinement
from arena.players.trusted import TrustedPlayer
from arena.plugins.snapshots import moved
from arena.plugins.source import Entry
from arena.referee.referee import FINISH_STRIKES, Referee
from arena.referee.scoresheet import Scoresheet
from arena.referee.trial import Trial
from arena.tournament.records import Records
from arena.tournament.tables import Batch, Table
from arena.workers.jobs import Job, Play, Report, Screen, Screening, Setup

TRIAL_GAMES = FINISH_STRIKES

log = logging.getLogger("arena")


class Worker:
    def __init__(self, setup: Setup, folder: Path, private: Sequence[str] = ()) -> None:
        """`folder` holds the bots' snapshots. No bot may read it, or the `private` folders."""
        self.setup = setup
        self.folder = folder
        self.game = setup.game.load()
        confinement = Confinement(setup.limits, str(folder), tuple(private))
        self.players = PlayerCache(self.game, confinement, setup.trusted)

    def do(self, job: Job) -> Report:
        started, report = time.process_time(), Report()
        if isinstance(job, Screen):
            label = self._screen(moved(job.entry, self.folder), job.seats, report)
        else:
            label = self._play(job, report)
        at_work = self.players.at_work
        self.players.rest()
        for player, before in at_work.items():
            name, seconds = player.entry.name, player.seconds - before
            if text := player.transcript.take(label):
                report.output[name] = report.output.get(name, "") + text
            report.bot_seconds[name] = report.bot_seconds.get(name, 0) + seconds
            report.seconds += 0 if isinstance(player, TrustedPlayer) else seconds
            report.notices += [f"This system lacks {lack}." for lack in player.missing]
        report.seconds += time.process_time() - started
        return report

    def close(self) -> None:
        self.players.close()

    def _screen(self, entry: Entry, seats: int, report: Report) -> Callable[[int], str]:
        trial = Trial(self.game, entry, seats, self.players.hire)
        player = self.players.hire(entry)
        try:
            player.load()
        except PlayerLost as lost:
            report.screening = Screening(load_error=lost.fault.detail)
            return trial.label
        timeouts: list[Fault] = []
        games = trial.games(range(0 if isinstance(player, TrustedPlayer) else TRIAL_GAMES))
        for count, playing in enumerate(games, 1):
            timeouts += islice((f for f in playing.faults.values() if f.kind == "timeout"), 1)
            if len(timeouts) < count and trial.finish_strikes.total() < count:
                break
        benched = None
        if len(timeouts) == TRIAL_GAMES:
            benched = f"forfeited after timing out in every trial game: {timeouts[0].detail}"
        without_finish = trial.finish_strikes.total() == TRIAL_GAMES
        report.screening = Screening(None, benched, without_finish, player.declared)
        return trial.label

    def _play(self, job: Play, report: Report) -> Callable[[int], str]:
        table = job.batch.table
        table = Table(tuple([moved(entry, self.folder) for entry in table.bots]), table.copies)
        batch = Batch(table, job.batch.start, job.batch.stop)
        referee = Referee(
            self.game,
            batch,
            self.setup.seed,
            self.players.hire,
            stop_early=self.setup.stop_early,
            benched=job.benched,
            without_finish=job.without_finish,
        )
        records, numbers = None, list(range(batch.start, batch.stop))
        report.mode = "trusted" if self.setup.trusted else "isolated"
        if self.setup.trusted and not job.keep_moves and (result := self._compiled(batch, report)):
            report.mode, (records, numbers) = "compiled", result
        sheet = Scoresheet(batch, records, keep_moves=job.keep_moves)
        if numbers:
            referee.play(numbers, sheet.enter)
        records = sheet.records()
        records.divisible = referee.divisible
        report.packed = records.pack()
        log.info("played %s, %s, with %d faults", job, report.mode, len(records.faults))
        return referee.label

    def _compiled(self, batch: Batch, report: Report) -> tuple[Records, list[int]] | None:
        """The batch's records, and the games left for the referee; None if it cannot compile."""
        bots = []
        for entry in batch.table.bots:
            player = self.players.hire(entry)
            if not isinstance(player, TrustedPlayer):
                return None
            try:
                player.load()
            except PlayerLost:
                return None
            bots.append(player.host.loaded)
        if not compiled.qualifies(self.game, bots):
            return None
        from arena.compiled.engine import play_compiled

        try:
            return play_compiled(self.game, batch, bots, self.setup.seed, self.setup.stop_early)
        except compiled.NotCompilable as error:
            report.notices.append(f"{error}\nIts tables are played in the trusted mode instead.")
            return None
