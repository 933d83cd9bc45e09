from typing import Annotated

import typer

from arena.cli.options import ContestFile
from arena.cli.terminal import say
from arena.files import CURRENT_FOLDER


def command(
    file: ContestFile,
    baselines: Annotated[
        list[str] | None,
        typer.Option(
            "--with", metavar="BASELINE", help="Give out this baseline's code. May be repeated."
        ),
    ] = None,
) -> None:
    """Write a zip that entrants unpack and work in.

    It holds the game, library/, a starter bot, the limits and a page of instructions. It holds no
    seed and no entry.
    """
    from arena.contest.kit import write_kit

    names = [name for given in baselines or () for name in given.split(",") if name.strip()]
    say(f"Kit: {write_kit(file, CURRENT_FOLDER, names)}")
