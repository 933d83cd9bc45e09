from enum import StrEnum
from typing import Annotated

import typer

from arena.cli.terminal import say
from arena.files import CURRENT_FOLDER
from arena.text import printable


class Kind(StrEnum):
    GAMES = "games"
    BOTS = "bots"


def command(
    kind: Annotated[Kind, typer.Argument(metavar="games|bots", help="What to list.")],
) -> None:
    """List the games or the bots. No bot's code is run."""
    from arena.contest import listing

    if kind is Kind.GAMES:
        rows = [("game", "seats", "options"), *listing.games(CURRENT_FOLDER)]
    else:
        rows = [("game", "bot", "idea"), *listing.bots(CURRENT_FOLDER)]
    widths = [max(len(row[column]) for row in rows) for column in range(2)]
    for first, second, third in rows:
        say(printable(f"{first:{widths[0]}}  {second:{widths[1]}}  {third}".rstrip()))
    if kind is Kind.GAMES:
        say("\nWith the openspiel extra, also openspiel:NAME, such as openspiel:connect_four.")
