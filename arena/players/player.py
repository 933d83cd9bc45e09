"""What the referee needs from a bot, wherever it runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from arena.games.interface import Outcome, View
from arena.players.output import Transcript
from arena.players.usage import Usage
from arena.plugins.interleaving import Interleaving
from arena.plugins.loading import LoadedBot
from arena.plugins.source import Entry


@dataclass(frozen=True)
class Fault:
    kind: str
    """`load`, `crash`, `timeout`, `memory` or `illegal`."""
    detail: str
    fatal: bool = False
    """Whether it cost the bot its process."""
    exhausted: bool = False
    """Whether it ran out of something that its other games may have used up."""


@dataclass(frozen=True)
class NotAnAction:
    """An answer that no game could accept, such as None or NaN."""

    shown: str


class PlayerLost(Exception):
    """A bot's process is gone, and with it all the games that the bot was playing."""

    def __init__(self, kind: str, detail: str, exhausted: bool = False) -> None:
        super().__init__(detail)
        self.fault = Fault(kind, detail, fatal=True, exhausted=exhausted or kind == "memory")


class Player(Protocol):
    """One running bot, with an *instance* for each seat of each game that it is playing.

    The caller numbers the instances. Any call that reaches the bot may raise `PlayerLost`.
    """

    entry: Entry
    transcript: Transcript
    """What the bot has printed, if that is captured."""
    declared: Mapping[str, Any]
    """What the bot said of itself when it loaded, such as whether it has a `policy`."""
    loaded: LoadedBot | None = None
    """The bot's class, if that is in this process."""
    has_limits: bool = False
    """Whether the bot has a process of its own, where its time and memory are limited."""
    has_played: bool = False
    """Whether its process has had an instance, which may have left something behind."""
    has_stray_threads: bool = False
    """Whether threads of an earlier game are still alive in its process."""

    @property
    def seconds(self) -> float:
        """The time that the bot has used so far."""
        return 0.0

    def take_usage(self) -> Usage:
        """What it has used in its games since this was last asked."""
        return Usage()

    @property
    def missing_protections(self) -> Sequence[str]:
        return ()

    @property
    def wants_outcomes(self) -> bool:
        return bool(self.declared.get("finish"))

    def load(self) -> None:
        """Run the bot's file, unless that is done. `start` does so by itself."""

    def interleaving(self) -> Interleaving:
        """Whether it may play several games at once. Ask before it has played any."""

    def begin(self, seed: int, *, alone: bool = False, draws: bool = False) -> None:
        """A batch starts: forget all instances, and seed the global generators.

        With `alone`, it gets one instance at a time, and is cleaned up after each. If it then also
        `draws` on the global generators, they are seeded for each instance.
        """

    def start(self, instances: list[int], seats: list[int], seeds: list[int]) -> Sequence[Any]:
        """Make instances. For each: None or a Fault."""

    def act(self, instances: list[int], views: list[View]) -> list[Any]:
        """For each view: an action, a NotAnAction or a Fault."""

    def act_packed(self, instances: list[int], views: list[Any]) -> list[Any]:
        """The same, for packed views."""

    def policy(self, instances: list[int], views: list[View]) -> list[Any]:
        """For each view: pairs of an action and its probability, or a Fault."""

    def finish(self, instances: list[int], outcomes: Sequence[Outcome | None]) -> Sequence[Any]:
        """Tell instances their outcome, if given, and drop them. For each: None or a Fault."""

    def end(self) -> None:
        """The batch is over."""
        return

    def pause(self) -> int:
        """Put it aside until its next batch. Returns the bytes of memory that it holds."""
        return 0

    def stop(self) -> None:
        """End its process, if it has one. The next `start` makes another."""
        return
