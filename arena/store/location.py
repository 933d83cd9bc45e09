"""Where a tournament's results lie."""

import shlex
from pathlib import Path

from arena.errors import ArenaError, suggestion
from arena.store.database import FILE_NAME, Store
from arena.store.sweeps import StoredPoint, is_a_sweep, read_points
from arena.text import some_of


def results_root(workspace: Path) -> Path:
    return workspace / "leaderboard"


def grades_root(workspace: Path) -> Path:
    return workspace / "grades"


def is_of_grades(folder: Path) -> bool:
    """Whether a store's folder is under grades/, where nothing is for publishing."""
    return folder.resolve().parent.name == grades_root(Path()).name


def folder_named(name: str, workspace: Path) -> Path:
    """The folder of a tournament or a sweep that has run, from its name or the path of one of its
    files. `NAME/LABEL` is that of a sweep's point, and `grades/NAME` that of a contest's grades."""
    if (workspace / name).resolve().parent == grades_root(workspace).resolve():
        if not (workspace / name / FILE_NAME).is_file():
            raise ArenaError(f"{name} has no graded games. Run arena grade first.")
        return workspace / name
    root = results_root(workspace)
    if "=" in Path(name).name and (points := _points_in(sweep := root / Path(name).parent.name)):
        if (label := Path(name).name.removesuffix(".csv")) not in points:
            raise ArenaError(f'{sweep.name} has no point "{label}". {suggestion(label, points)}')
        return sweep / label
    known = [path.parent.name for path in root.glob(f"*/{FILE_NAME}")]
    known += {path.parents[1].name for path in root.glob(f"*/*=*/{FILE_NAME}")}
    for candidate in (name, Path(name).name, Path(name).stem):
        if candidate in known:
            return root / candidate
    hint = suggestion(Path(name).stem, known) if known else "Run a tournament first."
    raise ArenaError(f'no results named "{name}" in {root}/. {hint}')


def results_folder(name: str, workspace: Path) -> Path:
    """The same, where one tournament is needed."""
    folder = folder_named(name, workspace)
    if (folder / FILE_NAME).is_file():
        return folder
    if not is_a_sweep(folder):
        raise ArenaError(
            f"the sweep {folder.name} has not finished. Run it again to go on, or name one of its "
            f"points, such as: {shlex.quote(f'{folder.name}/{_points_in(folder)[0]}')}"
        )
    names = [shlex.quote(f"{folder.name}/{point.folder.name}") for point in read_points(folder)]
    raise ArenaError(f"{folder.name} is a sweep. Name one of its points: {some_of(names, 5)}")


def sweep_named(name: str, workspace: Path, run: int | None = None) -> list[StoredPoint] | None:
    """Its points, if the name was last run as a sweep. Only a tournament has numbered runs."""
    folder = folder_named(name, workspace)
    return read_points(folder) if run is None and is_a_sweep(folder) else None


def _points_in(folder: Path) -> list[str]:
    return sorted(path.parent.name for path in folder.glob(f"*=*/{FILE_NAME}"))


def open_results(name: str, workspace: Path) -> Store:
    """Only to read."""
    return Store(results_folder(name, workspace))
