"""One sandboxed process: starting it, talking to it under the meter, and ending it."""

import fcntl
import json
import os
import select
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from arena.errors import ArenaError
from arena.files import remove_tree
from arena.games.catalog import GameSpec
from arena.games.library import copy_of
from arena.players import runtimes
from arena.players.cores import SharedCore
from arena.players.exits import explain_exit, lack_of_memory
from arena.players.launching import Launcher
from arena.players.messages import SMALL_READ_BYTES, frame
from arena.players.meter import Meter
from arena.players.output import LOADING, Transcript
from arena.players.player import PlayerLost
from arena.players.sandbox import surroundings
from arena.players.shared_page import SharedPage, new_page_file
from arena.players.waiting import waits_for_input
from arena.plugins.limits import Limits
from arena.plugins.source import BotSource
from arena.text import clip, printable

_REPLY_BYTES = 3 << 20
"""Room for the largest answer, even if it is all floats."""
_REPLY_BYTES_PER_INSTANCE = 16_384
_PIPE_BYTES = 1 << 18
_SECONDS_TO_DECODE_A_BYTE = 5e-7
"""Several times what it takes. With no limit, a bot could think while it was thought to decode."""
_UNFLUSHED_SECONDS = 5
_UNFLUSHED = "It is waiting for input, with its answer unsent. Flush stdout after each line"
_UNENDED = "Its answer has no newline at its end. Finish each line with one"
_BYTES_OF_A_FORK = 4 << 20
"""About what a new process costs, apart from the memory that it shares with its parent."""


@dataclass(frozen=True)
class ProcessHome:
    """What all the bots' processes of one worker share."""

    folder: str
    """Where scratch folders are made."""
    workspace: str
    """Like `folder`, it stays unreadable even if it lies among Python's libraries."""
    launcher: Launcher
    core: SharedCore


@lru_cache(maxsize=64)
def _readable(runtime: tuple[str, ...], *private: str) -> list[str]:
    return surroundings.readable(list(runtime), list(private))


