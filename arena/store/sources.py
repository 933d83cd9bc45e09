"""The files that runs used. A *source* is a file or a folder, known by its digest.

Each content is stored once, so a new version of a bot does not store its unchanged data again.
"""

import hashlib
import io
import os
import sqlite3
import zlib
from collections.abc import Collection, Iterator
from itertools import count
from pathlib import Path

from arena.files import files_of
from arena.plugins.source import BotSource

_PART_BYTES = 1 << 22


def add_source(db: sqlite3.Connection, source: BotSource) -> None:
    """`source` is a snapshot. One that could not be copied whole is left out."""
    if has_source(db, source.digest) or BotSource.read(source.path, source.shown) != source:
        return
    for name, file in files_of(source.path):
        is_link = os.path.islink(file)
        with io.BytesIO(os.fsencode(os.readlink(file))) if is_link else open(file, "rb") as stream:
            row = source.digest, os.fsencode(name), is_link, _add_content(db, stream)
        db.execute("INSERT INTO sources VALUES (?, ?, ?, ?)", row)


def has_source(db: sqlite3.Connection, digest: str) -> bool:
    return bool(db.execute("SELECT 1 FROM sources WHERE digest = ? LIMIT 1", (digest,)).fetchall())


def restore_source(db: sqlite3.Connection, digest: str, path: Path) -> None:
    query = "SELECT path, is_link, content FROM sources WHERE digest = ?"
    for name, is_link, content in db.execute(query, (digest,)).fetchall():
        file = path / os.fsdecode(name)
        file.parent.mkdir(parents=True, exist_ok=True)
        if is_link:
            file.symlink_to(os.fsdecode(b"".join(_parts(db, content))))
        else:
            with open(file, "xb") as stream:
                stream.writelines(_parts(db, content))
            # A digest leaves modes out, and any file in a folder may be the program to run.
            file.chmod(0o700 if name else 0o600)


def add_text(db: sqlite3.Connection, text: str) -> str:
    """Returns its digest."""
    return _add_content(db, io.BytesIO(text.encode()))


def read_text(db: sqlite3.Connection, digest: str) -> str:
    return b"".join(_parts(db, digest)).decode()


def keep_only(db: sqlite3.Connection, sources: Collection[str], texts: Collection[str]) -> None:
    stored = db.execute("SELECT DISTINCT digest FROM sources").fetchall()
    unused = [row for row in stored if row[0] not in sources]
    db.executemany("DELETE FROM sources WHERE digest = ?", unused)
    query = "SELECT digest FROM contents EXCEPT SELECT content FROM sources"
    unused = [row for row in db.execute(query).fetchall() if row[0] not in texts]
    db.executemany("DELETE FROM contents WHERE digest = ?", unused)


def _add_content(db: sqlite3.Connection, stream: io.BufferedIOBase) -> str:
    digest = hashlib.file_digest(stream, "sha256").hexdigest()[:32]
    if not db.execute("SELECT 1 FROM contents WHERE digest = ? LIMIT 1", (digest,)).fetchall():
        stream.seek(0)
        for part, data in enumerate(iter(lambda: stream.read(_PART_BYTES), b"")):
            row = digest, part, zlib.compress(data, 1)
            db.execute("INSERT INTO contents VALUES (?, ?, ?)", row)
    return digest


def _parts(db: sqlite3.Connection, digest: str) -> Iterator[bytes]:
    query = "SELECT data FROM contents WHERE digest = ? AND part = ?"
    for part in count():
        if not (rows := db.execute(query, (digest, part)).fetchall()):
            return
        yield zlib.decompress(rows[0][0])
