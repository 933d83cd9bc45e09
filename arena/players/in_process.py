"""A bot in the calling process, with no sandbox and no limits."""

import sys
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from arena.games.interface import Game, Outcome, View
from arena.players.instances import BotInstances, log_traceback, seed_globals
from arena.players.output import LOADING, LabellingStream, Transcript
from arena.players.player import Player, PlayerLost
from arena.plugins.source import Entry

T = TypeVar("T")


class InProcessPlayer(Player):
    """Its prints and exceptions go where the caller's own would. Subclasses change that."""

    def __init__(self, entry: Entry, game: Game) -> None:
        self.entry = entry
        self.game = game
        self.transcript = Transcript()
        self.declared = {}
        self._cell = [LOADING]
        self._bots = BotInstances(entry.source, game, self._cell, self._on_error)

    def _call(self, method: Callable[..., T], *arguments: Any) -> T:
        """Every call that runs the bot's code goes through here."""
        return method(*arguments)

    def _on_error(self, error: BaseException) -> None:
        raise error

    def load(self) -> None:
        if not self.loaded:
            self._before_loading()
            self.declared = self._call(self._bots.load, self.entry.params)
            self.loaded = self._bots.loaded

    def _before_loading(self) -> None:
        seed_globals(0)

    def begin(self, seed: int) -> None:
        # Loading seeds the global generators too, so it must not come after any bot's `begin`.
        with suppress(PlayerLost):  # `start` tries again, and makes a fault of it
            self.load()
        self._bots.begin(seed)

    def start(self, instances: list[int], seats: list[int], seeds: list[int]) -> Sequence[Any]:
        self.load()
        return self._call(self._bots.start, instances, seats, seeds)

    def act(self, instances: list[int], views: Iterable[View]) -> list[Any]:
        return self._call(self._bots.act, instances, views)

    def act_packed(self, instances: list[int], views: list[Any]) -> list[Any]:
        return self.act(instances, self._bots.packing.unpack(views))

    def policy(self, instances: list[int], views: list[View]) -> list[Any]:
        return self._call(self._bots.policy, instances, views)

    def finish(self, instances: list[int], outcomes: Sequence[Outcome | None]) -> Sequence[Any]:
        return self._call(self._bots.finish, instances, outcomes)

    def end(self) -> bool:
        return self._bots.end()


class TrustedPlayer(InProcessPlayer):
    """A bot inside a worker: its prints go to its transcript, and its exceptions are faults."""

    def __init__(self, entry: Entry, game: Game) -> None:
        super().__init__(entry, game)
        self._stream = LabellingStream(self.transcript.add, self._cell)
        self._seconds = 0.0

    @property
    def seconds(self) -> float:
        return self._seconds

    def _call(self, method: Callable[..., T], *arguments: Any) -> T:
        before = sys.stdout, sys.stderr, time.process_time()
        sys.stdout = sys.stderr = self._stream
        try:
            return method(*arguments)
        finally:
            sys.stdout, sys.stderr, started = before
            self._seconds += time.process_time() - started

    def _on_error(self, error: BaseException) -> None:
        log_traceback(self._stream, self.entry.source, error)

    def begin(self, seed: int) -> None:
        super().begin(seed)
        self._stream.reset()
