"""A tournament's results folder while a run holds it: its lock and its logs."""

import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from arena.files import remove_tree
from arena.locks import locked
from arena.store.database import Store
from arena.store.description import Description
from arena.text import printable

BOT_LOG_BYTES = 1_000_000


def lock_on(folder: Path) -> AbstractContextManager[None]:
    busy = f"{folder} is in use by another run. Wait for it, or give this tournament another name."
    return locked(folder, busy)


@contextmanager
def held(folder: Path) -> Iterator[Store]:
    """The folder's store, for the one command that may write it."""
    with lock_on(folder), Store(folder, write=True) as store:
        for leftover in folder.glob(".arena-*"):
            remove_tree(leftover)
        yield store


class _RunLog(logging.FileHandler):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record), lines=True)

    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk is reported once, by the store, and not for every line."""


@contextmanager
def logging_to(path: Path, *, batches: bool = True) -> Iterator[None]:
    """A server leaves out the line for each batch, which over weeks would fill a disk."""
    handler = _RunLog(path, encoding="utf-8")
    handler.setFormatter(logging.Formatter("%(asctime)s %(processName)s %(levelname)s %(message)s"))
    handler.setLevel(logging.INFO if batches else logging.WARNING)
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
    """logs/BOT.log is of the bot's present version. The log of an earlier one lies in a folder
    that is named for the last run which had it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder / "logs"

    def begin_run(self, store: Store, about: Description) -> None:
        before = store.description(about.run - 1).versions if about.run > 1 else {}
        versions = {} if about.fresh else about.versions
        for path in self.folder.glob("*.log"):
            if (version := before.get(path.stem, 0)) != versions.get(path.stem):
                (aside := self.folder / f"run_{about.run - 1}").mkdir(exist_ok=True)
                path.replace(aside / f"{path.stem}.v{version}.log")
        # A version that comes back has its games again, and so gets its log again.
        for name, version in versions.items() - before.items():
            if earlier := list(self.folder.glob(f"run_*/{name}.v{version}.log")):
                max(earlier, key=lambda path: _run_of(path.parent)).replace(
                    self.folder / f"{name}.log"
                )

    def drop_before(self, run: int) -> None:
        for aside in self.folder.glob("run_*/"):
            if 0 <= _run_of(aside) < run:
                remove_tree(aside)

    def add(self, name: str, text: str) -> None:
        self.folder.mkdir(exist_ok=True)
        with open(self.folder / f"{name}.log", "ab") as log:
            if (room := BOT_LOG_BYTES - log.tell()) > 0:
                data = printable(text, lines=True).encode()
                if len(data) >= room:
                    data = data[:room].decode(errors="ignore").encode() + b"\n[this log is full]\n"
                log.write(data)


def _run_of(aside: Path) -> int:
    digits = aside.name.removeprefix("run_")
    return int(digits) if digits.isdecimal() else -1
