"""The options with which `tune` and `compare` say what is played, and against whom."""

from typing import Annotated

import typer

TournamentFile = Annotated[
    str | None,
    typer.Option(
        "--tournament", metavar="FILE", help="Take the game, settings and opponents from this file."
    ),
]
Against = Annotated[
    list[str] | None,
    typer.Option(metavar="BOT", help='An opponent\'s name or path, or "all". May be repeated.'),
]
Seats = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Seats at a table (default: 2).")
]
Objective = Annotated[
    str | None,
    typer.Option(metavar="rating|score|wins", help="What counts (default: the game's objective)."),
]
Seed = Annotated[int | None, typer.Option(metavar="N", help="Decides the deals.")]
