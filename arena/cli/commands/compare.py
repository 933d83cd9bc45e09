from typing import Annotated

import typer

from arena.cli import study_options as study
from arena.cli.options import (
    AsJson,
    OpeningsOption,
    OptionalGame,
    RoleOption,
    Settings,
    Trusted,
    Workers,
    key_values,
)
from arena.cli.terminal import say, warn
from arena.files import CURRENT_FOLDER


def command(
    first: Annotated[str, typer.Argument(metavar="A", help="A bot's name or path.")],
    second: Annotated[str, typer.Argument(metavar="B", help="Another.")],
    game: OptionalGame = None,
    against: study.Against = None,
    seats: study.Seats = None,
    settings: Settings = None,
    params: Annotated[
        list[str] | None,
        typer.Option(
            "--param",
            metavar="KEY=VALUE",
            help="A param of A, or a YAML file of them. May be repeated.",
        ),
    ] = None,
    tournament: study.TournamentFile = None,
    objective: study.Objective = None,
    margin: Annotated[
        float | None,
        typer.Option(
            metavar="X",
            help="A difference too small to matter (default: 0.05, or 1% of the range of scores).",
        ),
    ] = None,
    max_games: Annotated[
        int, typer.Option(min=2, metavar="N", help="Stop undecided after so many games.")
    ] = 100_000,
    openings: OpeningsOption = None,
    role: RoleOption = None,
    seed: study.Seed = None,
    workers: Workers = None,
    trusted: Trusted = False,
    as_json: AsJson = False,
) -> None:
    """Find out whether one bot is really better than another.

    Games go on until it is clear that one is better, or that the two are within a margin.

    They play each other, unless --against or --tournament gives them a common field. Ctrl-C prints
    what is known so far.
    """
    import json

    from arena.running.runner import Watcher
    from arena.studies.comparing import compare
    from arena.studies.setting import Setting

    class Notices(Watcher):
        """No bar: how many games it will take is not known."""

        def notice(self, text: str) -> None:
            warn(text)

        status = notice

    setting = Setting(
        workspace=CURRENT_FOLDER,
        game=game,
        options=key_values(settings),
        tournament=tournament,
        against=against or (),
        seats=seats,
        objective=objective,
        openings=openings,
        role=role,
        seed=seed,
        workers=workers,
        trusted=trusted,
    )
    own = key_values(params, "--param")
    found = compare(
        first, second, setting, Notices(), params=own, margin=margin, max_games=max_games
    )
    if as_json:
        say(json.dumps({key: value for key, value in vars(found).items() if key[0] != "_"}))
        if found._repeats:
            warn(found._repeats)
    else:
        say(repr(found))
    if found._interrupted:
        raise typer.Exit(130)
