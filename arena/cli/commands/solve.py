import json
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.options import GAME_HELP, AsJson, Settings, chosen_game
from arena.cli.terminal import busy, say

METHOD_HELP = (
    "expectiminimax, value_iteration, matrix, saddle_point, closed_form, lp or sequence_form "
    "(default: the one that suits the game)."
)
PLOT_HELP = "Draw the payoff lines of a game in which a seat has two strategies (.png, .svg, .pdf)."


def command(
    game: Annotated[str, typer.Argument(metavar="GAME", help=GAME_HELP)],
    settings: Settings = None,
    method: Annotated[str | None, typer.Option(metavar="M", help=METHOD_HELP)] = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help=PLOT_HELP)] = None,
    as_json: AsJson = False,
) -> None:
    """Find a game's value, and perfect play.

    The game must have two seats, and scores that always add up to the same.
    """
    from arena.solvers.describing import solution_json, solution_text
    from arena.solvers.solving import solve

    with busy("solving"):
        solution = solve(chosen_game(game, settings), method)
    if plot:
        from arena.solvers import plotting

        plotting.plot(solution, plot)
    say(json.dumps(solution_json(solution), default=str) if as_json else solution_text(solution))
