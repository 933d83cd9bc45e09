"""The generations that a tuning has finished, kept so that it can go on after a stop."""

import hashlib
import json
from pathlib import Path

from arena.errors import ArenaError
from arena.files import replacing
from arena.studies.search import Point


class Journal:
    def __init__(self, path: Path, settings: str, *, fresh: bool) -> None:
        """`settings` is all that the generations depend on."""
        self.path = path
        self._fingerprint = hashlib.sha256(settings.encode()).hexdigest()
        self.generations: list[tuple[list[Point], list[float]]] = []
        if not fresh and path.exists():
            self._read()
        # Now, so that a folder that cannot be written to is found before any game is played.
        path.parent.mkdir(parents=True, exist_ok=True)
        self._write()

    def _read(self) -> None:
        try:
            data = json.loads(self.path.read_bytes())
            same, kept = data["settings"] == self._fingerprint, data["generations"]
            self.generations = [
                ([list(map(float, point)) for point in points], list(map(float, merits)))
                for points, merits in kept
            ]
        except (ValueError, KeyError, TypeError):
            raise ArenaError(f"{self.path} is damaged. Start again with --fresh.") from None
        if self.generations and not same:
            raise ArenaError(
                f"{self.path} is from a tuning with other bots or settings. Start again with "
                "--fresh, or keep both with another --out."
            )

    def add(self, points: list[Point], merits: list[float]) -> None:
        self.generations.append((points, merits))
        self._write()

    def _write(self) -> None:
        with replacing(self.path) as draft:
            data = {"settings": self._fingerprint, "generations": self.generations}
            draft.write_text(json.dumps(data))
