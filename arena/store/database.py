"""results.sqlite: every run of a tournament, and every batch that they played."""

from __future__ import annotations

import hashlib
import os
import secrets
import sqlite3
import zlib
from pathlib import Path
from typing import Self

from arena.errors import ArenaError
from arena.locks import is_locked
from arena.store.connection import explained, open_to_read, open_to_write
from arena.store.description import Description
from arena.store.run_rows import read_description
from arena.store.stored_run import StoredRun
from arena.text import ranges

FILE_NAME = "results.sqlite"


class Store:
    """Use it in a `with`, which turns SQLite's errors into messages.

    Whoever opens it to `write` must hold the lock on its folder.
    """

    def __init__(self, folder: Path, *, write: bool = False) -> None:
        self.folder = folder
        self.path = folder / FILE_NAME
        self.writable = write
        if not write and not self.path.is_file():
            raise self._empty()
        if self.path.exists() and not os.access(self.path, os.R_OK):
            raise ArenaError(
                f"{self.path}: only its owner may read it, since it holds the secret seed and the "
                "bots' code. The report and the CSV files beside it are for everyone."
            )
        with explained(self.path):
            self.db = open_to_write(self.path) if write else open_to_read(self.path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self.db.close()
        if isinstance(error, sqlite3.Error | zlib.error):
            with explained(self.path):
                raise error

    def _empty(self) -> ArenaError:
        return ArenaError(f"{self.folder}: no results here yet. Run the tournament first.")

    def secret_seed(self) -> int:
        """Drawn on first use, and kept for good. It must never be shown."""
        query = "SELECT value FROM facts WHERE key = 'secret_seed'"
        if not self.db.execute(query).fetchall():
            with self.db:
                row = "secret_seed", str(secrets.randbits(128))
                self.db.execute("INSERT INTO facts VALUES (?, ?)", row)
        return int(self.db.execute(query).fetchall()[0][0])

    def seed_of(self, about: Description) -> int:
        seed = self.secret_seed() if about.seed is None else about.seed
        if not about.deal_salt:
            return seed
        return int.from_bytes(hashlib.sha256(f"{seed} {about.deal_salt}".encode()).digest()[:16])

    def run_numbers(self, *, only_finished: bool = False) -> list[int]:
        query = "SELECT number FROM runs WHERE finished >= ? ORDER BY number"
        return [number for (number,) in self.db.execute(query, (only_finished,)).fetchall()]

    def usual_run(self) -> int:
        """The run that is going on; or else the last that finished; or else the last."""
        if not (numbers := self.run_numbers()):
            raise self._empty()
        finished = self.run_numbers(only_finished=True)
        going_on = not self.writable and is_locked(self.folder)
        return finished[-1] if finished and not going_on else numbers[-1]

    def description(self, number: int) -> Description:
        if 0 < number < 2**63 and (about := read_description(self.db, number)):
            return about
        if not (numbers := self.run_numbers()):
            raise self._empty()
        why = "It was pruned. " if 0 < number < numbers[0] else ""
        raise ArenaError(
            f"{self.folder.name} has no run {number}. {why}It has {ranges(numbers, 'run')}."
        )

    def run(self, number: int | None = None, *, only_with: str = "") -> StoredRun:
        """With no number, the usual one. `only_with` leaves out the tables that lack that bot."""
        about = self.description(self.usual_run() if number is None else number)
        return StoredRun(self.db, self.folder, about, only_with)

    def caveat(self, shown: Description, asked: int | None) -> str | None:
        """What to tell someone who asked for a run, or for none, and is shown this one."""
        if not shown.finished:
            told = "This run is unfinished: these are the games so far."
            stopped = shown.run == self.run_numbers()[-1] and not is_locked(self.folder)
            return f"{told} To go on, run it again." if stopped else told
        if asked is None and (latest := self.run_numbers()[-1]) != shown.run:
            return (
                f"This is run {shown.run}, the last that finished. Run {latest} is unfinished: "
                f"for its games so far, add --run {latest}."
            )
        return None
