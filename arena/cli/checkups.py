"""What `check` and `submit` share: choosing the trial's terms, and printing how it went."""

from dataclasses import replace

from arena.cli.options import chosen_game, key_values
from arena.cli.terminal import say
from arena.errors import ArenaError
from arena.plugins.finding import Shelf, folded
from arena.plugins.source import Entry
from arena.schedule.formats import seat_counts
from arena.text import counted
from arena.tournament.reading import read_tournament
from arena.workspace.checking import Bench, Checkup

_OUTPUT_LINES = 15


def terms(
    file: str,
    game: str | None,
    tournament: str | None,
    settings: list[str] | None,
    params: list[str] | None = None,
) -> tuple[Shelf, Entry, Bench]:
    if tournament and (game or settings):
        raise ArenaError("--tournament names the game and its options. Leave out --game and --set.")
    entered: tuple[Entry, ...] = ()
    if tournament:
        t = read_tournament(tournament, bots_optional=True)
        bench, entered = Bench(t.game, seat_counts(t)[0], t.limits), t.bots
    elif game:
        rules = chosen_game(game, settings)
        bench = Bench(rules, rules._usual_seats)
    else:
        raise ArenaError(f"say which game {file} plays: add --game GAME or --tournament FILE.")
    shelf = Shelf(bench.game.name)
    entry = shelf.find_or_read(file)
    own = next((e.params for e in entered if folded(e.name) == folded(entry.name)), {})
    return shelf, replace(entry, params={**own, **key_values(params, "--param")}), bench


def show_checkup(name: str, checkup: Checkup, bench: Bench) -> None:
    if lines := checkup.output.splitlines():
        say(f"{name} printed:")
        say("\n".join(f"  {line[:200]}" for line in lines[:_OUTPUT_LINES]))
        if len(lines) > _OUTPUT_LINES:
            say(f"  ... and {counted(len(lines) - _OUTPUT_LINES, 'more line')}")
    for fault in checkup.faults:
        say(f"{fault.kind}: {fault.detail}")
    for warning in checkup.warnings:
        say(f"warning: {warning}.")
    if checkup.faults:
        say(f"{name} failed the check.")
        return
    mean = 1000 * checkup.seconds / max(checkup.moves, 1)
    say(
        f"{name} passed: {counted(checkup.games, 'game')} of {bench.game.name} at {bench.seats} "
        f"seats against random moves, {checkup.wins} won.\n"
        f"Time per move: {mean:.2f} ms on average, {1000 * checkup.longest:.2f} ms at most "
        f"(limit {bench.limits.move_ms:,}). A game: {1000 * checkup.seconds / checkup.games:,.0f} "
        f"ms (limit {bench.limits.game_ms:,}). Load: {1000 * checkup.load_seconds:,.0f} ms."
    )
