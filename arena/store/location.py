"""Where a tournament's results lie."""

from pathlib import Path

from arena.errors import ArenaError, suggestion
from arena.store.database import FILE_NAME, Store


def results_root(workspace: Path) -> Path:
    return workspace / "leaderboard"


def grades_root(workspace: Path) -> Path:
    return workspace / "grades"


def is_of_grades(folder: Path) -> bool:
    """Whether a store's folder is under grades/, where nothing is for publishing."""
    return folder.resolve().parent.name == grades_root(Path()).name


def results_folder(name: str, workspace: Path) -> Path:
    """The folder of a tournament that has run, from its name or the path of one of its files.

    `grades/NAME` is that of the games behind its grades.
    """
    if (workspace / name).resolve().parent == grades_root(workspace).resolve():
        if not (workspace / name / FILE_NAME).is_file():
            raise ArenaError(f"{name} has no graded games. Run arena grade first.")
        return workspace / name
    root = results_root(workspace)
    known = [path.parent.name for path in root.glob(f"*/{FILE_NAME}")]
    for candidate in (name, Path(name).name, Path(name).stem):
        if candidate in known:
            return root / candidate
    hint = suggestion(Path(name).stem, known) if known else "Run a tournament first."
    raise ArenaError(f'no results named "{name}" in {root}/. {hint}')


def open_results(name: str, workspace: Path) -> Store:
    """Only to read."""
    return Store(results_folder(name, workspace))
