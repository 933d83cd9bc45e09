from typing import Annotated

import typer

from arena.cli.options import Cluster, Trusted, Workers
from arena.cli.terminal import say, warn
from arena.files import CURRENT_FOLDER


def command(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A tournament file.")],
    workers: Workers = None,
    trusted: Trusted = False,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Play every game again. Earlier runs are kept.")
    ] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit with 1 if any bot faulted.")
    ] = False,
    cluster: Cluster = None,
) -> None:
    """Run a tournament and write its leaderboard.

    Games that are stored already are not played again, so the same command resumes a run that was
    stopped, and catches up with a new or edited bot.
    """
    from arena.tournament.reading import read_tournament

    tournament = read_tournament(file, CURRENT_FOLDER).overridden(workers, trusted)

    from arena.cli.progress import ProgressWatcher
    from arena.cli.standings import show
    from arena.cli.summary import summary
    from arena.running.runner import run_tournament

    try:
        with ProgressWatcher() as watcher:
            run = run_tournament(tournament, watcher, fresh=fresh, cluster=cluster)
    except KeyboardInterrupt:
        again = "the command without --fresh" if fresh else "the same command"
        warn(f"Interrupted. Finished games are kept, and {again} resumes.")
        raise typer.Exit(130) from None
    show(run.results)
    say("\n" + "\n".join(summary(run)))
    if strict and len(run.results.faults):
        raise typer.Exit(1)
