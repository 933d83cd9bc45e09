from typing import Annotated

import typer

from arena.cli.options import OptionalGame, RoleOption, Settings, TournamentTerms
from arena.cli.terminal import say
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
) -> None:
    """Check a bot, then copy it into bots/.

    A failed check changes nothing, and exits with 1.
    """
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
