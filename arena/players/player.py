"""What the referee needs from a bot, wherever it runs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from arena.games.interface import Outcome


@dataclass(frozen=True)
class Fault:
    kind: str
    """`load`, `crash`, `timeout`, `memory` or `illegal`."""
    detail: str
    fatal: bool = False
    """Whether it cost the bot its process."""


@dataclass(frozen=True)
class NotAnAction:
    """An answer that no game could accept, such as None or a float."""

    shown: str


class PlayerLost(Exception):
    """A bot's process is gone, and with it all of that bot's games in flight."""

    def __init__(self, kind: str, detail: str) -> None:
        super().__init__(detail)
        self.fault = Fault(kind, detail, fatal=True)


class Player(Protocol):
    """Many instances of one bot. A *ticket* is the number of one seat in one game of a batch."""

    def begin(self, seed: int) -> None:
        """A batch starts: forget all instances, and seed the global generators."""

    def start(self, tickets: list[int], seats: list[int], seeds: list[int]) -> Sequence[Any]:
        """Make instances. For each: None or a Fault."""

    def act(self, tickets: list[int], views: list[Any]) -> list[Any]:
        """For each packed view: an action, a NotAnAction or a Fault."""

    def finish(self, tickets: list[int], outcomes: Sequence[Outcome | None]) -> Sequence[Any]:
        """Tell instances their outcome, if given, and drop them. For each: None or a Fault."""

    def end(self) -> bool:
        """The batch is over. Returns whether a global generator was drawn on."""

    def stop(self) -> None:
        """End its process, if it has one. The next `start` makes another."""

    @property
    def wants_outcomes(self) -> bool: ...
