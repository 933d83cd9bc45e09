from typing import Annotated

import typer

from arena.cli.options import Cluster, ContestFile, Workers
from arena.cli.terminal import say, warn
from arena.files import CURRENT_FOLDER


def command(
    file: ContestFile,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. 0.0.0.0 is every network.")
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any that is free.")
    ] = 8000,
    join_code: Annotated[
        str | None,
        typer.Option(metavar="CODE", help="What entrants type to join (default: one is drawn)."),
    ] = None,
    workers: Workers = None,
    cluster: Cluster = None,
) -> None:
    """Run a live contest: a web site that takes bots and ranks them.

    Ctrl-C stops it, and the same command goes on where it was.
    """
    from arena.contest.live.processes import Served
    from arena.server.serving import Started, serve

    def on_start(started: Started) -> None:
        say(
            f"{started.name} is served at {started.address}\n"
            f"Join code: {started.join_code}\n"
            f"Organiser's link, for your eyes only: {started.organisers_link}"
        )
        for notice in started.notices:
            warn(notice)

    try:
        serve(Served(file, CURRENT_FOLDER, workers, cluster), host, port, join_code, on_start, warn)
    except KeyboardInterrupt:
        warn("Stopped. The same command goes on from here.")
