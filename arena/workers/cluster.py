"""Workers on other machines, reached through a Dask scheduler."""

import logging
import pickle
import queue
import secrets
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from arena.errors import ArenaError
from arena.games.library import COPY_PREFIX
from arena.version import __version__
from arena.workers.jobs import (
    SHORT_WAIT_SECONDS,
    Job,
    OnError,
    Report,
    Setup,
    killed_workers,
    raise_it,
)
from arena.workers.remote import Files, RemoteReply, RemoteRequest, files_needed, pack_files

CONNECT_SECONDS = 10
NO_WORKER_SECONDS = 60
_FIRST_FETCH_SECONDS = 2
_ALWAYS_SENT_BYTES = 50_000
"""Larger bots and libraries are sent only to a worker that says it lacks them."""
_MOST_PACKED = 10_000

log = logging.getLogger("arena")


def _by_value() -> Callable[[str, bytes], bytes | str]:
    """A local function travels as code, so it also runs where Arena is absent or different."""

    def visit(version: str, request: bytes) -> bytes | str:
        try:
            from arena.version import __version__ as found
        except ImportError:
            return "no Arena installed"
        if found != version:
            return f"Arena {found}"
        from arena.workers.remote import receive

        return receive(request)

    return visit


@dataclass(frozen=True)
class _Attempt:
    setup: Setup
    job: Job
    with_all_files: bool = False
    retrying: bool = False


class ClusterPool:
    """Implements `WorkerPool`. Dask itself gives a lost machine's batches to another."""

    def __init__(self, address: str, folder: Path) -> None:
        try:
            import distributed
        except ImportError:
            raise ArenaError(
                "--cluster needs the cluster extra. Add it with: pip install 'dask[distributed]'"
            ) from None
        self.address = address
        self.folder = folder
        self._run = secrets.token_hex(8)
        self._visit = _by_value()
        self._files: dict[str, Files] = {}
        self._done: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._pending: dict[Any, _Attempt] = {}
        self._threads, self._counted = 0, 0.0
        self._last_had_workers = time.monotonic()
        self._killed = distributed.KilledWorker
        connect: Any = distributed.Client
        try:
            self._client = connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise ArenaError(
                f"no Dask scheduler answers at {address} ({error}). Start one with "
                "`dask scheduler`, and give its address, such as tcp://10.0.0.1:8786."
            ) from None
        try:
            for worker, found in self._to_all(RemoteRequest(self._run)).items():
                self._opened(found, f"the worker {worker}")
        except BaseException:
            self._client.close()
            raise

    def _to_all(self, request: RemoteRequest) -> dict[str, Any]:
        found = self._client.run(self._visit, __version__, pickle.dumps(request), on_error="ignore")
        return dict(found)

    def _opened(self, result: bytes | str, who: str) -> RemoteReply:
        if isinstance(result, str):
            raise ArenaError(
                f"{who} has {result}, and this is Arena {__version__}. Install the same version "
                "on every machine."
            )
        reply: RemoteReply = pickle.loads(result)
        return reply

    def run(
        self,
        jobs: Iterable[tuple[Setup, Job]],
        on_wait: Callable[[], None] = lambda: None,
        on_error: OnError = raise_it,
    ) -> Iterator[tuple[Job, Report]]:
        waiting = iter(jobs)
        self._pending.clear()
        while True:
            # Two for each thread, so that none waits for the round trip.
            while len(self._pending) < 2 * self._count_threads() + 1 and (
                task := next(waiting, None)
            ):
                self._submit(_Attempt(*task))
            if not self._pending:
                return
            try:
                future = self._done.get(timeout=SHORT_WAIT_SECONDS)
            except queue.Empty:
                on_wait()
                continue
            if attempt := self._pending.pop(future, None):
                if isinstance(report := self._collect(future, attempt), Exception):
                    on_error(attempt.job, report)
                elif report:
                    yield attempt.job, report

    def _count_threads(self) -> int:
        now = time.monotonic()
        if now - self._counted > 1:
            try:
                if self._client.status != "running":
                    raise OSError("the connection was closed")
                self._threads, self._counted = sum(self._client.nthreads().values()), now
            except (OSError, RuntimeError, AttributeError) as error:
                raise self._cut_off(error) from None
            if self._threads:
                self._last_had_workers = now
            elif now - self._last_had_workers > NO_WORKER_SECONDS:
                raise ArenaError(
                    f"the scheduler has had no workers for {NO_WORKER_SECONDS} seconds. Start some "
                    f"with `dask worker {self.address}`, and give the same command again."
                )
        return self._threads

    def _cut_off(self, error: BaseException) -> ArenaError:
        return ArenaError(
            f"lost the scheduler at {self.address} ({error}). Finished games are kept, and the "
            "same command resumes."
        )

    def _submit(self, attempt: _Attempt) -> None:
        files = {}
        for name in files_needed(attempt.setup, attempt.job):
            is_library = name.startswith(COPY_PREFIX)
            path = Path(attempt.setup.library or "") if is_library else self.folder / name
            if name not in self._files:
                self._files[name] = pack_files(path)
            if attempt.with_all_files or len(self._files[name]) <= _ALWAYS_SENT_BYTES:
                files[name] = self._files[name]
        request = pickle.dumps(RemoteRequest(self._run, attempt.setup, attempt.job, files))
        future = self._client.submit(self._visit, __version__, request, pure=False)
        self._pending[future] = attempt
        if len(self._files) > _MOST_PACKED:
            self._files.clear()
        future.add_done_callback(self._done.put)

    def _fetch(self, future: Any) -> Any:
        """A finished job's result lies on its worker. If that dies, Dask waits for another."""
        patience = _FIRST_FETCH_SECONDS
        while True:
            try:
                return future.result(timeout=patience)
            except TimeoutError:
                # With workers left, the result may only be large and the network slow.
                patience = 2 * patience if self._count_threads() else _FIRST_FETCH_SECONDS

    def _collect(self, future: Any, attempt: _Attempt) -> Report | Exception | None:
        from concurrent.futures import CancelledError

        try:
            reply = self._opened(self._fetch(future), "a worker")
        except self._killed as error:
            return killed_workers(attempt.job, error.allowed_failures + 1)
        except (CancelledError, OSError) as error:
            raise self._cut_off(error) from None
        finally:
            future.release()
        for record in reply.records:
            log.handle(record)
        if reply.lacks_files:
            self._submit(replace(attempt, with_all_files=True))
        elif reply.result is None:
            if attempt.retrying:
                return killed_workers(attempt.job, 2, reply.last_words)
            self._submit(replace(attempt, retrying=True))
        return reply.result

    def close(self, *, gently: bool) -> None:
        self._pending.clear()
        # If the scheduler is gone, each machine's helper ends by itself once it has been idle.
        with suppress(Exception):
            if self._client.status == "running":
                self._to_all(RemoteRequest(self._run))
        with suppress(Exception):
            self._client.close(timeout=1)
