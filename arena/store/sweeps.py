"""sweep.json, which says that a results folder is a sweep's, and which runs make it up.

Each point is a tournament with a folder of its own in there. The file is written when the last
point has finished, so that a sweep is never read with some points older than others.
"""

import json
from pathlib import Path
from typing import Any, NamedTuple

from arena.errors import ArenaError
from arena.files import replacing

FILE_NAME = "sweep.json"
CSV_NAME, PNG_NAME = "sweep.csv", "sweep.png"
_FORMAT = 1


class StoredPoint(NamedTuple):
    values: dict[str, Any]
    """By swept key. A tournament that is no sweep is one point, with none."""
    folder: Path
    run: int


def write_points(folder: Path, points: list[StoredPoint]) -> None:
    listed = [{"values": p.values, "folder": p.folder.name, "run": p.run} for p in points]
    with replacing(folder / FILE_NAME) as draft:
        text = json.dumps({"format": _FORMAT, "points": listed}, indent=1)
        draft.write_text(f"{text}\n", encoding="utf-8")


def is_a_sweep(folder: Path) -> bool:
    return (folder / FILE_NAME).is_file()


def read_points(folder: Path) -> list[StoredPoint]:
    path = folder / FILE_NAME
    try:
        if (data := json.loads(path.read_bytes()))["format"] > _FORMAT:
            raise ArenaError(f"{path} is from a later version of Arena. Upgrade to read it.")
        return [StoredPoint(p["values"], folder / p["folder"], p["run"]) for p in data["points"]]
    except (ValueError, KeyError, TypeError):
        raise ArenaError(f"{path} is damaged. Run the sweep again: its games are kept.") from None


def forget_sweep(folder: Path) -> None:
    """The name is now a plain tournament's. The points' own folders stay."""
    for name in (FILE_NAME, CSV_NAME, PNG_NAME):
        (folder / name).unlink(missing_ok=True)
