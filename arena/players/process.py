"""One sandboxed process: starting it, talking to it under the meter, and ending it."""

import fcntl
import json
import os
import select
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from arena.errors import ArenaError
from arena.files import remove_tree
from arena.players import runtimes
from arena.players.child import frame
from arena.players.exits import explain_exit, lack_of_memory
from arena.players.meter import Meter
from arena.players.output import LOADING, Transcript
from arena.players.player import PlayerLost
from arena.players.sandbox import surroundings
from arena.plugins.limits import Limits
from arena.plugins.source import BotSource
from arena.text import clip, printable

_BOOT = (
    f"import sys; sys.path.insert(0, {str(surroundings.PACKAGE.parent)!r}); import arena; "
    "del sys.path[0]; from arena.players.child import main; main()"
)
_REPLY_BYTES = 1 << 20
_REPLY_BYTES_PER_INSTANCE = 16_384
_PIPE_BYTES = 1 << 18


@dataclass(frozen=True)
class Confinement:
    limits: Limits
    folder: str
    """Where scratch folders are made."""
    workspace: str
    """Like `folder`, it stays unreadable even if it lies among Python's libraries."""


class BotProcess:
    """Any method that raises `PlayerLost` has ended the process first."""

    def __init__(
        self,
        source: BotSource,
        confinement: Confinement,
        transcript: Transcript,
        command: Sequence[str] = (),
        runtime: Sequence[str] = (),
    ) -> None:
        self.source = source
        self.transcript = transcript
        self.alive = True
        self.label: int | None = None
        """The instance that output belongs to, for a program, which cannot mark its own."""
        self.scratch = tempfile.mkdtemp(prefix="scratch-", dir=confinement.folder)
        self._cell = tempfile.TemporaryFile(dir=confinement.folder)  # noqa: SIM115
        self._cell.truncate(8)
        os.pwrite(self._cell.fileno(), LOADING.to_bytes(8, sys.byteorder, signed=True), 0)
        (their_requests, self._requests), (self._replies, their_replies) = os.pipe(), os.pipe()
        self._output, their_output = os.pipe()
        passed = (their_requests, their_replies, self._cell.fileno())
        self._popen = subprocess.Popen(
            [sys.executable, "-S", "-P", "-c", _BOOT, *map(str, (os.getpid(), *passed))],
            stdin=subprocess.DEVNULL,
            stdout=their_output,
            stderr=their_output,
            pass_fds=passed,
            cwd=source.path if command else self.scratch,
            env=surroundings.environment(self.scratch),
            start_new_session=True,
        )
        for end in (their_requests, their_replies, their_output):
            os.close(end)
        for end in (self._requests, self._replies, self._output):
            os.set_blocking(end, False)
        with suppress(OSError, AttributeError):
            fcntl.fcntl(self._requests, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
        self._poll = select.poll()
        self._poll.register(self._replies, select.POLLIN)
        self._poll.register(self._output, select.POLLIN)
        self._received = bytearray()
        transcript.tail = b""
        transcript.mark(LOADING)

        # Our own start-up is not the bot's to pay for, however tight its limits.
        self.meter = Meter(self._popen.pid, Limits(), self.scratch, source.shown)
        private = [confinement.folder, confinement.workspace]
        paths = [*surroundings.readable(list(runtime), private), source.path]
        memory_mb = confinement.limits.memory_mb
        command = runtimes.fitted(command, self.scratch, memory_mb)
        plan = (surroundings.python_path(), paths, self.scratch, memory_mb, list(command))
        try:
            self.missing: list[str] = json.loads(
                self.exchange(frame(plan, True), (), loading=True)[0]
            )
        except PlayerLost as lost:
            words = transcript.tail.decode(errors="replace").strip()[-500:]
            raise ArenaError(f"cannot start a process for {lost}. {words}") from None
        self.meter.hold_to(confinement.limits)

    def exchange(
        self,
        request: bytes,
        instances: Sequence[int],
        *,
        lines: int = 1,
        loading: bool = False,
        progress: Callable[[int], int] | None = None,
    ) -> list[bytearray]:
        """Send a request and wait for so many lines. `progress` maps lines come to a instance."""
        meter, received = self.meter, self._received
        meter.open(instances, loading)
        try:
            unsent = self._write(memoryview(request), registered=False)
            count = received.count(b"\n")
            while unsent or count < lines:
                for end, _ in self._poll.poll(meter.tick * 1000):
                    if end == self._replies:
                        count += self._read_reply(len(instances)).count(b"\n")
                    elif end == self._output:
                        self._read_output()
                    else:
                        unsent = self._write(unsent, registered=True)
                if unsent or count < lines:
                    meter.look(progress(count) if progress else self._instance())
            meter.close()
        except PlayerLost as lost:
            if not progress and lost.fault.kind in ("timeout", "load"):
                self._ask_where_it_is()
            self.stop()
            if loading:
                raise PlayerLost("load", lost.fault.detail) from None
            raise
        *replies, self._received = received.split(b"\n", lines)
        return replies

    def _instance(self) -> int:
        # Read, not mapped: a bot could truncate the file, and a mapping would then crash us.
        return int.from_bytes(os.pread(self._cell.fileno(), 8, 0), sys.byteorder, signed=True)

    def _write(self, data: memoryview, registered: bool) -> memoryview:
        try:
            data = data[os.write(self._requests, data) :] if data else data
        except BlockingIOError:
            pass
        except BrokenPipeError:
            raise self._death() from None
        if data and not registered:
            self._poll.register(self._requests, select.POLLOUT)
        elif registered and not data:
            self._poll.unregister(self._requests)
        return data

    def _read_reply(self, instances: int) -> bytes:
        data = os.read(self._replies, 65_536)
        if not data:
            raise self._death()
        self._received += data
        if len(self._received) > _REPLY_BYTES + _REPLY_BYTES_PER_INSTANCE * instances:
            raise PlayerLost("illegal", f"{self.source.shown}: sent a huge answer")
        return data

    def _read_output(self) -> bool:
        try:
            data = os.read(self._output, 65_536)
        except BlockingIOError:
            return False
        if data:
            if self.label is not None:
                self.transcript.mark(self.label)
            self.transcript.add(data)
        else:
            with suppress(KeyError):
                self._poll.unregister(self._output)
        return bool(data)

    def drain(self) -> None:
        for _ in range(32):
            if not self._read_output():
                break

    def _ask_where_it_is(self) -> None:
        """The Python child answers this signal by printing its stack, for the bot's log."""
        self.transcript.mark(self._instance())
        self._popen.send_signal(signal.SIGUSR1)
        with suppress(subprocess.TimeoutExpired):
            self._popen.wait(0.2)

    def _death(self) -> PlayerLost:
        try:
            status = self._popen.wait(1)
        except subprocess.TimeoutExpired:
            return PlayerLost("crash", f"{self.source.shown}: closed its line to the referee")
        self.drain()
        words = self.transcript.tail.decode(errors="replace")
        return explain_exit(self.source, self.meter.limits, status, words)

    def parse(self, line: bytearray, **hooks: Any) -> Any:
        try:
            return json.loads(line.decode(), **hooks)
        except (ValueError, RecursionError):
            text = clip(line[:200].decode(errors="replace"), 60)
            lost = self.broke(f"wrote {text!r}, which is not JSON. Log to stderr")
            words = (self.transcript.tail + line + self._received[:1000]).decode(errors="replace")
            raise lack_of_memory(self.source.shown, self.meter.limits, words) or lost from None

    def broke(self, what: str) -> PlayerLost:
        self.stop()
        return PlayerLost("illegal", printable(f"{self.source.shown}: broke the protocol: {what}"))

    def pause(self, paused: bool) -> None:
        """Between its batches a process is stopped, so that its threads take no one's core."""
        # Elsewhere a process must watch for its worker's death itself, which a stopped one cannot.
        if sys.platform == "linux":
            self._popen.send_signal(signal.SIGSTOP if paused else signal.SIGCONT)

    def stop(self) -> None:
        if not self.alive:
            return
        self.alive = False
        if self._popen.returncode is None:
            # The whole group, for systems where a bot can start processes.
            with suppress(OSError):
                os.killpg(self._popen.pid, signal.SIGKILL)
        self._popen.wait()
        self.drain()
        for end in (self._requests, self._replies, self._output):
            os.close(end)
        self._cell.close()
        remove_tree(self.scratch)
