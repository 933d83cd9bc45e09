"""Inside a Dask worker: each of its threads keeps one ordinary Arena worker for the run.

That keeps trusted bots, and their crashes, out of Dask's own process.
"""

import io
import logging
import os
import pickle
import socket
import tarfile
import tempfile
import threading
from contextlib import suppress
from dataclasses import dataclass, field, replace
from multiprocessing.connection import wait
from pathlib import Path

from arena.files import remove_tree
from arena.games import library
from arena.plugins.snapshots import moved
from arena.workers.jobs import Job, Report, Setup, entries_of
from arena.workers.last_words import last_words
from arena.workers.starting import StartedWorker

Files = bytes
"""A bot's file or folder, as a tar archive."""

_IDLE_SECONDS = 120


def pack_files(path: Path) -> Files:
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz", compresslevel=1) as archive:
        if os.path.lexists(path):
            archive.add(path, path.name)
    return buffer.getvalue()


def files_needed(setup: Setup, job: Job) -> list[str]:
    """By their paths within a worker's folder."""
    bots = [moved(entry, Path()).source.path for entry in entries_of(job)]
    return [*bots, _library_path(setup)] if setup.library else bots


def _library_path(setup: Setup) -> str:
    return f"{library.COPY_PREFIX}{setup.game.library}/{library.NAME}"


@dataclass(frozen=True)
class RemoteRequest:
    """With no job, it ends whatever this machine keeps for the run."""

    run: str
    setup: Setup | None = None
    job: Job | None = None
    files: dict[str, Files] = field(default_factory=dict)


@dataclass
class RemoteReply:
    result: Report | Exception | None = None
    """None if the job was not done: for lack of files, or because its worker died."""
    lacks_files: bool = False
    last_words: str = ""
    records: list[logging.LogRecord] = field(default_factory=list)


class _RemoteWorker(StartedWorker):
    def __init__(self) -> None:
        from distributed import get_worker

        # Dask clears this folder after a worker that was killed.
        within = get_worker().local_directory
        self.folder = Path(tempfile.mkdtemp(prefix="arena-", dir=within)).resolve()
        self.unpacked: set[str] = set()
        super().__init__("worker", self.folder, Path.cwd(), os.cpu_count() or 1, _IDLE_SECONDS)

    def do(self, setup: Setup, job: Job, files: dict[str, Files]) -> RemoteReply:
        for name in files.keys() - self.unpacked:
            with tarfile.open(fileobj=io.BytesIO(files[name])) as archive:
                # The parent made the archive, and a link must stay the link that it was.
                archive.extraction_filter = lambda member, path: member
                archive.extractall((self.folder / name).parent)
            self.unpacked.add(name)
        reply = RemoteReply(lacks_files=not self.unpacked.issuperset(files_needed(setup, job)))
        if setup.library:
            setup = replace(setup, library=str(self.folder / _library_path(setup)))
        with suppress(EOFError, OSError):
            if not reply.lacks_files:
                self.jobs.send((setup, job))
                while self.logs in wait([self.logs, self.jobs]) and self._hear(reply):
                    pass
                reply.result = self.jobs.recv()
        if reply.result is None:
            reply.last_words = last_words(self.folder, self.process.pid, setup.game)
        return reply

    def _hear(self, reply: RemoteReply) -> bool:
        try:
            record = self.logs.recv()
        except EOFError:
            return False
        record.processName = f"{socket.gethostname()}:{self.process.pid}"
        reply.records.append(record)
        return True

    def end(self, patience: float = 0) -> None:
        super().end(patience)
        remove_tree(self.folder)


_workers: dict[tuple[str, int], _RemoteWorker] = {}


def receive(data: bytes) -> bytes:
    request: RemoteRequest = pickle.loads(data)
    for key, worker in list(_workers.items()):
        over = key[0] == request.run and request.job is None
        if over or worker.process.poll() is not None:
            _workers.pop(key, worker).end()
    if request.job is None or request.setup is None:
        return pickle.dumps(RemoteReply())
    key = request.run, threading.get_ident()
    worker = _workers[key] = _workers.get(key) or _RemoteWorker()
    reply = worker.do(request.setup, request.job, request.files)
    if not isinstance(reply.result, Report) and not reply.lacks_files:
        _workers.pop(key, worker).end()
    return pickle.dumps(reply)
