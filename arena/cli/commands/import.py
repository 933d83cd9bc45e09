from pathlib import Path
from typing import Annotated

import typer

from arena.cli.terminal import say, show_table, warn
from arena.files import CURRENT_FOLDER
from arena.text import clip, counted

_STATUSES = ("entered", "late", "unchanged", "failed", "missing")
_MOST_UNMATCHED = 200


def command(
    download: Annotated[
        Path,
        typer.Argument(
            metavar="DOWNLOAD",
            help="A zip or folder from Canvas, Moodle, Blackboard, Gradescope or GitHub Classroom.",
        ),
    ],
    tournament: Annotated[str, typer.Option(metavar="FILE", help="The contest's tournament file.")],
    roster: Annotated[
        str | None,
        typer.Option(
            metavar="CSV",
            help="The class: the site's own export, or columns id and name. It is kept for later.",
        ),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Check everything, and change nothing.")
    ] = False,
    latest: Annotated[
        bool,
        typer.Option("--latest", help="Enter each student's last bot even if it fails the check."),
    ] = False,
) -> None:
    """Check a class's submissions, and enter them in bots/.

    It prints a row for each student. If a bot fails its check, that student's last good one plays.
    """
    from collections import Counter

    from arena.cli.progress import ProgressWatcher
    from arena.contest.importing import import_download

    try:
        with ProgressWatcher("check") as watcher:
            done = import_download(
                download,
                tournament,
                CURRENT_FOLDER,
                watcher,
                roster=roster,
                dry_run=dry_run,
                latest=latest,
            )
    except KeyboardInterrupt:
        warn("Interrupted. Give the same command to go on.")
        raise typer.Exit(130) from None
    headings = "id", "name", "bot", "status", "note"
    rows = [(r.id, r.name, r.bot, r.status, clip(r.note, 400)) for r in done.rows]
    show_table(headings, rows, left=headings, last_is_long=True)
    counts = Counter(row.status for row in done.rows)
    totals = ", ".join(f"{counts[status]:,} {status}" for status in _STATUSES if counts[status])
    say(f"\n{counted(len(rows), 'student')}: {totals}.")
    for name in done.unmatched[:_MOST_UNMATCHED]:
        say(f"Not matched to a student: {clip(name, 300)}")
    if (more := len(done.unmatched) - _MOST_UNMATCHED) > 0:
        say(f"... and {more:,} more.")
    for notice in done.notices:
        say(notice)
    if dry_run:
        say("This was a dry run, so nothing was changed. New pseudonyms will be drawn again.")
    else:
        say(f"These rows are in {done.folder / 'import.csv'}, which is for your eyes only.")
