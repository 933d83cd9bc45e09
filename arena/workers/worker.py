"""Doing jobs. A worker keeps its bots loaded from one job to the next."""

import logging
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from arena import compiled
from arena.games.library import use_copy
from arena.games.sides import sides_at
from arena.players.cache import PlayerCache
from arena.players.player import Player, PlayerLost
from arena.players.usage import Usage
from arena.plugins.snapshots import moved
from arena.plugins.source import Entry
from arena.referee.referee import Referee
from arena.referee.scoresheet import Scoresheet
from arena.referee.trial import trial_label
from arena.tournament.records import FAULT_RULES, Records, added_usage
from arena.tournament.tables import Batch
from arena.workers.checking import CheckSettings, require_sandbox, trial_of
from arena.workers.jobs import Check, Job, Play, Report, Screen, Setup, entries_of
from arena.workers.screening import screen

log = logging.getLogger("arena")


class Worker:
    def __init__(
        self, folder: Path, workspace: Path, workers: int = 1, one_core: bool = False
    ) -> None:
        """`folder` holds the bots' snapshots. No bot may read it, or the workspace."""
        self.folder = folder
        self.players = PlayerCache(folder, workspace, workers, one_core)
        self._moved: dict[str, Entry] = {}
        self._has_a_sandbox = False

    def do(self, setup: Setup, job: Job) -> Report:
        started, report = time.process_time(), Report()
        use_copy(setup.game.library, setup.library)
        game = setup.game.load()
        player_for = partial(self.players.get, game, setup.limits, setup.trusted)
        if setup.needs_sandbox and not self._has_a_sandbox:
            require_sandbox(game, self.players)
            self._has_a_sandbox = True
        if setup.trusted:
            self.players.home.core.leave()
        label: Callable[[int], str]
        records = None
        if isinstance(job, Screen):
            player_of = partial(player_for, self._snapshot(job.entry))
            report.screening = screen(game, player_of, job, setup.openings)
            label = trial_label(job.seats)
        elif isinstance(job, Check):
            terms = CheckSettings(game, job.seats, setup.limits, job.games_at_once, setup.openings)
            report.check = trial_of(self._snapshot(job.entry), self.players, terms)
            label = trial_label(job.seats)
        else:
            records, label = self._play(setup, job, player_for, report)
        in_use = self.players.in_use
        self.players.end_batch()
        report.dropped, self.players.dropped = self.players.dropped, set()
        usage: dict[str, Usage] = defaultdict(Usage)
        for player, before in in_use.items():
            name, seconds = player.entry.name, player.seconds - before
            usage[name] = usage[name].plus(player.take_usage())
            if text := player.transcript.take(label):
                report.output[name] = report.output.get(name, "") + text
            report.bot_seconds[name] = report.bot_seconds.get(name, 0) + seconds
            report.seconds += seconds if player.has_limits else 0
            report.notices += [f"This system lacks {lack}." for lack in player.missing_protections]
        if records:
            # In a compiled batch, only the few games that Python played again were timed.
            if report.mode != "compiled":
                measured = [usage[entry.name] for entry in entries_of(job)]
                records.usage = added_usage(records.usage, measured)
            report.packed = records.pack()
        report.seconds += time.process_time() - started
        return report

    def close(self) -> None:
        self.players.close()

    def _snapshot(self, entry: Entry) -> Entry:
        if len(self._moved) > 10_000:
            self._moved.clear()
        if (found := self._moved.get(entry.fingerprint)) is None:
            found = self._moved[entry.fingerprint] = moved(entry, self.folder)
        return found

    def _play(
        self, setup: Setup, job: Play, player_for: Callable[..., Player], report: Report
    ) -> tuple[Records, Callable[[int], str]]:
        table = job.batch.table
        table = replace(table, bots=tuple(map(self._snapshot, table.bots)))
        batch = Batch(table, job.batch.start, job.batch.stop)
        game, sides = setup.game.load(), sides_at(table.sides, setup.teams)
        renewed = [e for e in table.bots if setup.new_processes and _may_remember(e, job)]
        for entry in renewed:
            self.players.stop_processes_of(entry)
        referee = Referee(
            game,
            sides,
            batch,
            setup.seed,
            player_for,
            job.findings,
            stop_early=setup.stop_early,
            openings=setup.openings,
        )
        records, numbers = job.correction.stored.unpack() if job.correction else None, job.numbers
        report.mode = "trusted" if setup.trusted else "isolated"
        may_compile = setup.trusted and not job.correction
        if may_compile and (result := _compiled(setup, batch, job.keep_moves, player_for, report)):
            report.mode, (records, numbers) = "compiled", result
        sheet = Scoresheet(batch, sides, records, keep_moves=job.keep_moves)
        if numbers:
            inside = setup.trusted and not any(entry.source.is_program for entry in table.bots)
            referee.play(
                numbers, sheet.enter, sys.maxsize if inside else self.players.most_processes
            )
        records = sheet.records()
        records.divisible &= referee.divisible and not renewed
        records.fault_rules = FAULT_RULES
        log.info("played %s, %s, with %d faults", job, report.mode, len(records.faults))
        return records, referee.label


def _may_remember(entry: Entry, job: Play) -> bool:
    """A promise of `games_at_once` says nothing of what is kept from one game to the next."""
    way = job.findings.interleaving[entry.name]
    return entry.source.is_program or way.mixes_games or way.is_promised


def _compiled(
    setup: Setup, batch: Batch, keep_moves: bool, player_for: Callable[..., Player], report: Report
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
        return compiled.play_compiled(
            game, batch, bots, setup.seed, setup.stop_early, keep_moves, setup.openings
        )
    except compiled.NotCompilable as error:
        report.notices.append(f"{error}\nIts tables are played in the trusted mode instead.")
        return None
