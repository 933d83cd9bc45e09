"""Doing jobs. A worker keeps its bots loaded from one job to the next."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

from arena import compiled
from arena.players.cache import PlayerCache
from arena.players.player import Fault, Player, PlayerLost
from arena.plugins.snapshots import moved
from arena.referee.referee import FINISH_LOSSES, Referee
from arena.referee.scoresheet import Scoresheet
from arena.referee.trial import Trial
from arena.tournament.records import Records
from arena.tournament.tables import Batch, Table
from arena.workers.jobs import Job, Play, Report, Screen, Screening, Setup

TRIAL_GAMES = FINISH_LOSSES

log = logging.getLogger("arena")


class Worker:
    def __init__(self, folder: Path, workspace: Path) -> None:
        """`folder` holds the bots' snapshots. No bot may read it, or the workspace."""
        self.folder = folder
        self.players = PlayerCache(folder, workspace)

    def do(self, setup: Setup, job: Job) -> Report:
        started, report = time.process_time(), Report()
        game = setup.game.load()
        player_for = partial(self.players.get, game, setup.limits, setup.trusted)
        label: Callable[[int], str]
        if isinstance(job, Screen):
            player = player_for(moved(job.entry, self.folder))
            trial = Trial(game, player, job.seats)
            report.screening, label = _screen(player, trial), trial.label
        else:
            label = self._play(setup, job, player_for, report)
        in_use = self.players.in_use
        self.players.end_batch()
        for player, before in in_use.items():
            name, seconds = player.entry.name, player.seconds - before
            if text := player.transcript.take(label):
                report.output[name] = report.output.get(name, "") + text
            report.bot_seconds[name] = report.bot_seconds.get(name, 0) + seconds
            report.seconds += seconds if player.has_limits else 0
            report.notices += [f"This system lacks {lack}." for lack in player.missing_protections]
        report.seconds += time.process_time() - started
        return report

    def close(self) -> None:
        self.players.close()

    def _play(
        self, setup: Setup, job: Play, player_for: Callable[..., Player], report: Report
    ) -> Callable[[int], str]:
        table = job.batch.table
        table = Table(tuple([moved(entry, self.folder) for entry in table.bots]), table.copies)
        batch = Batch(table, job.batch.start, job.batch.stop)
        referee = Referee(
            setup.game.load(),
            batch,
            setup.seed,
            player_for,
            stop_early=setup.stop_early,
            given_up=job.given_up,
            without_finish=job.without_finish,
        )
        records, numbers = None, list(range(batch.start, batch.stop))
        report.mode = "trusted" if setup.trusted else "isolated"
        may_compile = setup.trusted and not job.keep_moves
        if may_compile and (result := _compiled(setup, batch, player_for, report)):
            report.mode, (records, numbers) = "compiled", result
        sheet = Scoresheet(batch, records, keep_moves=job.keep_moves)
        if numbers:
            referee.play(numbers, sheet.enter)
        records = sheet.records()
        records.divisible = referee.divisible
        report.packed = records.pack()
        log.info("played %s, %s, with %d faults", job, report.mode, len(records.faults))
        return referee.label


def _screen(player: Player, trial: Trial) -> Screening:
    try:
        player.load()
    except PlayerLost as lost:
        return Screening(load_error=lost.fault.detail)
    timeouts: list[Fault] = []
    for count, game in enumerate(trial.games(range(TRIAL_GAMES if player.has_limits else 0)), 1):
        timeouts += islice((f for f in game.faults.values() if f.kind == "timeout"), 1)
        if len(timeouts) < count and trial.finish_losses.total() < count:
            break
    given_up = None
    if len(timeouts) == TRIAL_GAMES:
        given_up = f"forfeited after timing out in every trial game: {timeouts[0].detail}"
    without_finish = trial.finish_losses.total() == TRIAL_GAMES
    return Screening(None, given_up, without_finish, player.declared)


def _compiled(
    setup: Setup, batch: Batch, player_for: Callable[..., Player], report: Report
) -> tuple[Records, list[int]] | None:
    """The batch's records, and the games left for the referee; None if it cannot compile."""
    game, bots = setup.game.load(), []
    for entry in batch.table.bots:
        player = player_for(entry, 0, 0)
        with suppress(PlayerLost):  # the referee makes a fault of it
            player.load()
        if not player.loaded:
            return None
        bots.append(player.loaded)
    if not compiled.qualifies(game, bots):
        return None
    try:
        return compiled.play_compiled(game, batch, bots, setup.seed, setup.stop_early)
    except compiled.NotCompilable as error:
        report.notices.append(f"{error}\nIts tables are played in the trusted mode instead.")
        return None
