"""Starting a worker's process.

It is a plain subprocess. `multiprocessing` would run the caller's script again, would leave a
process of its own behind in a notebook, and cannot be used inside a Dask worker.
"""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from multiprocessing.connection import Pipe
from pathlib import Path

from arena.workers.jobs import WORKER_ENVIRONMENT

_BOOT = (
    "import sys; sys.path[:] = sys.argv[4:]; "
    "from arena.workers.serving import serve_on_pipes; serve_on_pipes()"
)


class StartedWorker:
    """`workers` is how many share the machine. After `idle_seconds` with no job, it ends."""

    def __init__(
        self, name: str, folder: Path, workspace: Path, workers: int, idle_seconds: float | None
    ) -> None:
        self.jobs, theirs = Pipe()
        self.logs, their_logs = Pipe(duplex=False)
        ends = theirs.fileno(), their_logs.fileno()
        paths = [os.path.abspath(entry) for entry in sys.path]
        command = [sys.executable, "-P", "-c", _BOOT, *map(str, (os.getpid(), *ends)), *paths]
        # The child inherits this, so Ctrl-C cannot catch it before it is ready to ignore it.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            with theirs, their_logs:
                self.process = subprocess.Popen(
                    command,
                    stdin=subprocess.DEVNULL,
                    pass_fds=ends,
                    env=os.environ | WORKER_ENVIRONMENT,
                )
            self.send((name, folder, workspace, workers, idle_seconds))
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        except BaseException:  # such as the Ctrl-C that was held back
            if hasattr(self, "process"):
                StartedWorker.end(self)
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            raise

    def send(self, message: object) -> None:
        with suppress(OSError):  # if it is dead, the wait for its report finds that out
            self.jobs.send(message)

    def end(self, patience: float = 0) -> None:
        """It has so many seconds to end by itself."""
        if patience:
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(patience)
        self.process.kill()
        self.process.wait()
        self.jobs.close()
