"""A bot inside the worker's own process."""

import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from arena.games.interface import Game, Outcome
from arena.players.instances import Host
from arena.players.output import NO_TICKET, LabellingStream, Transcript
from arena.players.player import PlayerLost
from arena.plugins.source import Entry

T = TypeVar("T")


class TrustedPlayer:
    """A `Host` whose prints go to a transcript, not to the terminal."""

    missing: Sequence[str] = ()

    def __init__(self, entry: Entry, game: Game) -> None:
        self.entry = entry
        self.transcript = Transcript()
        cell = [NO_TICKET]
        self.host = Host(entry.source, game, cell, LabellingStream(self.transcript.add, cell))
        self.declared: dict[str, Any] = {}
        self.seconds = 0.0

    def _captured(self, method: Callable[..., T], *arguments: Any) -> T:
        before = sys.stdout, sys.stderr, time.process_time()
        sys.stdout = sys.stderr = self.host.stream
        try:
            return method(*arguments)
        finally:
            sys.stdout, sys.stderr, started = before
            self.seconds += time.process_time() - started

    def load(self) -> None:
        if not self.declared:
            self.declared = self._captured(self.host.load, self.entry.params)

    @property
    def wants_outcomes(self) -> bool:
        return bool(self.declared.get("finish"))

    def begin(self, seed: int) -> None:
        # Loading seeds the global generators too, so it must not come after any bot's `begin`.
        with suppress(PlayerLost):  # `start` tries again, and makes a fault of it
            self.load()
        self.host.begin(seed)

    def start(self, tickets: list[int], seats: list[int], seeds: list[int]) -> Sequence[Any]:
        self.load()
        return self._captured(self.host.start, tickets, seats, seeds)

    def act(self, tickets: list[int], views: list[Any]) -> list[Any]:
        return self._captured(self.host.consult, tickets, map(self.host.game._unpack_view, views))

    def finish(self, tickets: list[int], outcomes: Sequence[Outcome | None]) -> Sequence[Any]:
        return self._captured(self.host.finish, tickets, outcomes)

    def end(self) -> bool:
        return self.host.end()

    def park(self) -> int:
        return 0

    def stop(self) -> None:
        """There is no process to end."""
