"""Checking one bot in this process, and telling how a check went."""

import math
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path

from arena.files import folder_for_bots
from arena.games.interface import Outcome
from arena.players.cache import PlayerCache
from arena.players.debugging import BotFailed, DebuggedPlayer
from arena.plugins.interleaving import Interleaving
from arena.plugins.snapshots import snapshot
from arena.plugins.source import Entry
from arena.referee.trial import Trial
from arena.text import counted
from arena.tournament.model import Tournament
from arena.workers.checking import CheckResult, CheckSettings, trial_of

_OUTPUT_LINES = 15


def settings_of(t: Tournament) -> CheckSettings:
    return CheckSettings(t.game, t.fewest_seats, t.limits, t.games_at_once, t.openings)


@contextmanager
def staged(entry: Entry) -> Iterator[tuple[Entry, Path]]:
    """A private copy of the bot, so that what is checked is what gets submitted."""
    with folder_for_bots() as folder:
        yield snapshot(entry, folder), folder


def check_bot(entry: Entry, folder: Path, workspace: Path, settings: CheckSettings) -> CheckResult:
    """`entry` and `folder` are as `staged` gives them."""
    with closing(PlayerCache(folder, workspace)) as players:
        return trial_of(entry, players, settings)


def debug_game(entry: Entry, settings: CheckSettings, number: int) -> tuple[Outcome, int]:
    """One trial game, in this process. Returns its outcome and the bot's seat."""
    player_of = cache(lambda member: DebuggedPlayer(entry, settings.game, settings.limits))
    way = player_of(0).interleaving()
    trial = Trial(settings.game, player_of, settings.seats, way, settings.openings)
    (game,) = trial.games(range(number, number + 1))
    for fault in game.faults.values():
        print(fault.detail, file=sys.stderr)
        raise BotFailed
    assert game.outcome
    return game.outcome, game.bots.index(trial.candidate)


def check_lines(entry: Entry, result: CheckResult, chosen: CheckSettings) -> Iterator[str]:
    name = entry.name
    if lines := result.output.splitlines():
        yield f"{name} printed:"
        yield from (f"  {line[:200]}" for line in lines[:_OUTPUT_LINES])
        if len(lines) > _OUTPUT_LINES:
            yield f"  ... and {counted(len(lines) - _OUTPUT_LINES, 'more line')}"
    yield from (f"{fault.kind}: {fault.detail}" for fault in result.faults)
    yield from (f"warning: {warning}." for warning in result.warnings)
    if result.faults:
        yield f"{name} failed the check."
        return
    # A bot that never had to move has no times.
    mean, longest, game, _ = (0 if math.isnan(ms) else ms for ms in result.usage.milliseconds())
    increment = f", and {more:,} more a move" if (more := chosen.limits.increment_ms) else ""
    yield (
        f"{name} passed: {counted(result.games, 'game')} of {chosen.game.name} at {chosen.seats} "
        f"seats{entry.role and f', as {entry.role},'} against random moves, {result.wins} won."
    )
    yield (
        f"Time per move: {mean:.2f} ms on average, {longest:.2f} ms at most "
        f"(limit {chosen.limits.move_ms:,}). A game: {game:,.0f} "
        f"ms (limit {chosen.limits.game_ms:,}{increment}). "
        f"Load: {1000 * result.load_seconds:,.0f} ms."
    )
    if way := result.interleaving:
        yield _how_it_is_played(way, chosen.games_at_once)


def _how_it_is_played(way: Interleaving, most: int | None) -> str:
    if most == 1:
        return "It will play one game at a time: the tournament sets games_at_once: 1."
    if way.alone:
        return f"It will play one game at a time, which is slower: {way.why}.\n{way.cure}"
    return f"It will play many games at once, which is the fast way: {way.why}."
