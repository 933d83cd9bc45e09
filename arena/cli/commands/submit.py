from typing import Annotated

import typer

from arena.cli.options import OptionalGame, RoleOption, Settings, TournamentTerms
from arena.cli.terminal import say, warn
from arena.errors import ArenaError
from arena.files import CURRENT_FOLDER


def command(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A bot's file or folder.")],
    game: OptionalGame = None,
    tournament: TournamentTerms = None,
    settings: Settings = None,
    role: RoleOption = None,
    name: Annotated[
        str | None, typer.Option(help="The bot's name (default: made from the file's).")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Take the place of a bot with the same name.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Enter the bot even if it fails the check.")
    ] = False,
    server: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            help="Hand it in to this live contest instead. The token comes from ARENA_TOKEN, or "
            "is asked for.",
        ),
    ] = None,
) -> None:
    """Check a bot, then enter it in bots/ or in a live contest.

    A failed check changes nothing, and exits with 1.
    """
    if server is not None:
        if game or tournament or settings or role or name or force:
            raise ArenaError(
                "the contest sets the game and the bot's name. Give only FILE and --server."
            )
        raise typer.Exit(_to_a_server(file, server))

    import dataclasses

    from arena.cli.checking import show_check, terms
    from arena.contest.checking import check_bot, staged
    from arena.contest.submitting import Submission
    from arena.plugins.finding import legal_name

    finder, entry, chosen = terms(file, game, tournament, settings, role)
    if name is not None:
        entry = dataclasses.replace(entry, name=legal_name(name))
    submission = Submission(finder, entry, chosen.game, replace=replace)
    with staged(entry) as (copy, folder):
        result = check_bot(copy, folder, CURRENT_FOLDER, chosen)
        show_check(entry, result, chosen)
        if result.faults and not force:
            say("Nothing was submitted. --force enters it anyway.")
            raise typer.Exit(1)
        submission.enter(copy)
    say("\n".join([f"Submitted as {entry.name}: {submission.shown}", *submission.notes]))


def _to_a_server(file: str, server: str) -> int:
    import getpass
    import os
    import sys
    from pathlib import Path

    from arena.contest.live import client

    address, packed = client.address_of(server), client.packed(Path(file))
    if client.is_in_the_clear(address):
        warn(f"{address} is plain HTTP, so others on the network can read your token.")
    if not (token := os.environ.get("ARENA_TOKEN")):
        token = getpass.getpass("Token: ") if sys.stdin.isatty() else sys.stdin.readline()
    version = client.submit(address, token, packed)
    told = {
        "playing": "is playing.",
        "replaced": "passed, but a later one is playing.",
        "checking": f"is stored, and still waits for its check. See {address}me",
        "failed": "failed. Your last good version, if there is one, goes on playing.",
    }
    say(f"{version['check']}\nVersion {version['version']} {told[version['state']]}".strip())
    return int(version["state"] == "failed")
