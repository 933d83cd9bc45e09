from typing import Annotated

import typer

from arena.cli.options import ResultsName
from arena.cli.terminal import say, show_table
from arena.files import CURRENT_FOLDER


def command(
    name: ResultsName,
    generations: Annotated[
        int, typer.Option(metavar="N", help="Steps of the replicator dynamics.")
    ] = 1000,
    population: Annotated[
        int, typer.Option(metavar="N", help="Individuals in the Moran process.")
    ] = 100,
    selection: Annotated[
        float, typer.Option(metavar="W", help="From 0 to 1. Fitness is 1 - W + W * mean score.")
    ] = 1.0,
) -> None:
    """Find out which bots would survive in a population.

    NAME must be a two-seat round-robin with "self_play: true", or a sweep of them. No games are
    played. It writes the replicator dynamics and the Moran process's fixation probabilities.
    """
    from arena.running.result_files import EVOLUTION_FILES
    from arena.studies.evolving import Selection, evolve
    from arena.tournament.sweeps import value_text

    found, folder = evolve(name, CURRENT_FOLDER, Selection(generations, population, selection))
    keys = list(found.shares.columns[:-5])
    say(f"Shares of the population after {generations:,} generations, from equal ones:")
    rows = [
        [*map(value_text, point), bot, f"{share:.1%}", f"{low:.1%} to {high:.1%}" * (low <= high)]
        for *point, _, bot, share, low, high in found._last.astype(object).to_numpy().tolist()
    ]
    show_table([*keys, "bot", "share", "95% band"], rows, left=["bot"])
    for notice in found._notices:
        say(f"Note: {notice}")
    say()
    for title, file in zip(("Shares", "Fixation probabilities", "Chart"), EVOLUTION_FILES):
        say(f"{title}: {folder / file}")
