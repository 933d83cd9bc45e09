"""Starting bots' processes: by a fork on Linux, and by a new Python anywhere else."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Protocol

from arena.errors import ArenaError
from arena.games.catalog import OPENSPIEL, GameSpec
from arena.players import fork_server
from arena.players.messages import frame
from arena.players.sandbox import surroundings

FORKS = sys.platform == "linux"
"""macOS's own libraries are not safe to use after a fork."""

_BOOT = (
    f"import sys; sys.path.insert(0, {str(surroundings.PACKAGE.parent)!r}); import arena; "
    "del sys.path[0]; "
)
_SERVE = "from arena.players.fork_server import serve; serve()"
_RUN = "from arena.players.child import prepare, run; prepare(); run(*map(int, sys.argv[1:]))"


class Started(Protocol):
    """As much of `subprocess.Popen` as is needed."""

    pid: int
    returncode: int | None

    def wait(self, timeout: float | None = None) -> int: ...


def _python(
    code: str, passed: Sequence[int], stdin: int, output: int | None
) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-S", "-P", "-c", _BOOT + code, *map(str, (os.getpid(), *passed))],
        stdin=stdin,
        stdout=output,
        stderr=output,
        pass_fds=passed,
        cwd=os.sep,
        env=surroundings.environment(),
        start_new_session=True,
    )


class Launcher:
    def __init__(self) -> None:
        self._server: subprocess.Popen[bytes] | None = None
        self._games: set[GameSpec] = set()

    def launch(self, game: GameSpec | None, output: int, own: Sequence[int]) -> Started:
        """`own` is the descriptors that `child.run` takes. It will load `game`, if given."""
        if not FORKS:
            return _python(_RUN, own, subprocess.DEVNULL, output)
        if self._server is None:
            self._line, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
            with theirs:
                self._server = _python(_SERVE, [theirs.fileno()], subprocess.PIPE, None)
            self._write(surroundings.python_path())
        if game and game not in self._games and not _runs_other_code(game):
            self._games.add(game)
            self.ask(fork_server.LOAD_GAME, large=game)
        if (pid := self.ask(fork_server.FORK, descriptors=[output, *own])) < 0:
            raise OSError(-pid, f"cannot start a bot's process: {os.strerror(-pid)}")
        return _Forked(self, pid)

    def _write(self, value: object) -> None:
        assert self._server and self._server.stdin
        with suppress(OSError):  # the wait for its reply finds out that it has ended
            self._server.stdin.write(frame(value, plain=False))
            self._server.stdin.flush()

    def ask(
        self, kind: bytes, pid: int = 0, descriptors: Sequence[int] = (), large: object = None
    ) -> int:
        reply = b""
        with suppress(OSError):
            socket.send_fds(
                self._line, [kind + pid.to_bytes(fork_server.NUMBER_BYTES)], descriptors
            )
            if large:
                self._write(large)
            reply = self._line.recv(fork_server.NUMBER_BYTES)
        if not reply:
            raise ArenaError(
                "the process that starts bots has ended, perhaps for lack of memory. Finished "
                "games are kept, and the same command resumes."
            )
        return int.from_bytes(reply, signed=True)

    def close(self) -> None:
        """Any of its processes that still run end with it."""
        if self._server:
            self._line.close()
            self._server.kill()
            self._server.communicate()
            self._server, self._games = None, set()


def _runs_other_code(game: GameSpec) -> bool:
    """Such a game could read a file or start a thread as it loads, so it loads in the sandbox."""
    return game.is_a_python_file or game.source.startswith(OPENSPIEL)


class _Forked:
    def __init__(self, launcher: Launcher, pid: int) -> None:
        self._launcher = launcher
        self.pid = pid
        self.returncode: int | None = None

    def wait(self, timeout: float | None = None) -> int:
        kind = fork_server.WAIT if timeout is None else fork_server.POLL
        started = time.monotonic()
        while self.returncode is None:
            if (status := self._launcher.ask(kind, self.pid)) != fork_server.STILL_RUNNING:
                self.returncode = status
            elif timeout is not None and time.monotonic() - started > timeout:
                raise subprocess.TimeoutExpired("a bot", timeout)
            else:
                time.sleep(0.001)
        return self.returncode
