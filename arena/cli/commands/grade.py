from typing import Annotated

import typer

from arena.cli.options import ContestFile
from arena.cli.terminal import say, show_table, warn
from arena.errors import ArenaError
from arena.files import CURRENT_FOLDER
from arena.text import counted


def command(
    file: ContestFile,
    run: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help="Grade the bots as they were in this run of the tournament."
        ),
    ] = None,
    gradebook: Annotated[
        str | None,
        typer.Option(
            metavar="CSV", help="The course site's export, to copy with the points in it."
        ),
    ] = None,
    column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The gradebook's column for the points.")
    ] = None,
) -> None:
    """Grade each student by games against the baselines.

    It writes grades/NAME/grades.csv.

    Everyone meets the same deals, which are not the leaderboard's. It needs no earlier run, and
    plays only the games that it has not stored.
    """
    if (gradebook is None) != (column is None):
        raise ArenaError("--gradebook and --column go together. Give both, or neither.")

    from arena.cli.progress import ProgressWatcher
    from arena.contest.grading import grade

    sheet = None if gradebook is None or column is None else (gradebook, column)
    try:
        with ProgressWatcher() as watcher:
            done = grade(file, CURRENT_FOLDER, watcher, run=run, gradebook=sheet)
    except KeyboardInterrupt:
        warn("Interrupted. Finished games are kept, and the same command resumes.")
        raise typer.Exit(130) from None
    rows = []
    for each in done.grades:
        shares = map(each.shares.get, done.baselines)
        told = [f"{share.value:6.1%} {share.verdict}" if share else "no bot" for share in shares]
        entrant, late = each.bot.entrant, "late" if each.late else ""
        rows.append((entrant.id, entrant.name, each.points, *told, f"{each.faults:,}", late))
    left = "id", "name", *done.baselines, ""
    show_table(("id", "name", "points", *done.baselines, "faults", ""), rows, left)
    reused = f"; {done.reused:,} were stored already" if done.reused else ""
    say("\n".join(["", *done.notices, f"Played {counted(done.played, 'game')}{reused}."]))
    say(f"Grades: {done.folder / 'grades.csv'}")
    if sheet:
        say(f"Gradebook: {done.folder / 'gradebook.csv'}")
    say(f"Alike code: {done.folder / 'similar.csv'} ({counted(done.similar, 'pair')} to look at)")
