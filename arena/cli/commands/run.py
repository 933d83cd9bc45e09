from typing import Annotated

import typer

from arena.cli.options import Cluster, Trusted, Workers
from arena.cli.terminal import say, warn
from arena.files import CURRENT_FOLDER


def command(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A tournament file, such as tournaments/war.yaml.")
    ],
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
    from arena.tournament.reading import read_tournament_or_sweep

    chosen = read_tournament_or_sweep(file, CURRENT_FOLDER).overridden(workers, trusted)

    from arena.cli.progress import ProgressWatcher
    from arena.cli.standings import show, show_sweep
    from arena.cli.summary import summary, sweep_summary
    from arena.running.runner import Run, run_tournament
    from arena.running.sweeping import SweepRun, run_sweep
    from arena.tournament.sweeps import Sweep

    run: Run | SweepRun
    try:
        with ProgressWatcher() as watcher:
            if isinstance(chosen, Sweep):
                run = run_sweep(chosen, watcher, fresh=fresh, cluster=cluster)
            else:
                run = run_tournament(chosen, watcher, fresh=fresh, cluster=cluster)
    except KeyboardInterrupt:
        again = "the command without --fresh" if fresh else "the same command"
        warn(f"Interrupted. Finished games are kept, and {again} resumes.")
        raise typer.Exit(130) from None
    if isinstance(run, SweepRun):
        show_sweep(run.results)
        say("\n" + "\n".join(sweep_summary(run)))
    else:
        show(run.results)
        say("\n" + "\n".join(summary(run)))
    if strict and len(run.results.faults):
        raise typer.Exit(1)
