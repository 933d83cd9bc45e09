import sys
from typing import Annotated

import typer

from arena.files import CURRENT_FOLDER


def command(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A tournament that has run.")],
) -> None:
    """Print every game of a tournament as CSV, a row for each seat."""
    from arena.cli.terminal import warn
    from arena.results.csv_files import export_games
    from arena.store.database import Store
    from arena.store.location import results_folder

    sys.stdout.reconfigure(encoding="utf-8", newline="")  # type: ignore[union-attr]
    with Store(results_folder(name, CURRENT_FOLDER)) as store:
        if not store.description().finished:
            warn("This run is unfinished: these are the games so far.")
        export_games(store, sys.stdout)
    sys.stdout.flush()
