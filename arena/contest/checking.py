"""Trial games for one bot, in the same sandbox and under the same limits as a run."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from arena.files import folder_for_bots
from arena.games.conformance import require_playable
from arena.games.interface import Game, Outcome
from arena.players.cache import isolate
from arena.players.debugging import DebuggedBot
from arena.players.player import Fault, PlayerLost
from arena.players.process import Confinement
from arena.plugins.limits import Limits
from arena.plugins.snapshots import snapshot
from arena.plugins.source import Entry
from arena.referee.game_in_progress import GameInProgress
from arena.referee.trial import SEED, Trial, trial_table
from arena.tournament.deals import Deals, owners

GAMES = 20
_ENOUGH_SECONDS = 5
"""A slow bot gets fewer games, but at least two."""
_ENOUGH_FAULTS = 3


@dataclass(frozen=True)
class CheckSettings:
    """What a bot is checked against."""

    game: Game
    seats: int
    limits: Limits = field(default_factory=Limits)


@dataclass
class CheckResult:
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


def check_bot(entry: Entry, folder: Path, settings: CheckSettings) -> CheckResult:
    """`entry` and `folder` are as `staged` gives them."""
    require_playable(settings.game, settings.seats)
    result = CheckResult()
    player = isolate(
        entry, settings.game, Confinement(settings.limits, str(folder), (str(Path.cwd()),))
    )
    trial = Trial(settings.game, entry, settings.seats, lambda *_: player)
    try:
        meter = player.load().meter
        result.warnings += [f"this system lacks {lack}" for lack in player.missing]
        result.load_seconds = player.seconds
        played = _first_pass(trial, result)
        result.seconds = player.seconds - result.load_seconds
        result.moves, result.longest = player.moves, meter.longest
        player.stop()
        result.output = player.transcript.take(trial.label)
        if not result.faults:
            again = Trial(settings.game, entry, settings.seats, lambda *_: player)
            _second_pass(again, played, result)
    except PlayerLost as lost:
        result.faults.append(lost.fault)
        result.output = player.transcript.take(trial.label)
    finally:
        player.stop()
    return result


def _first_pass(trial: Trial, result: CheckResult) -> list[GameInProgress]:
    played, started = [], time.monotonic()
    for playing in trial.games(range(GAMES)):
        assert playing.outcome
        played.append(playing)
        winner = playing.outcome.winner
        result.wins += winner is not None and playing.bots[winner] == trial.candidate
        faults = [*playing.faults.values(), *(fault for _, fault in trial.finish_faults)]
        if faults and not result.faults:
            result.first_faulted = playing.number
        result.faults += [fault for fault in faults if fault not in result.faults]
        slow = len(played) > 1 and time.monotonic() - started > _ENOUGH_SECONDS
        if slow or len(result.faults) >= _ENOUGH_FAULTS or any(fault.fatal for fault in faults):
            break
    result.games = len(played)
    return played


def _second_pass(trial: Trial, played: list[GameInProgress], result: CheckResult) -> None:
    """The same games in a new process and in reverse, which shows what a bot carries over."""
    again = trial.games(range(len(played) - 1, -1, -1))
    if any(playing.moves != played[playing.number].moves for playing in again):
        result.warnings.append(
            "the same trial games went differently the second time, so its results may not repeat. "
            "Draw only on self.rng, never on the random module or a clock, and keep nothing "
            "between games"
        )


def debug_game(entry: Entry, settings: CheckSettings, number: int) -> tuple[Outcome, int]:
    """One trial game, in this process. Returns its outcome and the bot's seat."""
    table = trial_table(entry, settings.seats)
    deals, owner = Deals(SEED, table), owners(table)
    playing = GameInProgress(
        settings.game, deals, number, [owner[copy] for copy in deals.seating(number)], False
    )
    own = next(s for s, bot in enumerate(playing.bots) if table.bots[bot].placeholder)
    bot, state = DebuggedBot(entry, settings.game, deals.seat_rng(number, own)), playing.state
    while movers := playing.advance():
        actions = [bot.act(state.view(s)) if s == own else playing.random_action(s) for s in movers]
        state.apply(*actions)
        playing.moves += actions
    assert playing.outcome
    bot.finish(playing.outcome)
    return playing.outcome, own
