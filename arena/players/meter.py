"""A bot's time and memory, measured from outside its process.

While it waits, the worker looks in at every tick and charges the time since the last to the
instance that the bot is on, as a sampling profiler would. So no clock is read for each move of a
large message, and the total is exact whatever the bot reports. A request for one instance is
timed to within a millisecond.
"""

import math
import os
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from arena.players.player import PlayerLost
from arena.players.sandbox.scratch import SCRATCH_FILES, SCRATCH_MB, fits
from arena.players.shared_page import SharedPage
from arena.players.usage import Usage
from arena.plugins.clock import ASLEEP, reserve
from arena.plugins.limits import Limits

QUEUED = 1 / 100 if sys.platform == "linux" else 1 / 10
"""What a second costs a bot that waits for a core. Only Linux shows which of the two it is."""
_INSPECT_EVERY = 0.1
_LITTLE_TIME = 0.01
"""In less CPU time than this, a bot cannot fill much memory or disk."""


class Meter:
    def __init__(self, pid: int, page: SharedPage, scratch: str, where: str) -> None:
        """Until `hold_to`, the default limits apply."""
        self.pid = pid
        self.scratch = scratch
        self.where = where
        self.spent: dict[int, float] = {}
        """Seconds by instance, less its increments."""
        self._increments: dict[int, float] = {}
        self._longest_move = self._longest_game = 0.0
        self._left_out = 0.0
        """The part of `total` that went on loading, or that `take_usage` has given."""
        self.total = 0.0
        """CPU seconds, plus what waiting has cost."""
        self.asleep = 0.0
        """The seconds for which it has slept during this request."""
        self._deadlines = page.deadlines
        self._cpu_clock = ~pid << 3 | 2  # as clock_getcpuclockid() gives it
        self._process: Any = None
        self._resident, self._total_when_resident = 0, -1.0
        self._total_when_inspected = self._cpu = self._charged = self._closed = 0.0
        self._inspected = time.monotonic()
        self._instances: Sequence[int] = ()
        self._loading, self._opened = False, 0.0
        self._excused = 0.0
        self._unread = False
        """Whether the last request came and went with no reading of the clock."""
        self.hold_to(Limits())
        self.open((), loading=True)

    def hold_to(self, limits: Limits) -> None:
        self.limits = limits
        self.tick = min(max(min(limits.move_ms, limits.game_ms) / 20_000, 0.001), 0.02)
        self.tick_ms = math.ceil(1000 * self.tick)
        self._move, self._game = limits.move_ms / 1000, limits.game_ms / 1000
        self._reserve = reserve(limits)

    def open(self, instances: Sequence[int], loading: bool = False) -> float:
        """A request goes out. CPU time that threads used since the last one counts towards it.

        Returns the time of day, by `time.monotonic`.
        """
        self._looked = self._opened_at = now = time.monotonic()
        if self._unread and instances == self._instances and not loading:
            return now  # all that follows would come out as it is
        if self._loading:
            self._left_out += self.total - self._opened
        elif loading and self._unread:
            self._read_clock()  # or the last moves would pass for loading
        self._instances = instances
        self._loading = loading
        self._allowed = self.limits.load_ms / 1000 if loading else self._move
        self._opened = self._since = self.total
        self._current = instances[0] if instances else None
        self.asleep = 0.0
        self._tell_deadlines()
        return now

    def excuse(self, seconds: float) -> None:
        """From now on, so much of its time is free. What it has used so far is not."""
        self._read_clock()
        self._excused, self._unread, self._closed = seconds, False, 0.0

    def _add(self, seconds: float) -> None:
        free = min(seconds, self._excused)
        self._excused -= free
        self.total += seconds - free

    def left(self, instance: int) -> tuple[float, float]:
        """What the instance is told of its time for a move that starts now, and for its game."""
        return self._move - self._reserve, self._game - self._reserve - self.spent.get(instance, 0)

    def _tell_deadlines(self) -> None:
        zero = self._cpu - self.total - self._reserve
        self._deadlines[0] = zero + self._since + self._allowed
        self._deadlines[1] = zero + self._charged + self._game - self.spent.get(self._current, 0.0)  # type: ignore[arg-type]

    def look(self, instance: int | None, has_replied: Callable[[], bool]) -> None:
        """The reply is still awaited, and the bot says that it is on `instance`."""
        now = time.monotonic()
        if now - self._looked < self.tick / 2:
            return
        # Capped, since the worker itself may have been held up: by Ctrl-Z, or by a laptop's lid.
        waited = min(now - self._looked, 5 * self.tick) - self._read_clock()
        self._looked = now
        if waited > self.tick / 2:
            asleep = self._asleep()
            # On a busy machine, it may have answered and gone to sleep since the worker's wait.
            if not has_replied():
                self._add(waited * (ASLEEP if asleep else QUEUED))
                self.asleep += waited * asleep
        if instance != self._current and instance in self._instances:
            self._current, self._since = instance, self.total
        self._check_move(self.total - self._since)
        self._charge(() if self._current is None else (self._current,))
        self._tell_deadlines()
        self._inspect(now)

    def answered(self, instances: Sequence[int], following: int | None) -> None:
        """Part of the reply has come: a program's answers for these instances."""
        self._closed = 0.0
        self._read_clock()
        self._check_move((self.total - self._since) / len(instances))
        self._charge(instances)
        self._current, self._since, self._looked = following, self.total, time.monotonic()

    def close(self) -> None:
        """The reply has come."""
        single, now = len(self._instances) <= 1, time.monotonic()
        self._unread = now - self._closed < self.tick / (20 if single else 4) and not self._loading
        if self._unread:
            return  # what it used is on the clock, for the next reading
        self._closed = now
        self._read_clock()
        self._check_move(self.total - self._opened if single else 0)
        if single or self.total - self._charged >= self.tick:
            self._charge(self._instances)
        if self.total - self._total_when_inspected >= _LITTLE_TIME:
            self._inspect(now)

    def add_increment(self, instances: Sequence[int]) -> None:
        """Each has made a move."""
        self._unread = False
        more = self.limits.increment_ms / 1000
        for instance in instances:
            self.spent[instance] = self.spent.get(instance, 0.0) - more
            self._increments[instance] = self._increments.get(instance, 0.0) + more

    def forget(self, instances: Sequence[int]) -> None:
        """Their games are over, and their numbers may be used again."""
        self._unread = False
        for instance in instances:
            used = self.spent.pop(instance, 0.0) + self._increments.pop(instance, 0.0)
            if used > self._longest_game:
                self._longest_game = used

    def take_usage(self) -> Usage:
        """The times since this was last asked. No game may be going on."""
        self.forget(list(self.spent))
        if self._loading:
            self._left_out += self.total - self._opened
            self._opened = self.total
        usage = Usage(0, 0, self.total - self._left_out, self._longest_move, self._longest_game)
        self._left_out, self._longest_move, self._longest_game = self.total, 0.0, 0.0
        return usage

    def _check_move(self, seconds: float) -> None:
        mean = (self.total - self._opened) / (len(self._instances) or 1)
        seconds = seconds if seconds > mean else mean
        if seconds > self._longest_move and not self._loading:
            # The clock may hold a little of the quick moves before this one.
            elapsed = time.monotonic() - self._opened_at
            self._longest_move = max(min(seconds, elapsed), self._longest_move)
        if seconds > self._allowed:
            if self._loading:
                raise self._lost("load", f"took over {self.limits.load_ms} ms to load (load_ms)")
            raise self._lost("timeout", f"took over {self.limits.move_ms} ms for a move (move_ms)")

    def _charge(self, instances: Sequence[int]) -> None:
        share = (self.total - self._charged) / (len(instances) or 1)
        self._charged = self.total
        spent, allowed = self.spent, self._game
        for instance in instances:
            spent[instance] = seconds = spent.get(instance, 0.0) + share
            if seconds > allowed:
                more = " and its increments" if self.limits.increment_ms else ""
                raise self._lost(
                    "timeout", f"took over {self.limits.game_ms} ms{more} in a game (game_ms)"
                )

    def _inspect(self, now: float) -> None:
        if now - self._inspected < _INSPECT_EVERY:
            return
        self._inspected, self._total_when_inspected = now, self.total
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
                cpu = time.clock_gettime(self._cpu_clock)
            else:
                cpu = sum(self._psutil().cpu_times()[:2])
        except Exception:  # it has ended, which the worker is about to see
            return 0.0
        used, self._cpu = cpu - self._cpu, cpu
        self._add(used)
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

    def about_resident(self) -> int:
        """As `resident`, but read again only when the bot has run for long enough to change it."""
        if self.total - self._total_when_resident >= _LITTLE_TIME:
            self._resident, self._total_when_resident = self.resident(), self.total
        return self._resident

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
