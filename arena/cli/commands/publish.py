from pathlib import Path
from typing import Annotated

import typer

from arena.cli.options import ResultsName
from arena.cli.terminal import busy, say, warn
from arena.files import CURRENT_FOLDER
from arena.text import counted


def command(
    name: ResultsName,
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="Where public/ and private/ are written.")
    ],
) -> None:
    """Write public results, and a private folder for each entrant.

    DIR/public holds no real name, code, log or seed. DIR/private/BOT is for that bot's author.
    """
    from arena.contest.publishing import publish

    with busy("publishing"):
        done = publish(name, CURRENT_FOLDER, folder)
    for notice in done.notices:
        warn(notice)
    say(f"Run {done.run} for everyone: {folder / 'public'}")
    say(f"For {counted(done.private_folders, 'entrant')}, each their own: {folder / 'private'}")
