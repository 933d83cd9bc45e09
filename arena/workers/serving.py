"""The life of a worker process on this machine."""

import gc
import multiprocessing
import os
import signal
import sys
import traceback
from multiprocessing.connection import Connection
from pathlib import Path

from arena.errors import ArenaError
from arena.games.watchdog import watching_games
from arena.players.capacity import allow_all_files
from arena.players.sandbox.confinement import die_with
from arena.workers.last_words import LastWords
from arena.workers.logs import send_logs_to


def serve(
    parent: int,
    jobs: Connection,
    logs: Connection,
    folder: Path,
    workspace: Path,
    workers: int,
    idle_seconds: float | None,
) -> None:
    # Ctrl-C reaches the whole process group, and it is the parent's to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    die_with(parent)
    send_logs_to(logs)
    allow_all_files()
    # What a trusted bot writes past `sys.stdout` must not reach the terminal.
    with open(os.devnull, "r+b") as nothing:
        for standard in (0, 1, 2):
            os.dup2(nothing.fileno(), standard)
    worker = None
    try:
        from arena.workers.worker import Worker

        worker = Worker(folder, workspace, workers, one_core=True)
        gc.freeze()
        gc.set_threshold(20_000)
        words = LastWords(folder)
        with watching_games(words.note_life):
            while jobs.poll(idle_seconds) and (message := jobs.recv()):
                new_setup, job = message
                if new_setup:
                    setup = new_setup
                    words.is_strict = setup.game.is_a_python_file and not setup.trusted
                    words.note_life()
                jobs.send(worker.do(setup, job))
    except Exception as error:
        jobs.send(portable(error))
    finally:
        if worker:
            worker.close()
    # Threads that a trusted bot left running must not keep the process alive.
    os._exit(0)


def serve_on_pipes() -> None:
    """What `StartedWorker` runs."""
    parent, job_end, log_end = map(int, sys.argv[1:4])
    jobs = Connection(job_end)
    multiprocessing.current_process().name, *settings = jobs.recv()  # which labels its logs
    serve(parent, jobs, Connection(log_end, readable=False), *settings)


def portable(error: Exception) -> Exception:
    """The error in a form that the parent can raise, whatever its class."""
    if isinstance(error, ArenaError):
        return ArenaError(str(error))
    if isinstance(error, OSError):
        return ArenaError(f"a worker could not go on: {error}. Finished games are kept.")
    return RuntimeError("a worker failed:\n" + "".join(traceback.format_exception(error)))
