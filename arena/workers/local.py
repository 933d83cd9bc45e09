"""Worker processes on this machine."""

import logging
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from multiprocessing.connection import wait
from pathlib import Path

from arena.workers.job_queue import JobQueue, names_in
from arena.workers.jobs import (
    SHORT_WAIT_SECONDS,
    Job,
    OnError,
    Report,
    Setup,
    killed_workers,
    raise_it,
)
from arena.workers.last_words import last_words
from arena.workers.logs import Receiver
from arena.workers.starting import StartedWorker

log = logging.getLogger("arena")


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # a container's quota, if it has one
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores, -(-quota // period))
    return cores


class _WorkerProcess(StartedWorker):
    """One worker process, and the job that it is on."""

    def __init__(self, name: str, folder: Path, workspace: Path, workers: int) -> None:
        super().__init__(name, folder, workspace, workers, None)
        self.name = name
        self.receiver = Receiver(name, self.logs)
        self.setup: Setup | None = None
        self.job: Job | None = None
        self.retrying = False
        self.bots: set[str] = set()
        """The names of those that it has loaded."""
        log.info("started %s, process %s", name, self.process.pid)

    def give(self, setup: Setup, job: Job, retrying: bool) -> None:
        # A setup may hold a large game file, so it is sent only when it changes.
        self.send((None if setup is self.setup else setup, job))
        self.setup, self.job, self.retrying = setup, job, retrying
        self.bots |= names_in(job)

    def ask_to_leave(self) -> None:
        self.send(None)

    def end(self, patience: float = 0) -> None:
        super().end(patience)
        self.receiver.close()


class LocalPool:
    """Implements `WorkerPool`. Workers start when there is work for them."""

    def __init__(self, size: int, folder: Path, workspace: Path) -> None:
        self.size = size
        self.folder = folder
        self._workspace = workspace
        self._workers: list[_WorkerProcess] = []
        self._started = 0

    def run(
        self,
        jobs: Iterable[tuple[Setup, Job]],
        on_wait: Callable[[], None] = lambda: None,
        on_error: OnError = raise_it,
    ) -> Iterator[tuple[Job, Report]]:
        waiting = JobQueue(jobs)
        again: deque[tuple[Setup, Job]] = deque()
        # A caller may leave off early. What its workers were still doing is of no use to this one.
        for worker in [worker for worker in self._workers if worker.job]:
            self._retire(worker)
        self._give_jobs(waiting, again)
        while busy := {worker.jobs: worker for worker in self._workers if worker.job}:
            if not (ready := wait(list(busy), SHORT_WAIT_SECONDS)):
                on_wait()
            elif done := self._collect(
                next(w for end, w in busy.items() if end is ready[0]), again
            ):
                job, report = done
                # Before the caller stores the report, so that the worker does not wait for that.
                self._give_jobs(waiting, again)
                if isinstance(report, Exception):
                    on_error(job, report)
                else:
                    yield job, report
            self._give_jobs(waiting, again)

    def _collect(
        self, worker: _WorkerProcess, again: deque[tuple[Setup, Job]]
    ) -> tuple[Job, Report | Exception] | None:
        """None if the worker died, and its job is to be tried again."""
        job, worker.job = worker.job, None
        assert job and worker.setup
        try:
            report: Report | Exception = worker.jobs.recv()
        except (EOFError, OSError):
            log.warning("%s died on %s", worker.name, job)
            self._retire(worker)
            if not worker.retrying:
                again.append((worker.setup, job))
                return None
            words = last_words(self.folder, worker.process.pid, worker.setup.game)
            return job, killed_workers(job, 2, words)
        if isinstance(report, Exception):
            self._retire(worker)
        else:
            worker.bots -= report.dropped
        return job, report

    def _give_jobs(self, waiting: JobQueue, again: deque[tuple[Setup, Job]]) -> None:
        while (idle := [w for w in self._workers if not w.job]) or len(self._workers) < self.size:
            retrying = bool(again)
            task = again.popleft() if again else waiting.take(idle[-1].bots if idle else ())
            if task is None:
                return
            if not idle:
                self._started += 1
                name = f"worker-{self._started}"
                self._workers.append(_WorkerProcess(name, self.folder, self._workspace, self.size))
            (idle or self._workers)[-1].give(*task, retrying)

    def _retire(self, worker: _WorkerProcess) -> None:
        self._workers.remove(worker)
        worker.end(0)

    def close(self, *, gently: bool) -> None:
        """An idle worker is asked to leave, so that it waits for its bots' processes."""
        asked = [worker for worker in self._workers if gently and not worker.job]
        for worker in asked:
            worker.ask_to_leave()
        while self._workers:
            worker = self._workers.pop()
            worker.end(10 if worker in asked else 0)