class BotProcess:
    """Any method that raises `PlayerLost` has ended the process first."""

    def __init__(
        self,
        source: BotSource,
        limits: Limits,
        home: ProcessHome,
        transcript: Transcript,
        game: GameSpec,
        command: Sequence[str] = (),
        runtime: Sequence[str] = (),
    ) -> None:
        """A program has a `command`, which may read `runtime`."""
        self.source = source
        self.transcript = transcript
        self.label: int | None = None
        """The instance that output belongs to, for a program, which cannot mark its own."""
        self.scratch = tempfile.mkdtemp(prefix="scratch-", dir=home.folder)
        self._is_program = bool(command)
        self._shared_core = home.core
        self._core: int | None = None
        self._launch(home, None if command else game)
        self.alive = True
        self._received = b""
        self._so_far = bytearray()
        """The reply that was last waited for, as far as it came."""
        transcript.tail = b""
        transcript.mark(LOADING)

        # Our own start-up is not the bot's to pay for, however tight its limits.
        self.meter = Meter(self._started.pid, self._page, self.scratch, source.shown)
        library = copy_of(game.library)
        readable = [*_readable(tuple(runtime), home.folder, home.workspace), source.path, library]
        plan = (
            surroundings.python_path(),
            source.path if command else self.scratch,
            list(filter(None, readable)),
            self.scratch,
            limits.memory_mb,
            list(runtimes.fitted(command, self.scratch, limits.memory_mb)),
            library,
        )
        try:
            self.missing: list[str] = json.loads(self.ask(frame(plan, True), (), loading=True))
        except PlayerLost as lost:
            words = transcript.tail.decode(errors="replace").strip()[-500:]
            raise ArenaError(f"cannot start a process for {lost}. {words}") from None
        self._bytes_at_first = self.meter.resident()
        if not command:
            self._load_the_game(game, limits)
        self.meter.hold_to(limits)

    def _load_the_game(self, game: GameSpec, limits: Limits) -> None:
        """No bot's code has run yet, so whatever goes wrong is the game's doing."""
        try:
            problem = json.loads(self.ask(frame(game, False), (), loading=True))
        except PlayerLost as lost:
            words = self.transcript.tail.decode(errors="replace").strip()[-300:]
            problem = words or lost.fault.detail.removeprefix(self.source.shown + ": ")
        if problem:
            self.stop()
            raise ArenaError(
                f"{game.source} cannot be loaded in the sandbox, where each bot gets a copy of the "
                f"game: {printable(problem).rstrip('.')}.\nThere it has {limits.memory_mb} MB, and "
                "can read no files but those in library/. Put what it needs there or in its "
                "options, or run with --trusted."
            )

    def _launch(self, home: ProcessHome, game: GameSpec | None) -> None:
        page_file = new_page_file(home.folder)
        self._page = SharedPage(page_file)
        self._page.instance[0] = LOADING
        (their_requests, self._requests), (self._replies, their_replies) = os.pipe(), os.pipe()
        self._output, their_output = os.pipe()
        theirs = (their_requests, their_replies, page_file)
        try:
            self._started = home.launcher.launch(game, their_output, theirs)
        finally:
            for end in (*theirs, their_output):
                os.close(end)
        for end in (self._requests, self._replies, self._output):
            os.set_blocking(end, False)
        self._poll = select.poll()
        self._poll.register(self._replies, select.POLLIN)
        self._poll.register(self._output, select.POLLIN)
        self._just_a_reply = [(self._replies, select.POLLIN)]
        self._has_large_pipe = False

    def ask(self, request: bytes, instances: Sequence[int], loading: bool = False) -> bytes:
        """Send a request, and wait for one line. This runs for each move of a bot that is alone."""
        if len(request) > select.PIPE_BUF or self._received:
            return self.exchange(request, instances, 1, loading)[0]
        meter, shared = self.meter, self._shared_core
        try:
            if meter.open(instances, loading) >= shared.next_choice or self._core != shared.core:
                self._join_the_worker()
            try:
                sent = os.write(self._requests, request)
            except OSError:
                sent = 0
            # A pipe takes so short a request whole, or not at all.
            unsent = b"" if sent else bytes(self._write(request, registered=False))
            if sent and self._poll.poll(meter.tick_ms) == self._just_a_reply:
                data = os.read(self._replies, SMALL_READ_BYTES)
                line, newline, self._received = data.partition(b"\n")
                if newline:
                    meter.close()
                    return line
                self._received = data
            return self._wait(unsent, instances, 1)[0]
        except PlayerLost as lost:
            raise self._ended_by(lost, loading) from None

    def hand_over(self, request: bytes, instances: Sequence[int]) -> None:
        """Have large views decoded ahead of the move, at no charge for the time that takes."""
        self.meter.excuse(_SECONDS_TO_DECODE_A_BYTE * len(request))
        self.ask(request, instances)
        self.meter.excuse(0)

    def exchange(
        self, request: bytes, instances: Sequence[int], lines: int, loading: bool = False
    ) -> list[bytes]:
        """Send a request of any size, and wait for so many lines."""
        if len(request) > _PIPE_BYTES // 4 and not self._has_large_pipe:
            # Not from the start: a user's pipes may together hold only so much.
            self._has_large_pipe = True
            with suppress(OSError, AttributeError):
                fcntl.fcntl(self._requests, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
        try:
            self.meter.open(instances, loading)
            self._join_the_worker()
            return self._wait(self._write(memoryview(request), registered=False), instances, lines)
        except PlayerLost as lost:
            raise self._ended_by(lost, loading) from None

    def _join_the_worker(self) -> None:
        shared = self._shared_core
        if time.monotonic() >= shared.next_choice:
            shared.choose()
        if self._core != shared.core:
            self._core = shared.core
            shared.bring(self._started.pid)

    def _wait(
        self, unsent: bytes | memoryview, instances: Sequence[int], lines: int
    ) -> list[bytes]:
        meter = self.meter
        received = self._so_far = bytearray(self._received)
        count = received.count(b"\n")
        # A program answers each instance with a line of its own, which shows where it is.
        by_lines = self._is_program and len(instances) > 1
        while unsent or count < lines:
            before = count
            for end, _ in self._poll.poll(meter.tick_ms):
                if end == self._replies:
                    received += (data := self._read_reply(len(received), len(instances)))
                    count += data.count(b"\n")
                elif end == self._output:
                    self._read_output()
                else:
                    unsent = self._write(unsent, registered=True)
            current = instances[count] if count < len(instances) else None
            if by_lines and instances[before:count]:
                meter.answered(instances[before:count], current)
            if unsent or count < lines:
                meter.look(current if by_lines else self._page.instance[0], self._has_replied)
                if meter.asleep > _UNFLUSHED_SECONDS and self._waits_for_input():
                    raise PlayerLost("timeout", f"{self.source.shown}: did not answer")
        meter.close()
        *replies, self._received = bytes(received).split(b"\n", lines)
        return replies

    def _has_replied(self) -> bool:
        return any(end == self._replies for end, _ in self._poll.poll(0))

    def _ended_by(self, lost: PlayerLost, loading: bool) -> PlayerLost:
        kind, detail = lost.fault.kind, lost.fault.detail
        if kind in ("timeout", "load"):
            if not self._is_program:
                self._ask_where_it_is()
            elif self._so_far.endswith(b"}"):
                detail = f"{detail}. {_UNENDED}"
            elif self._waits_for_input():
                detail = f"{detail}. {_UNFLUSHED}"
        self.stop()
        return PlayerLost("load" if loading else kind, detail)

    def _waits_for_input(self) -> bool:
        """Whether a program is asleep on its stdin, which it will be for ever."""
        return self._is_program and self.meter.asleep > 0 and waits_for_input(self._started.pid)

    def _write(self, data: bytes | memoryview, registered: bool) -> bytes | memoryview:
        """Returns what did not fit."""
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

    def _read_reply(self, so_far: int, instances: int) -> bytes:
        data = os.read(self._replies, 65_536)
        if not data:
            raise self._death()
        if so_far + len(data) > _REPLY_BYTES + _REPLY_BYTES_PER_INSTANCE * instances:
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
        self.transcript.mark(self._page.instance[0])
        self._signal(signal.SIGUSR1)
        with suppress(subprocess.TimeoutExpired):
            self._started.wait(0.2)

    def _death(self) -> PlayerLost:
        try:
            status = self._started.wait(1)
        except subprocess.TimeoutExpired:
            return PlayerLost("crash", f"{self.source.shown}: closed its line to the referee")
        self.drain()
        words = self.transcript.tail.decode(errors="replace")
        return explain_exit(self.source, self.meter.limits, status, words)

    def parse(self, line: bytes) -> Any:
        try:
            return json.loads(line.decode())
        except (ValueError, RecursionError):
            text = clip(line[:200].decode(errors="replace"), 60)
            lost = self.broke(f"wrote {text!r}, which is not JSON. Log to stderr")
            words = (self.transcript.tail + line + self._received[:1000]).decode(errors="replace")
            raise lack_of_memory(self.source.shown, self.meter.limits, words) or lost from None

    def broke(self, what: str) -> PlayerLost:
        self.stop()
        return PlayerLost("illegal", printable(f"{self.source.shown}: broke the protocol: {what}"))

    def own_bytes(self) -> int:
        """About how much memory its ending would free."""
        return max(self.meter.about_resident() - self._bytes_at_first, 0) + _BYTES_OF_A_FORK

    def _signal(self, number: int) -> None:
        if self._started.returncode is None:
            with suppress(ProcessLookupError):
                os.kill(self._started.pid, number)

    def pause(self, paused: bool) -> None:
        """Between its batches a process is stopped, so that its threads take no one's core."""
        # Elsewhere a process must watch for its worker's death itself, which a stopped one cannot.
        if sys.platform == "linux":
            self._signal(signal.SIGSTOP if paused else signal.SIGCONT)

    def stop(self) -> None:
        if not self.alive:
            return
        self.alive = False
        if self._started.returncode is None:
            # The whole group, for systems where a bot can start processes.
            with suppress(OSError):
                os.killpg(self._started.pid, signal.SIGKILL)
            self._signal(signal.SIGKILL)  # it may not have made its group yet
        self._started.wait()
        self.drain()
        for end in (self._requests, self._replies, self._output):
            os.close(end)
        self._page.close()
        remove_tree(self.scratch)
