"""Where a tournament's results lie."""

from pathlib import Path

from arena.errors import ArenaError, suggestion

RESULTS = Path("leaderboard")


def results_folder(name: str) -> Path:
    """The folder of a tournament that has run, from its name or the path of one of its files."""
    known = [path.parent.name for path in RESULTS.glob("*/results.sqlite")]
    for candidate in (name, Path(name).name, Path(name).stem):
        if candidate in known:
            return RESULTS / candidate
    hint = suggestion(Path(name).stem, known) if known else "Run a tournament first."
    raise ArenaError(f'no results named "{name}" in {RESULTS}/. {hint}')
