"""A bot in the calling process, with no sandbox and no limits."""

import copy
import gc
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from arena.games.interface import Game, Outcome, View
from arena.players.generators import OwnGenerators, seed_globals
from arena.players.instances import BotInstances, log_traceback
from arena.players.output import LOADING, LabellingStream, Transcript
from arena.players.player import Player, PlayerLost
from arena.players.usage import Usage
from arena.plugins.clock import OwnClock
from arena.plugins.interleaving import Interleaving
from arena.plugins.limits import Limits
from arena.plugins.loading import unload
from arena.plugins.source import Entry

T = TypeVar("T")


class InProcessPlayer(Player):
    """Its prints and exceptions go where the caller's own would. Subclasses change that."""

    def __init__(self, entry: Entry, game: Game, limits: Limits) -> None:
        """The bot is told the limits, and nothing enforces them."""
        self.entry = entry
        self.game = game
        self.transcript = Transcript(entry.source)
        self.declared = {}
        self._cell = [LOADING]
        self._bots = BotInstances(entry.source, game, limits, self._cell, self._on_error)
        self._clock = OwnClock(limits)
        self._arguments = [entry.source.path]
        self._seconds = self._left_out = 0.0
        """All its time, and the part that went on loading or that `take_usage` has given."""
        self._moves_made = self._games_begun = 0

    @property
    def seconds(self) -> float:
        return self._seconds

    def take_usage(self) -> Usage:
        usage = Usage(self._moves_made, self._games_begun, self._seconds - self._left_out)
        self._left_out, self._moves_made, self._games_begun = self._seconds, 0, 0
        return usage

    def _call(self, method: Callable[..., T], *arguments: Any) -> T:
        """Every call that runs the bot's code goes through here."""
        return method(*arguments)

    def _timed(self, method: Callable[..., T], instance: int, is_move: bool, *arguments: Any) -> T:
        # A bot that parses its command line must not find Arena's there.
        callers, sys.argv = sys.argv, self._arguments
        self._clock.start_call(instance)
        try:
            return self._call(method, *arguments)
        finally:
            self._seconds += (used := self._clock.end_call(is_move))
            if instance == LOADING:
                self._left_out += used
            sys.argv = callers

    def _on_error(self, error: BaseException) -> None:
        raise error

    def load(self) -> None:
        if not self.loaded:
            self._before_loading()
            self.declared = self._timed(self._bots.load, LOADING, False, self.entry.params)
            self.loaded = self._bots.loaded

    def _before_loading(self) -> None:
        seed_globals(0)

    def interleaving(self) -> Interleaving:
        self.load()
        return self._bots.interleaving()

    def begin(self, seed: int, *, alone: bool = False, draws: bool = False) -> None:
        # Loading seeds the global generators too, so it must not come after any bot's `begin`.
        with suppress(PlayerLost):  # `start` tries again, and makes a fault of it
            self.load()
        self._bots.begin(seed, alone and draws)

    def start(self, instances: list[int], seats: list[int], seeds: list[int]) -> Sequence[Any]:
        self.load()
        self._clock.spent.pop(instances[0], None)
        self._games_begun += len(instances)
        return self._timed(self._bots.start, instances[0], False, instances, seats, seeds)

    def act(self, instances: list[int], views: Iterable[View]) -> list[Any]:
        self._moves_made += len(instances)
        return self._timed(self._bots.act, instances[0], True, instances, views)

    def act_packed(self, instances: list[int], views: list[Any]) -> list[Any]:
        return self.act(instances, self._bots.packing.unpack(views))

    def policy(self, instances: list[int], views: list[View]) -> list[Any]:
        return self._timed(self._bots.policy, instances[0], True, instances, views)

    def finish(self, instances: list[int], outcomes: Sequence[Outcome | None]) -> Sequence[Any]:
        return self._timed(self._bots.finish, instances[0], False, instances, outcomes)


class TrustedPlayer(InProcessPlayer):
    """A bot inside a worker: its prints go to its transcript, and its exceptions are faults."""

    def __init__(self, entry: Entry, game: Game, limits: Limits) -> None:
        super().__init__(entry, game, limits)
        self._stream = LabellingStream(self.transcript.add, self._cell)
        self._generators = OwnGenerators()
        self._alone = self._keeps_generators = False

    def _call(self, method: Callable[..., T], *arguments: Any) -> T:
        if self._keeps_generators:
            self._generators.install()
        before = sys.stdout, sys.stderr
        sys.stdout = sys.stderr = self._stream
        try:
            return method(*arguments)
        finally:
            sys.stdout, sys.stderr = before

    def _on_error(self, error: BaseException) -> None:
        log_traceback(self._stream, self.entry.source, error)

    def _before_loading(self) -> None:
        # Another bot's game may have started.
        self._generators.install()
        super()._before_loading()

    def begin(self, seed: int, *, alone: bool = False, draws: bool = False) -> None:
        self._alone, self._keeps_generators = alone, alone and draws
        super().begin(seed, alone=alone, draws=draws)
        if alone and self.loaded and self.loaded.game is self.game:
            self.loaded.game = copy.copy(self.game)  # it may keep its notes there
        self._stream.reset()

    def finish(self, instances: list[int], outcomes: Sequence[Outcome | None]) -> Sequence[Any]:
        faults = super().finish(instances, outcomes)
        if self._alone and self.loaded and self._bots.leftovers()[0]:
            unload(self.loaded.cls)
            self.loaded = None
            gc.collect()
        return faults
