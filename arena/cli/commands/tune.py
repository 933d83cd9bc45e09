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
)
from arena.cli.terminal import say, warn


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
    from dataclasses import replace

    from arena.cli.progress import ProgressWatcher
    from arena.studies.field import Field
    from arena.studies.merit import MEASURES
    from arena.studies.repeated_tables import told_of_repeats
    from arena.studies.tuning import Plan, tune

    chosen = study.chosen_settings(
        game, tournament, settings, against, seats, objective, seed, openings
    )
    chosen = replace(chosen.overridden(workers, trusted), games=games or chosen.games)
    (entry,) = study.in_one_role([study.chosen_bot(bot, chosen)], role, chosen)
    if not against and not tournament:
        chosen = replace(chosen, bots=study.opponents(chosen.game.name, ["all"]))
    if against:
        field = Field.against(chosen, chosen.bots, entry.sides)
    else:
        field = Field.of(chosen, [entry.name], entry.sides)
    out = out or Path("tournaments", "params", f"{entry.name}.yaml")
    plan = Plan(generations, population, step, test_games, out, fresh)
    try:
        with ProgressWatcher() as watcher:
            tuned = tune(entry, field, plan, watcher)
    except KeyboardInterrupt:
        again = "the command without --fresh" if fresh else "the same command"
        warn(f"Interrupted. Finished generations are kept, and {again} resumes.")
        raise typer.Exit(130) from None
    results = {"before": tuned.before, "after": tuned.after, "gain": tuned.gain}
    if tuned.repeating:
        warn(told_of_repeats(tuned.repeating, tuned.tables, chosen.openings))
    if as_json:
        facts = {"params": tuned.params, "file": str(out), "objective": field.objective}
        estimates = {name: estimate._asdict() for name, estimate in results.items()}
        say(json.dumps({**facts, **estimates, "test_games": tuned.test_games}))
        return
    say(f"{entry.name}'s {MEASURES[field.objective]} in {tuned.test_games:,} new games:")
    for name, estimate in results.items():
        say(f"  {name:<7}{estimate.text('+' if name == 'gain' else ' ')}")
    if tuned.gain.low <= 0:
        say("These games do not show the new params to be better. More --games may help.")
    say(f"Wrote {out}: " + ", ".join(f"{key} {value}" for key, value in tuned.params.items()))
    path = os.path.relpath(out, "tournaments")
    say(f"To use them in a file in tournaments/: {{name: {entry.name}, params: {path}}}")
