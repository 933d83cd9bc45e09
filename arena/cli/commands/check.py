from typing import Annotated

import typer

from arena.cli.options import (
    OpeningsOption,
    OptionalGame,
    Params,
    RoleOption,
    Settings,
    TournamentTerms,
    chosen_game,
    chosen_openings,
)
from arena.cli.terminal import say
from arena.files import CURRENT_FOLDER


def command(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A bot's file, folder or name, or a game file.")
    ],
    game: OptionalGame = None,
    tournament: TournamentTerms = None,
    settings: Settings = None,
    params: Params = None,
    openings: OpeningsOption = None,
    role: RoleOption = None,
    debug: Annotated[
        bool,
        typer.Option(
            "--debug",
            help="Play the first trial game that fails in this process, with no sandbox or "
            "clock, so that print and "
            "breakpoint() work.",
        ),
    ] = False,
) -> None:
    """Try a bot in trial games, or test a game file.

    A bot plays against random moves, in the sandbox. Each fault is explained, and the exit code is
    1 if there was any.
    """
    from dataclasses import replace
    from pathlib import Path

    from arena.contest.listing import defines_only_a_game

    if not game and not tournament and defines_only_a_game(Path(file)):
        raise typer.Exit(_check_game(file, settings, openings))

    from arena.cli.checking import show_check, terms
    from arena.contest.checking import check_bot, debug_game, staged
    from arena.players.debugging import BotFailed

    _, entry, chosen = terms(file, game, tournament, settings, role, params)
    if openings is not None:
        chosen = replace(chosen, openings=chosen_openings(openings, chosen.game, [chosen.seats]))
    with staged(entry) as (copy, folder):
        result = check_bot(copy, folder, CURRENT_FOLDER, chosen)
    if debug:
        try:
            outcome, seat = debug_game(entry, chosen, result.first_faulted)
        except BotFailed:
            raise typer.Exit(1) from None
        say(f"{entry.name} took place {outcome.places[seat]} from seat {seat}: {outcome}")
        return
    show_check(entry, result, chosen)
    if result.faults and not entry.source.is_program:
        say("To step through it with no sandbox, give the same command with --debug.")
    raise typer.Exit(bool(result.faults))


def _check_game(file: str, settings: list[str] | None, openings: str | None) -> int:
    import os
    from pathlib import Path

    from arena.games.conformance import check_game
    from arena.games.conformance.extras import doubts_about
    from arena.plugins.links import refuse_link

    # A stranger's link could pass for a game file, and an error in that would quote its text.
    if not Path(os.path.abspath(file)).is_relative_to(Path.cwd() / "tournaments"):
        refuse_link(Path(file), file)
    game = chosen_game(file, settings)
    low, high = game.min_seats, game.max_seats
    counts = sorted({low, min(low + 1, high), min(high, max(low, 10))})
    problems = list(dict.fromkeys(p for seats in counts for p in check_game(game, seats)))
    if openings is not None and not problems:
        chosen_openings(openings, game, [game._usual_seats])
    for doubt in doubts_about(game, low):
        say(f"warning: {doubt}")
    sizes = ", ".join(map(str, counts[:-1])) + " and " * (len(counts) > 1) + str(counts[-1])
    say("\n".join(problems) or f"{game.name} passed, at {sizes} seats.")
    return int(bool(problems))
