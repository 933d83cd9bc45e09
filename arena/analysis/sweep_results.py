"""A sweep's results: those of its points, one after another."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.analysis import columns
from arena.analysis.csv_files import write_table
from arena.analysis.frames import Frames, joined, notices_by_point
from arena.analysis.standings import Results, summarise
from arena.store.database import Store
from arena.store.sweeps import CSV_NAME, StoredPoint


@dataclass(frozen=True, eq=False, repr=False)
class SweepResults(Frames):
    _of_points: Sequence[Results]

    @property
    def _notices(self) -> list[str]:
        return notices_by_point(self._points, (each._details.notices for each in self._of_points))


def sweep_results(points: Sequence[StoredPoint], results: Sequence[Results]) -> SweepResults:
    return SweepResults(
        joined(points, (each.leaderboard for each in results)),
        joined(points, (each.tables for each in results)),
        joined(points, (each.pairs for each in results)),
        joined(points, (each.faults for each in results)),
        [point._replace(folder=point.folder.absolute()) for point in points],
        results,
    )


def summarise_sweep(points: Sequence[StoredPoint]) -> SweepResults:
    results = []
    for point in points:
        with Store(point.folder) as store:
            results.append(summarise(store.run(point.run)))
    return sweep_results(points, results)


def write_sweep_csvs(results: SweepResults, folder: Path) -> None:
    write_table(results.leaderboard, columns.LEADERBOARD, folder / CSV_NAME)
    write_table(results.tables, columns.TABLES, folder / "tables.csv")
    write_table(results.pairs, columns.PAIRS, folder / "pairs.csv")
    write_table(results.faults, columns.FAULTS, folder / "faults.csv")
