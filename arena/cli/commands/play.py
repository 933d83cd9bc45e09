import sys
from typing import Annotated

import typer

from arena.cli.options import GAME_HELP, Settings, chosen_game
from arena.cli.terminal import say
from arena.files import CURRENT_FOLDER


def command(
    game: Annotated[str, typer.Argument(metavar="GAME", help=GAME_HELP)],
    bots: Annotated[
        list[str], typer.Argument(metavar="BOT", help="A name or a path for each other seat.")
    ],
    seat: Annotated[int, typer.Option(metavar="N", help="Your seat, from 0.")] = 0,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Repeat a deal (default: a new one).")
    ] = None,
    settings: Settings = None,
) -> None:
    """Play one game against bots.

    The bots are sandboxed, and you see only what your seat may know. Type quit to leave.
    """
    from arena.running.in_person import play_in_person
    from arena.running.person import Left

    try:
        play_in_person(CURRENT_FOLDER, chosen_game(game, settings), bots, seat, seed, _read, say)
    except (Left, KeyboardInterrupt) as reason:
        say("\nYou left the game.")
        raise typer.Exit(0 if isinstance(reason, Left) else 130) from None


def _read(prompt: str) -> str:
    if sys.stdin is None:
        raise EOFError
    # Stray bytes are one more mistyped move.
    if sys.stdin.errors != "replace":
        sys.stdin.reconfigure(errors="replace")  # type: ignore[union-attr]
    typed = input(prompt)
    if not sys.stdin.isatty():
        say(typed)
    return typed
