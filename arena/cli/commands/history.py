from arena.cli.options import ResultsName
from arena.files import CURRENT_FOLDER


def command(name: ResultsName) -> None:
    """Print a tournament's runs, and how the ranks moved."""
    from arena.analysis.history import history_of, outlines
    from arena.cli.history import show_history
    from arena.store.location import open_results

    with open_results(name, CURRENT_FOLDER) as store:
        store.usual_run()  # which says so if there is none
        runs, history = list(outlines(store)), history_of(store)
    show_history(runs, history)
