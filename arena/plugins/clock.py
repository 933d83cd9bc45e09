"""The clock behind `Bot.time_left`."""

import time
from typing import Protocol

from arena.plugins.limits import Limits

ASLEEP = 1 / 3
"""What a second costs a bot that sleeps or blocks."""


class Clock(Protocol):
    def left(self) -> tuple[float, float]:
        """The seconds left of `move_ms` and of `game_ms`, for the call that is running."""


def reserve(limits: Limits) -> float:
    """Seconds that a bot is not told of, so that one which uses all it is told can still answer."""
    return min(min(limits.move_ms, limits.game_ms) / 20_000, 0.02)


class OwnClock:
    """For a bot in this process, where nothing enforces the limits."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self.spent: dict[int, float] = {}
        """Seconds of its game, by instance."""
        self._instance = 0
        self._cpu, self._wall = time.process_time(), time.monotonic()

    def start_call(self, instance: int) -> None:
        global current
        current, self._instance = self, instance
        self._cpu, self._wall = time.process_time(), time.monotonic()

    def end_call(self, is_move: bool) -> float:
        """Returns the seconds that the call took."""
        used = self._used()
        refund = self._limits.increment_ms / 1000 if is_move else 0
        self.spent[self._instance] = self.spent.get(self._instance, 0.0) + used - refund
        return used

    def _used(self) -> float:
        cpu = time.process_time() - self._cpu
        waited = time.monotonic() - self._wall - cpu
        return cpu + waited * ASLEEP if waited > 0 else cpu

    def left(self) -> tuple[float, float]:
        limits, used = self._limits, self._used() + reserve(self._limits)
        game = limits.game_ms / 1000 - self.spent.get(self._instance, 0.0)
        return limits.move_ms / 1000 - used, game - used


current: Clock = OwnClock(Limits())
"""The clock of the bot whose code is running. A process runs one bot's code at a time."""
