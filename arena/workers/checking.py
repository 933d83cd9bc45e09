"""Trial games for one bot, in the same sandbox and under the same limits as a run."""

import socket
import time
from dataclasses import dataclass, field
from functools import partial, reduce
from pathlib import Path

from arena.errors import ArenaError
from arena.games.conformance import require_playable
from arena.games.interface import Game
from arena.players.cache import PlayerCache
from arena.players.player import Fault, PlayerLost
from arena.players.usage import Usage
from arena.plugins.finding import shipped
from arena.plugins.interleaving import Interleaving
from arena.plugins.limits import Limits
from arena.plugins.snapshots import snapshot
from arena.plugins.source import BotSource, Entry
from arena.referee.game_in_progress import GameInProgress
from arena.referee.trial import Trial, trial_label
from arena.tournament.openings import Openings

GAMES = 20
_ENOUGH_SECONDS = 5
"""A slow bot gets fewer games, but at least two."""
_ENOUGH_FAULTS = 3
_DOES_NOT_REPEAT = (
    "the same trial games went differently the second time, so its results may not repeat. Take "
    "random numbers from self.rng, decide nothing by a clock, and start each game with new notes"
)
_MIXES_GAMES = (
    "its moves changed when it played several games at once, so its scores will be wrong. Keep "
    "each game's notes apart, or set games_at_once to 1 in its bot.yaml or its class"
)


@dataclass(frozen=True)
class CheckSettings:
    """What a bot is checked against."""

    game: Game
    seats: int
    limits: Limits = field(default_factory=Limits)
    games_at_once: int | None = None
    openings: Openings | None = None


@dataclass
class CheckResult:
    faults: list[Fault] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    first_faulted: int = 0
    """The number of the first trial game with a fault, if there is one."""
    games: int = 0
    wins: int = 0
    load_seconds: float = 0.0
    usage: Usage = field(default_factory=Usage)
    output: str = ""
    interleaving: Interleaving | None = None
    """None if the bot could not load."""


def require_sandbox(game: Game, players: PlayerCache) -> None:
    """Load one of Arena's own bots, to see what the sandbox lacks here before a stranger's runs."""
    source = BotSource.read(shipped("bots") / "any" / "uniform.py", "uniform.py")
    entry = snapshot(Entry("(probe)", source), Path(players.home.folder))
    player = players.get(game, Limits(), False, entry)
    try:
        player.load()
        lacks = "; and ".join(player.missing_protections)
    except PlayerLost as lost:
        lacks = f"a sandbox that works ({lost})"
    finally:
        player.stop()
        players.end_batch()
    if lacks:
        raise ArenaError(
            f"{socket.gethostname()} lacks {lacks}. Strangers' bots are not served without the "
            "whole sandbox, which needs Linux 5.13 or later."
        )


def trial_of(entry: Entry, players: PlayerCache, settings: CheckSettings) -> CheckResult:
    """`entry` is a snapshot. Its processes are new, and have ended when this returns."""
    require_playable(settings.game, settings.seats)
    result = CheckResult()
    players.stop_processes_of(entry)
    player_of = partial(players.get, settings.game, settings.limits, False, entry)
    player, label = player_of(0), trial_label(settings.seats)

    def stop_the_team() -> None:
        for member in players.in_use:
            member.stop()

    def printed() -> str:
        return "".join([member.transcript.take(label) for member in players.in_use])

    try:
        player.load()
        result.warnings += [f"this system lacks {lack}" for lack in player.missing_protections]
        result.load_seconds = player.seconds
        result.interleaving = way = player.interleaving()
        new_trial = partial(Trial, settings.game, player_of, settings.seats, way, settings.openings)
        played = _first_pass(new_trial(), result)
        result.usage = reduce(Usage.plus, [member.take_usage() for member in players.in_use])
        stop_the_team()
        result.output = printed()
        if not result.faults:
            if not _repeats(new_trial(), played):
                result.warnings.append(_DOES_NOT_REPEAT)
            elif _is_interleaved(way, settings):
                stop_the_team()
                if not _repeats_interleaved(new_trial(), played):
                    result.warnings.append(_MIXES_GAMES)
    except PlayerLost as lost:
        result.faults.append(lost.fault)
        result.output = printed()
    finally:
        stop_the_team()
    return result


def _first_pass(trial: Trial, result: CheckResult) -> list[GameInProgress]:
    played, started = [], time.monotonic()
    for game in trial.games(range(GAMES)):
        assert game.outcome
        played.append(game)
        winner = game.outcome.winner
        result.wins += winner is not None and game.bots[winner] == trial.candidate
        faults = [*game.faults.values(), *(fault for _, fault in trial.finish_faults)]
        if faults and not result.faults:
            result.first_faulted = game.number
        result.faults += [fault for fault in dict.fromkeys(faults) if fault not in result.faults]
        slow = len(played) > 1 and time.monotonic() - started > _ENOUGH_SECONDS
        if slow or len(result.faults) >= _ENOUGH_FAULTS or any(fault.fatal for fault in faults):
            break
    result.games = len(played)
    return played


def _repeats(trial: Trial, played: list[GameInProgress]) -> bool:
    """The same games in a new process and in reverse, which shows what a bot carries over."""
    again = trial.games(range(len(played) - 1, -1, -1))
    return all(game.moves == played[game.number].moves for game in again)


def _is_interleaved(way: Interleaving, settings: CheckSettings) -> bool:
    """Apart from a bot that draws on global generators, whose moves then differ harmlessly."""
    return not (way.alone or way.draws or settings.games_at_once == 1)


def _repeats_interleaved(trial: Trial, played: list[GameInProgress]) -> bool:
    """Chiefly for programs and for bots that promise `games_at_once`, which are taken on trust."""
    again: dict[int, GameInProgress] = {}
    trial.play(range(len(played)), lambda game: again.update({game.number: game}))
    return all(again[game.number].moves == game.moves for game in played)
