from arena.cli.options import ResultsName, RunNumber
from arena.cli.terminal import say
from arena.files import CURRENT_FOLDER


def command(name: ResultsName, run: RunNumber = None) -> None:
    """Print a tournament's standings."""
    from arena.analysis.standings import summarise
    from arena.analysis.sweep_results import summarise_sweep
    from arena.cli.standings import show, show_sweep
    from arena.store.location import open_results, sweep_named

    if points := sweep_named(name, CURRENT_FOLDER, run):
        show_sweep(summarise_sweep(points))
        return
    with open_results(name, CURRENT_FOLDER) as store:
        stored = store.run(run)
        results, caveat = summarise(stored), store.caveat(stored.description, run)
    show(results)
    if caveat:
        say(caveat)
    elif run is not None:
        say(f"This is run {run}, of {stored.description.date[:10]}.")
