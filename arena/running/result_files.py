"""From the store to the files that people read."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from arena.store.database import Store
from arena.store.sweeps import PNG_NAME

if TYPE_CHECKING:
    from arena.analysis.standings import Results
    from arena.analysis.sweep_results import SweepResults

EVOLUTION_FILES = ("evolution.csv", "fixation.csv", "evolution.png")
_OF_ONE_RUN = ("times.csv", "history.csv", PNG_NAME)

log = logging.getLogger("arena")


def write_result_files(store: Store, notify: Callable[[str], None] = lambda text: None) -> Results:
    """Of the last finished run. The CSVs come first, and stand whatever becomes of the report."""
    # Imported only now, so that the workers need not wait for pandas before they start.
    from arena.analysis.csv_files import write_csvs, write_history
    from arena.analysis.history import history_of
    from arena.analysis.standings import summarise

    run = store.run(store.run_numbers(only_finished=True)[-1])
    results = summarise(run)
    remove_evolution(store.folder)
    write_csvs(results, store.folder)
    history = history_of(store, results)
    write_history(history, store.folder)
    with _report_of(store.folder, notify):
        from arena.report.writing import write_report

        for problem in write_report(run, results, history):
            notify(problem)
    return results


def write_sweep_files(results: SweepResults, folder: Path, notify: Callable[[str], None]) -> None:
    from arena.analysis.sweep_results import write_sweep_csvs

    # These are from a run of this name that was no sweep, and would pass for this one's.
    for path in (folder.with_name(f"{folder.name}.csv"), *map(folder.joinpath, _OF_ONE_RUN)):
        path.unlink(missing_ok=True)
    remove_evolution(folder)
    write_sweep_csvs(results, folder)
    with _report_of(folder, notify):
        from arena.report.sweep_report import write_sweep_report

        write_sweep_report(results, folder)


def remove_evolution(folder: Path) -> None:
    """What `arena evolve` made of an earlier run would pass for this one's."""
    for name in EVOLUTION_FILES:
        (folder / name).unlink(missing_ok=True)


@contextmanager
def _report_of(folder: Path, notify: Callable[[str], None]) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        log.exception("the report failed")
        # An earlier run's page would pass for this one's.
        with suppress(OSError):
            (folder / "index.html").unlink()
        notify(f"The CSVs are written, but not the report: {error} (see run.log).")
