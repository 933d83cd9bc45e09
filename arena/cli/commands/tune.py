import os
from pathlib import Path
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
    bot: Annotated[str, typer.Argument(metavar="BOT", help="A bot's name or path.")],
    game: OptionalGame = None,
    against: study.Against = None,
    seats: study.Seats = None,
    settings: Settings = None,
    tournament: study.TournamentFile = None,
    objective: study.Objective = None,
    generations: Annotated[int, typer.Option(min=1, metavar="N", help="Steps of search.")] = 20,
    population: Annotated[
        int | None, typer.Option(min=4, max=1000, metavar="N", help="Candidates in a generation.")
    ] = None,
    games: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=10**6,
            metavar="N",
            help="For each candidate at each table (default: the tournament's, or 200).",
        ),
    ] = None,
    test_games: Annotated[
        int | None,
        typer.Option(min=1, max=10**7, metavar="N", help="At each table, in the final test."),
    ] = None,
    step: Annotated[
        float, typer.Option(metavar="X", help="The first steps' size, as a share of each range.")
    ] = 0.2,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Default: tournaments/params/BOT.yaml.")
    ] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Start again, and do not resume.")] = False,
    openings: OpeningsOption = None,
    role: RoleOption = None,
    seed: study.Seed = None,
    workers: Workers = None,
    trusted: Trusted = False,
    as_json: AsJson = False,
) -> None:
    """Search for the best values of a bot's `tunable` params.

    It plays all the other bots unless --against or --tournament names its opponents. The same
    command resumes a search that was stopped, and more --generations take it further.
    """
    import json

    from arena.cli.progress import ProgressWatcher
    from arena.studies.setting import Setting
    from arena.studies.tuning import Plan, tune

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
    plan = Plan(generations, population, step, games, test_games, out, fresh)
    try:
        with ProgressWatcher() as watcher:
            tuned = tune(bot, setting, plan, watcher)
    except KeyboardInterrupt:
        again = "the command without --fresh" if fresh else "the same command"
        warn(f"Interrupted. Finished generations are kept, and {again} resumes.")
        raise typer.Exit(130) from None
    if as_json:
        facts = {"params": tuned.params, "file": str(tuned.file), "objective": tuned.objective}
        estimates = {name: getattr(tuned, name)._asdict() for name in ("before", "after", "gain")}
        say(json.dumps({**facts, **estimates, "test_games": tuned.test_games}))
        return
    say(repr(tuned))
    path = os.path.relpath(tuned.file, "tournaments")
    say(f"To use them in a file in tournaments/: {{name: {tuned._bot}, params: {path}}}")
