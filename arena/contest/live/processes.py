"""The processes beside the site: the engine, the checker, and grading when it is asked for.

They share nothing with the site but the record, so it stays quick whatever they do.
"""

import logging
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from pathlib import Path
from types import ModuleType

from arena.contest.terms import Terms, read_terms
from arena.errors import ArenaError
from arena.games.watchdog import watching_games
from arena.players.sandbox.confinement import die_with
from arena.text import printable
from arena.workers.jobs import WORKER_ENVIRONMENT

# The one start method that every system and Python version has, and that is safe with threads.
_SPAWN = multiprocessing.get_context("spawn")
_READY = ""
_PATIENCE_SECONDS = 20


@dataclass(frozen=True)
class Served:
    """What the command line said."""

    file: str
    workspace: Path
    workers: int | None = None
    cluster: str | None = None


Task = Callable[[Served, Callable[[], None]], None]
"""It calls its second argument once it has all that it needs."""


def engine(served: Served, on_ready: Callable[[], None]) -> None:
    from arena.contest.live.engine import play_forever

    os.nice(15)
    play_forever(_terms_of(served), served.cluster, on_ready)


def checker(served: Served, on_ready: Callable[[], None]) -> None:
    from arena.contest.live.checker import check_forever

    os.nice(8)
    terms = _terms_of(served)
    on_ready()
    check_forever(terms)


def grader(served: Served, on_ready: Callable[[], None]) -> None:
    """It is ready only when it has finished."""
    from arena.contest.grading import grade
    from arena.running.runner import Watcher

    os.nice(15)
    done = grade(served.file, served.workspace, Watcher())
    (done.folder / "notices.txt").write_text("\n".join(done.notices), encoding="utf-8")
    on_ready()


def _terms_of(served: Served) -> Terms:
    terms = read_terms(served.file, served.workspace)
    t = terms.tournament.overridden(served.workers, trusted=False)
    terms.tournament = replace(t, needs_sandbox=True)
    return terms


class Helper:
    """One such process. Start it from a thread that lasts, since it ends when that does."""

    def __init__(self, task: Task, served: Served) -> None:
        self.task = task
        self._news, theirs = _SPAWN.Pipe(duplex=False)
        arguments = os.getpid(), task, served, theirs
        self._process = _SPAWN.Process(target=_run, args=arguments, name=task.__name__)
        with _clean_start():
            self._process.start()
        theirs.close()
        self._error = ""

    @property
    def is_running(self) -> bool:
        return self._process.is_alive()

    def wait_until_ready(self) -> None:
        if (news := self._next_news()) != _READY:
            raise ArenaError(news or f"the {self.task.__name__} ended as it started.")

    def error(self) -> str:
        """Of one that has ended: why, unless it had finished."""
        while (news := self._next_news()) is not None:
            self._error = news
        code = self._process.exitcode
        return self._error or (f"it ended with code {code}" if code else "")

    def _next_news(self) -> str | None:
        try:
            return str(self._news.recv())
        except EOFError:
            return None

    def stop(self) -> None:
        self._process.terminate()
        self._process.join(_PATIENCE_SECONDS)
        self._process.kill()
        self._process.join()
        self._news.close()


def _run(parent: int, task: Task, served: Served, news: Connection) -> None:
    # Ctrl-C reaches the whole process group, and it is the site's to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _leave)
    die_with(parent)
    to_terminal = _Printable()
    to_terminal.setLevel(logging.ERROR)
    logging.getLogger("arena").addHandler(to_terminal)
    try:
        with watching_games():
            task(served, lambda: news.send(_READY))
    except (ArenaError, OSError) as error:
        news.send(str(error))
    except SystemExit:
        pass
    # At once: its workers end with it, and no thread is left time to start another.
    os._exit(0)


def _leave(*signal_and_frame: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    sys.exit()


class _Printable(logging.StreamHandler):  # type: ignore[type-arg]
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record), lines=True)


@contextmanager
def _clean_start() -> Iterator[None]:
    """Spawning runs the caller's script again, unless it finds no `__main__` to run."""
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    before = {name: os.environ.get(name) for name in WORKER_ENVIRONMENT}
    os.environ.update(WORKER_ENVIRONMENT)
    # The child inherits this, so Ctrl-C cannot catch it before it is ready to ignore it.
    resource_tracker.ensure_running()
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        sys.modules["__main__"] = main
        for name, value in before.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
