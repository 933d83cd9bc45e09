import sys
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.options import ResultsName, RunNumber
from arena.cli.terminal import say, warn
from arena.errors import ArenaError
from arena.files import CURRENT_FOLDER


def command(
    name: ResultsName,
    game_id: Annotated[
        str, typer.Argument(metavar="GAME_ID", help="As in faults.csv or arena export.")
    ],
    file: Annotated[
        Path | None,
        typer.Argument(
            metavar="FILE",
            help="Where --html writes (default: leaderboard/NAME/replays/GAME_ID.html).",
        ),
    ] = None,
    run: RunNumber = None,
    seat: Annotated[
        int | None, typer.Option(metavar="N", help="Show only what this seat saw. From 0.")
    ] = None,
    html: Annotated[bool, typer.Option("--html", help="Write the game as a web page.")] = False,
    debug: Annotated[
        str | None,
        typer.Option(
            metavar="BOT",
            help="Give the game's views to this bot as it is now, in this process, with no "
            "sandbox or clock, so that print and breakpoint() work.",
        ),
    ] = None,
) -> None:
    """Step through one game of a tournament.

    A game whose moves were not kept is played again from its seed, by the versions of the bots
    that played it. Into a pipe or a file, every step is printed at once.
    """
    if file and not html:
        raise ArenaError(f'"{file}" is one argument too many. To write a page there, add --html.')
    if html and (debug is not None or seat is not None):
        raise ArenaError("--html takes neither --debug nor --seat. The page has the seats' views.")

    from arena.running.replaying import fetch

    replay = fetch(name, game_id, CURRENT_FOLDER, run)
    played = replay.played
    played.require_seat(seat)
    for note in replay.remarks + replay.notes:
        warn(note)
    if html:
        from arena.report.writing import write_replay

        page = f"{played.id}.run_{run}" if run else ""
        say(f"Replay: {write_replay(replay, file, page)}")
    elif debug is not None:
        from arena.players.debugging import BotFailed
        from arena.replays import debugging

        try:
            debugging.debug(replay, debug, seat, say)
        except BotFailed:
            raise typer.Exit(1) from None
    else:
        from arena.replays.narration import pages, seating
        from arena.replays.paging import step_through

        seats = seating(replay.game, played.sides, played.names)
        say(f"{replay.game.name}, game {played.id}. {seats}\n{replay.origin}")
        if sys.stdin and sys.stdin.isatty() and sys.stdout.isatty():
            step_through(pages(replay.game, played, seat), input, say)
        else:
            for page in pages(replay.game, played, seat):
                say(f"\n{page}")
        for note in replay.remarks + replay.notes:  # again, as the first has scrolled away
            warn(note)
