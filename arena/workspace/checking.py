"""Trial games for one bot, in the same sandbox and under the same limits as a run."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from arena.games.conformance import require_playable
from arena.games.interface import Game, Outcome
from arena.isolation.process import Confinement
from arena.isolation.roster import isolate
from arena.plugins.debugging import DebuggedBot
from arena.plugins.snapshots import snapshot
from arena.plugins.source import Entry
from arena.referee.players import Fault, PlayerLost
from arena.referee.playing import Playing
from arena.referee.trial import SEED, Trial, trial_table
from arena.schedule.deals import Deals, owners
from arena.store.files import folder_for_bots
from arena.tournament.model import Limits

GAMES = 20
_ENOUGH_SECONDS = 5
"""A slow bot gets fewer games, but at least two."""
_ENOUGH_FAULTS = 3


@dataclass(frozen=True)
class Bench:
    """What a bot is checked against."""

    game: Game
    seats: int
    limits: Limits = field(default_factory=Limits)


@dataclass
class Checkup:
    faults: list[Fault] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    first_faulted: int = 0
    """The number of the first trial game with a fault, if there is one."""
    games: int = 0
    wins: int = 0
    moves: int = 0
    load_seconds: float = 0.0
    seconds: float = 0.0
    longest: float = 0.0
    """The slowest move, in seconds."""
    output: str = ""


@contextmanager
def staged(entry: Entry) -> Iterator[tuple[Entry, Path]]:
    """A private copy of the bot, so that what is checked is what gets submitted."""
    with folder_for_bots() as folder:
        yield snapshot(entry, folder), folder


def check_bot(entry: Entry, folder: Path, bench: Bench) -> Checkup:
    """`entry` and `folder` are as `staged` gives them."""
    require_playable(bench.game, bench.seats)
    checkup = Checkup()
    player = isolate(entry, bench.game, Confinement(bench.limits, str(folder), (str(Path.cwd()),)))
    trial = Trial(bench.game, entry, bench.seats, lambda *_: player)
    try:
        meter = player.load().meter
        checkup.warnings += [f"this system lacks {lack}" for lack in player.missing]
        checkup.load_seconds = player.seconds
        played = _first_pass(trial, checkup)
        checkup.seconds = player.seconds - checkup.load_seconds
        checkup.moves, checkup.longest = player.moves, meter.longest
        player.stop()
        checkup.output = player.transcript.take(trial.label)
        if not checkup.faults:
            again = Trial(bench.game, entry, bench.seats, lambda *_: player)
            _second_pass(again, played, checkup)
    except PlayerLost as lost:
        checkup.faults.append(lost.fault)
        checkup.output = player.transcript.take(trial.label)
    finally:
        player.stop()
    return checkup


def _first_pass(trial: Trial, checkup: Checkup) -> list[Playing]:
    played, started = [], time.monotonic()
    for playing in trial.games(range(GAMES)):
        assert playing.outcome
        played.append(playing)
        winner = playing.outcome.winner
        checkup.wins += winner is not None and playing.bots[winner] == trial.candidate
        faults = [*playing.faults.values(), *(fault for _, fault in trial.finish_faults)]
        if faults and not checkup.faults:
            checkup.first_faulted = playing.number
        checkup.faults += [fault for fault in faults if fault not in checkup.faults]
        slow = len(played) > 1 and time.monotonic() - started > _ENOUGH_SECONDS
        if slow or len(checkup.faults) >= _ENOUGH_FAULTS or any(fault.fatal for fault in faults):
            break
    checkup.games = len(played)
    return played


def _second_pass(trial: Trial, played: list[Playing], checkup: Checkup) -> None:
    """The same games in a new process and in reverse, which shows what a bot carries over."""
    again = trial.games(range(len(played) - 1, -1, -1))
    if any(playing.moves != played[playing.number].moves for playing in again):
        checkup.warnings.append(
            "the same trial games went differently the second time, so its results may not repeat. "
            "Draw only on self.rng, never on the random module or a clock, and keep nothing "
            "between games"
        )


def debug_game(entry: Entry, bench: Bench, number: int) -> tuple[Outcome, int]:
    """One trial game, in this process. Returns its outcome and the bot's seat."""
    table = trial_table(entry, bench.seats)
    deals, owner = Deals(SEED, table), owners(table)
    playing = Playing(
        bench.game, deals, number, [owner[copy] for copy in deals.seating(number)], False
    )
    own = next(s for s, bot in enumerate(playing.bots) if table.bots[bot].placeholder)
    bot, state = DebuggedBot(entry, bench.game, deals.seat_rng(number, own)), playing.state
    while movers := playing.advance():
        actions = [bot.act(state.view(s)) if s == own else playing.random_action(s) for s in movers]
        state.apply(*actions)
        playing.moves += actions
    assert playing.outcome
    bot.finish(playing.outcome)
    return playing.outcome, own
