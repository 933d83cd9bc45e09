"""contests/NAME/: who takes part, and all that each has handed in. It is the organiser's alone."""

from __future__ import annotations

import json
import os
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Self

from arena.contest.roster import Key
from arena.errors import ArenaError

FILE_NAME = "contest.sqlite"
FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"Arnc")
_PATIENCE_SECONDS = 60
_SWITCHES = ("on_roster", "has_joined", "takes_part", "is_disabled", "marked_late")
_TABLES = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS facts (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS entrants (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL, name TEXT NOT NULL, bot TEXT NOT NULL,
    keys TEXT NOT NULL, email TEXT NOT NULL, deadline TEXT, on_roster INTEGER NOT NULL,
    has_joined INTEGER NOT NULL, takes_part INTEGER NOT NULL, is_disabled INTEGER NOT NULL,
    doubt TEXT NOT NULL, playing INTEGER
);
CREATE TABLE IF NOT EXISTS uploads (
    serial INTEGER PRIMARY KEY, entrant INTEGER NOT NULL REFERENCES entrants,
    number INTEGER NOT NULL, received TEXT NOT NULL, digest TEXT NOT NULL, size INTEGER NOT NULL,
    main TEXT NOT NULL, remarks TEXT NOT NULL, problem TEXT NOT NULL, site TEXT NOT NULL,
    sender TEXT NOT NULL, time TEXT, position REAL, marked_late INTEGER, team TEXT NOT NULL,
    checked_under TEXT, report TEXT NOT NULL, UNIQUE (entrant, number)
);
CREATE TABLE IF NOT EXISTS bot_names (
    name TEXT PRIMARY KEY, entrant INTEGER NOT NULL
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS tokens (entrant INTEGER PRIMARY KEY, hash TEXT NOT NULL UNIQUE);
CREATE TABLE IF NOT EXISTS waiting (
    serial INTEGER PRIMARY KEY, entrant INTEGER NOT NULL, data BLOB
);
CREATE TABLE IF NOT EXISTS challenges (
    number INTEGER PRIMARY KEY AUTOINCREMENT, entrant INTEGER NOT NULL, rival TEXT NOT NULL,
    asked REAL NOT NULL, is_over INTEGER NOT NULL, problem TEXT NOT NULL, game TEXT,
    body BLOB, moves BLOB
);
CREATE INDEX IF NOT EXISTS challenges_by_entrant ON challenges (entrant);
CREATE INDEX IF NOT EXISTS open_challenges ON challenges (number) WHERE NOT is_over;
CREATE TABLE IF NOT EXISTS ratings (
    bot TEXT NOT NULL, period INTEGER NOT NULL, upload INTEGER NOT NULL, time REAL NOT NULL,
    rating REAL NOT NULL, PRIMARY KEY (bot, period, upload)
) WITHOUT ROWID;
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


def contests_root(workspace: Path) -> Path:
    return workspace / "contests"


@dataclass(frozen=True)
class Entrant:
    number: int
    """0 until it is saved."""
    id: str
    name: str
    bot: str
    """The only name of theirs that is public."""
    keys: frozenset[Key] = frozenset()
    email: str = ""
    deadline: datetime | None = None
    on_roster: bool = True
    """False for someone whom only a download has named."""
    has_joined: bool = False
    """Whether they came by a server's code, and chose their own name."""
    takes_part: bool = True
    """False once a roster has left them out."""
    is_disabled: bool = False
    doubt: str = ""
    """Why work that may be theirs was not taken."""
    playing: int | None = None
    """The number of an upload."""

    def playing_among(self, uploads: Sequence[Upload]) -> Upload | None:
        """`uploads` are all of theirs, in order."""
        return uploads[self.playing - 1] if self.playing else None


@dataclass(frozen=True)
class Upload:
    serial: int
    """0 until it is saved."""
    entrant: int
    number: int
    """Among the entrant's, from 1."""
    received: datetime
    digest: str = ""
    """Of the bot's files. Empty if it holds no bot."""
    size: int = 0
    """In bytes."""
    main: str = ""
    remarks: str = ""
    problem: str = ""
    """Why it holds no bot, or the first fault of its check."""
    site: str = ""
    sender: str = ""
    time: datetime | None = None
    """When it was handed in, if that is known."""
    position: float | None = None
    """As `Attempt.order`."""
    marked_late: bool | None = None
    team: str = ""
    """The same for the uploads of students who handed it in together."""
    checked_under: str | None = None
    """A hash of the settings of its check."""
    report: str = ""

    @property
    def passed(self) -> bool:
        return self.checked_under is not None and not self.problem


class Record:
    """Use it in a `with`. Changes are kept only inside a `with record.db`."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._path = folder, folder / FILE_NAME
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Never opened once it is there: closing it would drop every lock that this process holds.
        with suppress(FileExistsError):
            os.close(os.open(self._path, os.O_CREAT | os.O_EXCL, 0o600))
        self.db = sqlite3.connect(self._path, timeout=_PATIENCE_SECONDS)
        self._version = None
        self.db.row_factory = sqlite3.Row
        try:
            self._prepare()
        except BaseException as error:
            self.__exit__(None, error, None)
            raise

    def _prepare(self) -> None:
        if not self.db.execute("SELECT 1 FROM sqlite_schema").fetchall():
            self.db.executescript(_TABLES)
        if self.db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            raise ArenaError(f"{self._path}: not a record of Arena's. Move it away.")
        if self.db.execute("PRAGMA user_version").fetchone()[0] > FORMAT_VERSION:
            raise ArenaError(f"{self._path}: a later Arena wrote it. Upgrade Arena.")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self.db.close()
        if isinstance(error, sqlite3.OperationalError):
            raise ArenaError(
                f"{self._path}: {error}. Check that the disk has room and the folder is writable."
            ) from None
        if type(error) is sqlite3.DatabaseError:
            raise ArenaError(f"{self._path} is damaged ({error}). Restore a backup.") from None

    @staticmethod
    def exists(folder: Path) -> bool:
        return (folder / FILE_NAME).is_file()

    def copy_to(self, folder: Path) -> None:
        with closing(sqlite3.connect(folder / FILE_NAME)) as copy:
            self.db.backup(copy)

    @contextmanager
    def changing(self) -> Iterator[None]:
        """A transaction that no other process can come between, from its first read on."""
        with self.db:
            self.db.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def reading(self) -> Iterator[None]:
        """For several reads that must agree."""
        with self.db:
            self.db.execute("BEGIN")
            yield

    def has_changed(self) -> bool:
        """Whether another connection has changed it since this was last asked."""
        before, self._version = self._version, self.db.execute("PRAGMA data_version").fetchone()[0]
        return bool(before != self._version)

    def facts(self) -> dict[str, str]:
        return dict(map(tuple, self.db.execute("SELECT key, value FROM facts")))

    def set_facts(self, **facts: str) -> None:
        self.db.executemany("REPLACE INTO facts VALUES (?, ?)", facts.items())

    def entrant(self, number: int) -> Entrant | None:
        query = "SELECT * FROM entrants WHERE takes_part AND number = ?"
        return next(
            (Entrant(**_read(row)) for row in self.db.execute(query, (number,)).fetchall()), None
        )

    def uploads_of(self, entrant: int) -> list[Upload]:
        query = "SELECT * FROM uploads WHERE entrant = ? ORDER BY number"
        return [Upload(**_read(row)) for row in self.db.execute(query, (entrant,)).fetchall()]

    def playing(self) -> list[tuple[Entrant, Upload]]:
        """The entries, the newest last."""
        entrants = {entrant.number: entrant for entrant in self.entrants()}
        query = (
            "SELECT uploads.* FROM entrants JOIN uploads ON entrant = entrants.number "
            "AND uploads.number = playing WHERE takes_part AND NOT is_disabled ORDER BY serial"
        )
        uploads = (Upload(**_read(row)) for row in self.db.execute(query).fetchall())
        return [(entrants[u.entrant], u) for u in uploads if u.entrant in entrants]

    def entrants(self, *, also_former: bool = False) -> list[Entrant]:
        query = "SELECT * FROM entrants WHERE takes_part >= ? ORDER BY number"
        return [Entrant(**_read(row)) for row in self.db.execute(query, (not also_former,))]

    def uploads(self) -> dict[int, list[Upload]]:
        """By the entrants' numbers, the oldest first."""
        found = defaultdict(list)
        for row in self.db.execute("SELECT * FROM uploads ORDER BY serial").fetchall():
            found[row["entrant"]].append(Upload(**_read(row)))
        return found

    def save_entrant(self, entrant: Entrant) -> int:
        """Returns its number."""
        number = self._save("entrants", asdict(entrant) | {"number": entrant.number or None})
        self.db.execute("INSERT OR IGNORE INTO bot_names VALUES (?, ?)", (entrant.bot, number))
        return number

    def save_upload(self, upload: Upload) -> int:
        """Returns its serial."""
        return self._save("uploads", asdict(upload) | {"serial": upload.serial or None})

    def _save(self, table: str, values: dict[str, Any]) -> int:
        marks = ", ".join("?" * len(values))
        query = f"REPLACE INTO {table} ({', '.join(values)}) VALUES ({marks})"
        return self.db.execute(query, list(map(_written, values.values()))).lastrowid or 0

    def bot_names(self, entrant: int | None = None) -> list[str]:
        """All that this entrant, or any, has ever gone by."""
        query = "SELECT name FROM bot_names WHERE entrant = coalesce(?, entrant)"
        return [name for (name,) in self.db.execute(query, (entrant,))]


def entrants_in(folder: Path) -> tuple[list[Entrant], dict[int, list[Upload]]]:
    """Those who take part, and their uploads. A contest may have no record."""
    if not Record.exists(folder):
        return [], {}
    with Record(folder) as record:
        return record.entrants(), record.uploads()


def _written(value: object) -> object:
    if isinstance(value, str):  # a file's name may hold bytes that are not text
        return value.encode(errors="replace").decode()
    if isinstance(value, frozenset):
        return json.dumps(sorted(value))
    return value.isoformat() if isinstance(value, datetime) else value


def _read(row: sqlite3.Row) -> dict[str, Any]:
    values = dict(row)
    for name, value in values.items():
        if name == "keys":
            values[name] = frozenset(map(tuple, json.loads(value)))
        elif value is not None and name in ("deadline", "received", "time"):
            values[name] = datetime.fromisoformat(value)
        elif value is not None and name in _SWITCHES:
            values[name] = bool(value)
    return values
