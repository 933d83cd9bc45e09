from typing import Annotated

import typer

from arena.cli.options import GameName, chosen_game
from arena.cli.terminal import say
from arena.files import CURRENT_FOLDER


def command(
    name: Annotated[str, typer.Argument(metavar="NAME", help="Letters, digits, _ and -.")],
    game: GameName,
) -> None:
    """Write NAME.py, a starter bot that already plays legally."""
    import shlex

    from arena.contest.starting import make_starter

    path = make_starter(name, chosen_game(game, None), CURRENT_FOLDER)
    arguments = shlex.join([str(path), "--game", game])
    say(f"Wrote {path}. Edit it, then:\n  arena check {arguments}\n  arena submit {arguments}")
