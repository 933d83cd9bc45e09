import sys
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.options import ResultsName, RunNumber
from arena.cli.terminal import say, warn
from arena.files import CURRENT_FOLDER
from arena.text import some_of


def command(
    name: ResultsName,
    run: RunNumber = None,
    files: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="In place of the games, write the run's bots, game file and settings here.",
        ),
    ] = None,
) -> None:
    """Print every game of a tournament as CSV, a row for each seat."""
    from arena.analysis.csv_files import export_games, export_sweep
    from arena.analysis.run_files import write_run_files
    from arena.store.location import open_results, sweep_named

    if files is None:
        sys.stdout.reconfigure(encoding="utf-8", newline="")  # type: ignore[union-attr]
        if points := sweep_named(name, CURRENT_FOLDER, run):
            export_sweep(points, sys.stdout)
            sys.stdout.flush()
            return
    with open_results(name, CURRENT_FOLDER) as store:
        stored = store.run(run)
        if caveat := store.caveat(stored.description, run):
            warn(caveat)
        if files is None:
            export_games(stored, sys.stdout)
            sys.stdout.flush()
            return
        if lacking := write_run_files(store, stored.description, files):
            warn(f"The store lacks the files of: {some_of(lacking, 20)}.")
        say(f"The files of run {stored.description.run} are in {files}")
