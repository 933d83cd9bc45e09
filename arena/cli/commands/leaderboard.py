from typing import Annotated

import typer

from arena.files import CURRENT_FOLDER


def command(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A tournament that has run.")],
) -> None:
    """Print a tournament's standings."""
    from arena.cli.standings import show
    from arena.results.standings import summarise
    from arena.store.database import Store
    from arena.store.location import results_folder

    with Store(results_folder(name, CURRENT_FOLDER)) as store:
        results = summarise(store)
    show(results)
