"""results.sqlite: every batch played, under a fingerprint of all that its results depend on.

A batch is *live* if the latest run's schedule holds it. Only live batches are ever shown; the
others wait in case a later run wants them again.
"""

from __future__ import annotations

import json
import secrets
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from arena.errors import ArenaError
from arena.store.description import Description
from arena.tournament.records import Packed, Records, unpack_moves
from arena.tournament.tables import Table, table_hash

FORMAT_VERSION = 1
FILE_NAME = "results.sqlite"
_APPLICATION_ID = int.from_bytes(b"Arna")

_SCHEMA = f"""
BEGIN;
CREATE TABLE facts (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE tables (
    id INTEGER PRIMARY KEY, label TEXT NOT NULL UNIQUE, fingerprint TEXT NOT NULL,
    names TEXT NOT NULL, copies TEXT NOT NULL
);
CREATE TABLE batches (
    id INTEGER PRIMARY KEY, table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    start INTEGER NOT NULL, stop INTEGER NOT NULL, divisible INTEGER NOT NULL, body BLOB NOT NULL,
    UNIQUE (table_id, start, stop)
);
CREATE TABLE moves (
    batch_id INTEGER NOT NULL REFERENCES batches ON DELETE CASCADE, number INTEGER NOT NULL,
    moves BLOB NOT NULL, PRIMARY KEY (batch_id, number)
);
CREATE TABLE live (batch_id INTEGER PRIMARY KEY REFERENCES batches ON DELETE CASCADE);
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""
_LIVE = "live JOIN batches ON batches.id = live.batch_id JOIN tables ON tables.id = table_id"


@dataclass(frozen=True)
class StoredTable:
    label: str
    names: tuple[str, ...]
    """In the order that `Records.bots` counts."""
    copies: tuple[int, ...]

    @property
    def seats(self) -> int:
        return sum(self.copies)


class Store:
    """Use it in a `with`, which turns SQLite's errors into messages."""

    def __init__(self, folder: Path, *, write: bool = False) -> None:
        self.folder = folder
        self.path = folder / FILE_NAME
        if not write and not self.path.is_file():
            raise ArenaError(f"{folder}: no results here. Run the tournament first.")
        with self._explained():
            self._db = sqlite3.connect(self.path, timeout=30)
            try:
                self._open(write)
            except BaseException:
                self._db.close()
                raise

    def _open(self, write: bool) -> None:
        version, application = self._one("PRAGMA user_version"), self._one("PRAGMA application_id")
        empty = not self._one("SELECT count(*) FROM sqlite_schema")
        if not empty and application != _APPLICATION_ID:
            raise ArenaError(f"{self.path}: not a store of Arena's. Move it away.")
        if version > FORMAT_VERSION:
            raise ArenaError(
                f"{self.path}: its format is version {version}, and this Arena reads up to "
                f"version {FORMAT_VERSION}. Upgrade Arena."
            )
        if not write:
            if empty:
                raise ArenaError(f"{self.folder}: no results here yet. Run the tournament first.")
            # One snapshot, even while a run is writing.
            self._db.execute("BEGIN")
            return
        self._db.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;"
        )
        if empty:
            self._db.executescript(_SCHEMA)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self._db.close()
        if isinstance(error, sqlite3.Error | zlib.error):
            with self._explained():
                raise error

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise ArenaError(
                f"{self.path}: {error}. Check that the disk has room and the folder is writable, "
                "then give the same command again: finished games are kept."
            ) from None
        except (sqlite3.DatabaseError, zlib.error) as error:
            raise ArenaError(
                f"{self.path} is damaged ({error}). Move it away and run the tournament again."
            ) from None

    def _one(self, query: str, *arguments: object) -> Any:
        row = self._db.execute(query, arguments).fetchone()
        return row and row[0]

    # Reading

    def description(self) -> Description:
        text = self._one("SELECT value FROM facts WHERE key = 'description'")
        if text is None:
            raise ArenaError(f"{self.folder}: no results here yet. Run the tournament first.")
        return Description.from_json(text)

    def secret_seed(self) -> int:
        """Drawn on first use, and kept for good. It must never be shown."""
        query = "SELECT value FROM facts WHERE key = 'secret_seed'"
        if self._one(query) is None:
            with self._db:
                self._set("secret_seed", str(secrets.randbits(128)))
        return int(self._one(query))

    def tables(self) -> list[StoredTable]:
        """The tables with live games: by number of seats, then by label."""
        rows = self._db.execute(f"SELECT DISTINCT label, names, copies FROM {_LIVE}")
        tables = [StoredTable(a, tuple(json.loads(b)), tuple(json.loads(c))) for a, b, c in rows]
        return sorted(tables, key=lambda table: (table.seats, table.label))

    def records(self, table: StoredTable) -> Iterator[Records]:
        """A table's live batches in order, one in memory at a time, without their moves."""
        query = f"SELECT start, stop, divisible, body FROM {_LIVE} WHERE label = ? ORDER BY start"
        for start, stop, divisible, body in self._db.execute(query, (table.label,)):
            yield Packed(start, stop, bool(divisible), body, {}).unpack()

    def batches(self) -> Iterator[tuple[StoredTable, Records]]:
        for table in self.tables():
            for records in self.records(table):
                yield table, records

    def find_game(self, game_id: str) -> tuple[StoredTable, Records, int]:
        """The table, the batch and the number of a game."""
        wanted, _, digits = game_id.strip().lower().partition("-")
        number = int(digits) if digits.isdecimal() and len(digits) < 18 else -1
        query = f"SELECT batches.id FROM {_LIVE} WHERE label = ? AND start <= ? AND stop > ?"
        for table in self.tables():
            if table_hash(table.label) == wanted and (
                batch := self._one(query, table.label, number, number)
            ):
                return table, self.packed(batch).unpack(), number
        raise ArenaError(
            f'{self.folder} has no game "{game_id}". The ids are in faults.csv and in: '
            f"arena export {self.folder.name}"
        )

    def kept_moves(self, table: StoredTable) -> dict[int, list[Any]]:
        """The games of a table whose moves were kept, by number."""
        query = f"SELECT number, moves FROM {_LIVE} JOIN moves USING (batch_id) WHERE label = ?"
        return {n: unpack_moves(m) for n, m in sorted(self._db.execute(query, (table.label,)))}

    def packed(self, batch_id: int, with_moves: bool = True) -> Packed:
        query = "SELECT start, stop, divisible, body FROM batches WHERE id = ?"
        start, stop, divisible, body = self._db.execute(query, (batch_id,)).fetchone()
        query = "SELECT number, moves FROM moves WHERE batch_id = ?"
        moves = self._db.execute(query, (batch_id,)) if with_moves else ()
        return Packed(start, stop, bool(divisible), body, dict(moves))

    # Writing: nothing is kept until `commit`.

    def commit(self) -> None:
        self._db.commit()

    def _set(self, key: str, value: str) -> None:
        self._db.execute("REPLACE INTO facts VALUES (?, ?)", (key, value))

    def describe(self, description: Description) -> None:
        self._set("description", description.to_json())

    def begin_run(self, *, fresh: bool) -> None:
        self._db.execute("DELETE FROM tables" if fresh else "DELETE FROM live")

    def table_id(self, table: Table, fingerprint: str) -> int:
        """Enter a table, dropping whatever it played under another fingerprint."""
        stale = "DELETE FROM tables WHERE label = ? AND fingerprint != ?"
        self._db.execute(stale, (table.label, fingerprint))
        names = json.dumps([entry.name for entry in table.bots])
        row = (table.label, fingerprint, names, json.dumps(table.copies))
        self._db.execute("INSERT OR IGNORE INTO tables VALUES (NULL, ?, ?, ?, ?)", row)
        return int(self._one("SELECT id FROM tables WHERE label = ?", table.label))

    def starting_at(self, table_id: int, start: int) -> list[tuple[int, int, bool]]:
        """The stored batches that begin at this game: id, stop and whether it is divisible."""
        query = "SELECT id, stop, divisible FROM batches WHERE table_id = ? AND start = ?"
        return self._db.execute(query, (table_id, start)).fetchall()

    def add(self, table_id: int, packed: Packed) -> None:
        """It takes the place of any batch of the same games."""
        row = (table_id, packed.start, packed.stop, packed.divisible, packed.body)
        batch_id = self._db.execute(
            "REPLACE INTO batches VALUES (NULL, ?, ?, ?, ?, ?)", row
        ).lastrowid
        moves = [(batch_id, number, data) for number, data in packed.moves.items()]
        self._db.executemany("INSERT INTO moves VALUES (?, ?, ?)", moves)
        self._db.execute("INSERT INTO live VALUES (?)", (batch_id,))

    def revive(self, batch_id: int) -> None:
        self._db.execute("INSERT OR IGNORE INTO live VALUES (?)", (batch_id,))
