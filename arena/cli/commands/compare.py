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
    from dataclasses import replace

    from arena.running.runner import Watcher
    from arena.studies.comparing import compare
    from arena.studies.field import Field
    from arena.studies.merit import MEASURES
    from arena.studies.repeated_tables import told_of_repeats
    from arena.values import TypedValues

    chosen = study.chosen_settings(
        game, tournament, settings, against, seats, objective, seed, openings
    )
    chosen = chosen.overridden(workers, trusted)
    a, b = study.in_one_role(
        [study.chosen_bot(bot, chosen) for bot in (first, second)], role, chosen
    )
    a = replace(a, params=TypedValues(a.params, key_values(params, "--param")))
    field = None
    if against:
        field = Field.against(chosen, chosen.bots, a.sides)
    elif tournament:
        field = Field.of(chosen, [a.name, b.name], a.sides)

    class Notices(Watcher):
        """No bar: how many games it will take is not known."""

        def notice(self, text: str) -> None:
            warn(text)

    found = compare(a, b, field or chosen, Notices(), margin=margin, max_games=max_games)
    repeats = found.repeating and told_of_repeats(found.repeating, found.tables, chosen.openings)
    if as_json:
        difference, low, high = found.difference
        answer = {"verdict": found.verdict, "first": first, "second": second}
        figures = {"difference": difference, "low": low, "high": high, "margin": found.margin}
        facts = {"objective": found.objective, "games": found.games, "faults": found.faults}
        say(json.dumps({**answer, **figures, **facts, "seed": found.seed}))
        if repeats:
            warn(repeats)
    else:
        first += " with those params" if params else ""
        verdicts = {
            "first": f"{first} is better than {second}.",
            "second": f"{second} is better than {first}.",
            "equal": f"{first} and {second} are equal, to within {found.margin:g}.",
            "undecided": "Undecided."
            + " More games or a wider --margin would settle it." * (not repeats),
        }
        say(verdicts[found.verdict])
        if repeats:
            say(repeats)
        difference_text = found.difference.text("+")
        say(f"{MEASURES[found.objective].capitalize()}, first minus second: {difference_text}")
        say(f"Games: {found.games:,}. Seed: {found.seed}.")
        for name, faults in zip((first, second), found.faults):
            if faults:
                say(f"Faults of {name}: {faults:,}.")
    if found.interrupted:
        raise typer.Exit(130)
