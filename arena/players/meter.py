"""A bot's time and memory, measured from outside its process.

The worker looks in at every tick and charges the time since the last to the instance that the bot
is on, as a sampling profiler would. So no clock is read for each move, and the total is exact
whatever the bot reports.
"""

import os
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from arena.players.player import PlayerLost
from arena.players.sandbox.scratch import SCRATCH_FILES, SCRATCH_MB, fits
from arena.plugins.limits import Limits

ASLEEP = 1 / 3
"""What a second costs a bot that sleeps or blocks."""
QUEUED = 1 / 100 if sys.platform == "linux" else 1 / 10
"""What a second costs a bot that waits for a core. Only Linux shows which of the two it is."""
_INSPECT_EVERY = 0.1


class Meter:
    def __init__(self, pid: int, limits: Limits, scratch: str, where: str) -> None:
        self.pid = pid
        self.scratch = scratch
        self.where = where
        self.spent: dict[int, float] = {}
        """Seconds by instance."""
        self.longest = 0.0
        self.total = 0.0
        """CPU seconds, plus what waiting has cost."""
        self._process: Any = None
        self._cpu = self._charged = self._closed = self._inspected = 0.0
        self.hold_to(limits)
        self.open((), loading=True)

    def hold_to(self, limits: Limits) -> None:
        self.limits = limits
        self.tick = min(max(min(limits.move_ms, limits.game_ms) / 20_000, 0.001), 0.02)

    def open(self, instances: Sequence[int], loading: bool = False) -> None:
        """A request goes out. CPU time that threads used since the last one counts towards it."""
        self._instances = instances
        self._loading = loading
        self._allowed = (self.limits.load_ms if loading else self.limits.move_ms) / 1000
        self._opened = self._since = self.total
        self._current = instances[0] if instances else None
        self._looked = time.monotonic()

    def look(self, instance: int | None) -> None:
        """The reply is still awaited, and the bot says that it is on `instance`."""
        now = time.monotonic()
        if now - self._looked < self.tick / 2:
            return
        # Capped, since the worker itself may have been held up: by Ctrl-Z, or by a laptop's lid.
        waited = min(now - self._looked, 5 * self.tick) - self._read_clock()
        self._looked = now
        if waited > self.tick / 2:
            self.total += waited * (ASLEEP if self._asleep() else QUEUED)
        if instance != self._current and instance in self._instances:
            self._current, self._since = instance, self.total
        self._check_move(self.total - self._since)
        self._charge(() if self._current is None else (self._current,))
        self._inspect(now)

    def close(self) -> None:
        """The reply has come."""
        single, now = len(self._instances) <= 1, time.monotonic()
        if not single and now - self._closed < self.tick / 4:
            return  # what it used is on the clock, for the next reading
        self._closed = now
        self._read_clock()
        self._check_move(self.total - self._opened if single else 0)
        if single or self.total - self._charged >= self.tick:
            self._charge(self._instances)
        self._inspect(now)

    def forget(self, instances: Sequence[int]) -> None:
        """Their games are over, and their numbers may be used again."""
        for instance in instances:
            self.spent.pop(instance, None)

    def _check_move(self, seconds: float) -> None:
        mean = (self.total - self._opened) / (len(self._instances) or 1)
        seconds = seconds if seconds > mean else mean
        if seconds > self._allowed:
            if self._loading:
                raise self._lost("load", f"took over {self.limits.load_ms} ms to load (load_ms)")
            raise self._lost("timeout", f"took over {self.limits.move_ms} ms for a move (move_ms)")
        if seconds > self.longest and not self._loading:
            self.longest = seconds

    def _charge(self, instances: Sequence[int]) -> None:
        share = (self.total - self._charged) / (len(instances) or 1)
        self._charged = self.total
        spent, allowed = self.spent, self.limits.game_ms / 1000
        for instance in instances:
            spent[instance] = seconds = spent.get(instance, 0.0) + share
            if seconds > allowed:
                raise self._lost(
                    "timeout", f"took over {self.limits.game_ms} ms in a game (game_ms)"
                )

    def _inspect(self, now: float) -> None:
        if now - self._inspected < _INSPECT_EVERY:
            return
        self._inspected = now
        if self.resident() > self.limits.memory_mb << 20:
            raise self._lost("memory", f"used over {self.limits.memory_mb} MB (memory_mb)")
        if not fits(self.scratch, self.pid):
            limit = f"{SCRATCH_MB} MB or {SCRATCH_FILES} files"
            raise self._lost("memory", f"kept over {limit} in its scratch folder")

    def _lost(self, kind: str, what: str) -> PlayerLost:
        return PlayerLost(kind, f"{self.where}: {what}")

    def _read_clock(self) -> float:
        """Add, and return, the CPU time of all the bot's threads since the last reading."""
        try:
            if sys.platform == "linux":
                cpu = time.clock_gettime(~self.pid << 3 | 2)  # as clock_getcpuclockid() gives it
            else:
                cpu = sum(self._psutil().cpu_times()[:2])
        except Exception:  # it has ended, which the worker is about to see
            return 0.0
        used, self._cpu = cpu - self._cpu, cpu
        self.total += used
        return used

    def _asleep(self) -> bool:
        try:
            for thread in os.listdir(f"/proc/{self.pid}/task"):
                with suppress(OSError), open(f"/proc/{self.pid}/task/{thread}/stat", "rb") as stat:
                    if stat.read().rpartition(b") ")[2][:1] in (b"R", b"D"):
                        return False
        except OSError:
            return False
        return True

    def resident(self) -> int:
        """Bytes of memory in use."""
        try:
            if sys.platform == "linux":
                with open(f"/proc/{self.pid}/statm", "rb") as statm:
                    return int(statm.read().split()[1]) * os.sysconf("SC_PAGESIZE")
            return int(self._psutil().memory_info().rss)
        except Exception:
            return 0

    def _psutil(self) -> Any:
        import psutil

        self._process = self._process or psutil.Process(self.pid)
        return self._process
