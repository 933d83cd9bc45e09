"""What the checks have seen of a game so far, and how they report a problem."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field
from random import Random
from typing import Any

from arena.games.actions import random_action
from arena.games.interface import Game, State, View


@dataclass
class CheckContext:
    game: Game
    seats: int
    rng: Random
    history: list[tuple[Any, ...]] = field(default_factory=list)
    """The moves of this playout."""
    detour: list[tuple[Any, ...]] = field(default_factory=list)
    """The further moves that a check is trying on a copy."""
    keys_on_path: set[Hashable] = field(default_factory=set)
    seats_in: set[int] | None = None
    packed: State | None = None
    """The packing's state, after the first `packed_moves` of this playout."""
    packed_moves: int = 0

    start_key: Hashable = None
    pieces: Counter[Any] | None = None
    total: float | None = None
    encoded_length: int | None = None
    states: dict[Hashable, tuple[int, State]] = field(default_factory=dict)
    """By key: a hash of the moves that first led there, and the state."""
    keys: dict[View, Hashable] = field(default_factory=dict)

    def begin_playout(self) -> None:
        self.history, self.keys_on_path, self.seats_in = [], set(), None
        self.packed = None

    def random_move(self, state: State) -> tuple[Any, ...]:
        if movers := state.movers():
            return tuple([random_action(state, seat, self.rng) for seat in movers])
        actions, weights = zip(*state.chances())
        return tuple(self.rng.choices(actions, [float(weight) for weight in weights]))

    def some(self, items: Any, most: int) -> list[Any]:
        return list(items) if len(items) <= most else self.rng.sample(list(items), most)


def overrides(instance: object, base: type, method: str) -> bool:
    return getattr(type(instance), method) is not getattr(base, method)


def listed(state: State, seat: int) -> tuple[Any, ...] | None:
    legal = state.legal_actions(seat)
    return None if legal is None else tuple(legal)
