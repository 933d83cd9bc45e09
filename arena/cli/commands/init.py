from pathlib import Path
from typing import Annotated

import typer

from arena.cli.terminal import say


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to make it.")] = Path(),
) -> None:
    """Make a workspace with the shipped bots and tournaments.

    Files that are there already are left alone.
    """
    import shlex

    from arena.contest.starting import make_workspace
    from arena.text import counted

    copied, kept = make_workspace(folder)
    left = f", and left {kept:,} that were there" if kept else ""
    say(f"Copied {counted(copied, 'file')} into {folder / 'bots'}/ and tournaments/{left}.")
    enter = "" if folder == Path() else f"cd {shlex.quote(str(folder))} && "
    say(f"Next: {enter}arena run tournaments/war.yaml")
