"""A tournament's results folder while a run holds it: its lock and its logs."""

import fcntl
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from arena.errors import ArenaError
from arena.files import remove_tree
from arena.text import printable

BOT_LOG_BYTES = 1_000_000


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The system drops the lock when its holder ends, however that happens."""
    folder.mkdir(parents=True, exist_ok=True)
    handle = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ArenaError(
                f"{folder} is in use by another run. Wait for it, or give this tournament "
                "another name."
            ) from None
        for leftover in folder.glob(".arena-*"):
            remove_tree(leftover)
        yield
    finally:
        os.close(handle)


class _RunLog(logging.FileHandler):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record), lines=True)

    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk is reported once, by the store, and not for every line."""


@contextmanager
def logging_to(path: Path, *, fresh: bool) -> Iterator[None]:
    handler = _RunLog(path, "w" if fresh else "a", encoding="utf-8")
    handler.setFormatter(logging.Formatter("%(asctime)s %(processName)s %(levelname)s %(message)s"))
    log = logging.getLogger("arena")
    before = log.level, log.propagate
    log.setLevel(logging.INFO)
    log.propagate = False
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(before[0])
        log.propagate = before[1]
        with suppress(OSError):
            handler.close()


class BotLogs:
    def __init__(self, folder: Path) -> None:
        self.folder = folder / "logs"

    def keep_only(self, names: set[str]) -> None:
        for path in self.folder.glob("*.log"):
            if path.stem not in names:
                path.unlink()

    def add(self, name: str, text: str) -> None:
        self.folder.mkdir(exist_ok=True)
        with open(self.folder / f"{name}.log", "ab") as log:
            if (room := BOT_LOG_BYTES - log.tell()) > 0:
                data = printable(text, lines=True).encode()
                if len(data) >= room:
                    data = data[:room].decode(errors="ignore").encode() + b"\n[this log is full]\n"
                log.write(data)
