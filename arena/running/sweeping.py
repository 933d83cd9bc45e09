"""A sweep: each of its points as an ordinary run, and then their results side by side."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from arena.running.folder import lock_on, logging_to
from arena.running.result_files import write_sweep_files
from arena.running.runner import Run, Watcher, run_tournament
from arena.store.location import results_root
from arena.store.sweeps import StoredPoint, write_points
from arena.tournament.sweeps import Sweep, label_of

if TYPE_CHECKING:
    from arena.analysis.sweep_results import SweepResults


@dataclass(frozen=True)
class SweepRun:
    results: SweepResults
    folder: Path
    runs: list[Run]


class _EachNoticeOnce(Watcher):
    """Most of what is said of one point holds for the others too."""

    def __init__(self, watcher: Watcher) -> None:
        self._watcher = watcher
        self._told: set[str] = set()

    def notice(self, text: str) -> None:
        if text not in self._told:
            self._told.add(text)
            self._watcher.notice(text)

    def planned(self, games: int) -> None:
        self._watcher.planned(games)

    def expected(self, games: int) -> None:
        self._watcher.expected(games)

    def played(self, games: int) -> None:
        self._watcher.played(games)


def run_sweep(
    sweep: Sweep, watcher: Watcher, *, fresh: bool = False, cluster: str | None = None
) -> SweepRun:
    from arena.analysis.sweep_results import sweep_results

    folder = results_root(sweep.points[0].tournament.workspace) / sweep.name
    runs, points, of_points = [], [], _EachNoticeOnce(watcher)
    with lock_on(folder):
        for number, (values, tournament) in enumerate(sweep.points, 1):
            watcher.next_part(f"point {number} of {len(sweep.points)}, {label_of(values)}")
            runs.append(run := run_tournament(tournament, of_points, fresh=fresh, cluster=cluster))
            points.append(StoredPoint(values, run.folder, run.description.run))
        write_points(folder, points)
        results = sweep_results(points, [run.results for run in runs])
        with logging_to(folder / "run.log"):
            write_sweep_files(results, folder, watcher.notice)
    return SweepRun(results, folder, runs)
