"""Where a tournament's results lie."""

from pathlib import Path

from arena.errors import ArenaError, suggestion


def results_root(workspace: Path) -> Path:
    return workspace / "leaderboard"


def results_folder(name: str, workspace: Path) -> Path:
    """The folder of a tournament that has run, from its name or the path of one of its files."""
    root = results_root(workspace)
    known = [path.parent.name for path in root.glob("*/results.sqlite")]
    for candidate in (name, Path(name).name, Path(name).stem):
        if candidate in known:
            return root / candidate
    hint = suggestion(Path(name).stem, known) if known else "Run a tournament first."
    raise ArenaError(f'no results named "{name}" in {root}/. {hint}')
