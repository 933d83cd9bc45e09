"""What `check` and `submit` share: choosing the trial's terms, and printing how it went."""

import math
from dataclasses import replace

from arena.cli.options import chosen_game, key_values
from arena.cli.terminal import say
from arena.contest.checking import CheckResult, CheckSettings
from arena.errors import ArenaError
from arena.files import CURRENT_FOLDER
from arena.games.sides import role_names
from arena.plugins.finding import BotFinder, folded
from arena.plugins.interleaving import Interleaving
from arena.plugins.source import Entry
from arena.text import counted
from arena.tournament.reading import read_tournament
from arena.tournament.roles import in_role
from arena.values import TypedValues

_OUTPUT_LINES = 15


def terms(
    file: str,
    game: str | None,
    tournament: str | None,
    settings: list[str] | None,
    role: str | None,
    params: list[str] | None = None,
) -> tuple[BotFinder, Entry, CheckSettings]:
    if tournament and (game or settings):
        raise ArenaError("--tournament names the game and its options. Leave out --game and --set.")
    entered: tuple[Entry, ...] = ()
    if tournament:
        t = read_tournament(tournament, CURRENT_FOLDER, bots_optional=True)
        chosen, entered = (
            CheckSettings(
                CURRENT_FOLDER, t.game, t.fewest_seats, t.limits, t.games_at_once, t.openings
            ),
            t.bots,
        )
    elif game:
        rules = chosen_game(game, settings)
        chosen = CheckSettings(CURRENT_FOLDER, rules, rules._usual_seats)
    else:
        raise ArenaError(f"say which game {file} plays: add --game GAME or --tournament FILE.")
    finder = BotFinder(chosen.game.name, CURRENT_FOLDER)
    entry = finder.find_handed_in(file)
    own = next((e for e in entered if folded(e.name) == folded(entry.name)), entry)
    if role := role or own.role:
        entry = in_role(entry, role, chosen.game, chosen.seats, entered)
    given = TypedValues(own.params, key_values(params, "--param"))
    return finder, replace(entry, params=given), chosen


def show_check(entry: Entry, result: CheckResult, chosen: CheckSettings) -> None:
    name = entry.name
    if lines := result.output.splitlines():
        say(f"{name} printed:")
        say("\n".join(f"  {line[:200]}" for line in lines[:_OUTPUT_LINES]))
        if len(lines) > _OUTPUT_LINES:
            say(f"  ... and {counted(len(lines) - _OUTPUT_LINES, 'more line')}")
    for fault in result.faults:
        say(f"{fault.kind}: {fault.detail}")
    for warning in result.warnings:
        say(f"warning: {warning}.")
    if result.faults:
        say(f"{name} failed the check.")
        if not entry.role and (roles := dict.fromkeys(role_names(chosen.game, chosen.seats))):
            say(
                f"It was tried in every seat. If it plays one role, add --role: {', '.join(roles)}."
            )
        return
    # A bot that never had to move has no times.
    mean, longest, game, _ = (0 if math.isnan(ms) else ms for ms in result.usage.milliseconds())
    increment = f", and {more:,} more a move" if (more := chosen.limits.increment_ms) else ""
    say(
        f"{name} passed: {counted(result.games, 'game')} of {chosen.game.name} at {chosen.seats} "
        f"seats{entry.role and f', as {entry.role},'} against random moves, {result.wins} won.\n"
        f"Time per move: {mean:.2f} ms on average, {longest:.2f} ms at most "
        f"(limit {chosen.limits.move_ms:,}). A game: {game:,.0f} "
        f"ms (limit {chosen.limits.game_ms:,}{increment}). "
        f"Load: {1000 * result.load_seconds:,.0f} ms."
    )
    if way := result.interleaving:
        say(_how_it_is_played(way, chosen.games_at_once))


def _how_it_is_played(way: Interleaving, most: int | None) -> str:
    if most == 1:
        return "It will play one game at a time: the tournament sets games_at_once: 1."
    if way.alone:
        return f"It will play one game at a time, which is slower: {way.why}.\n{way.cure}"
    return f"It will play many games at once, which is the fast way: {way.why}."
