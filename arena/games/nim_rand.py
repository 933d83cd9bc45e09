"""Nim-Rand: Nim with a coin that may force one more stick on you."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any, Self

from arena.games.interface import Game, Outcome, State, View
from arena.text import counted

COIN = (("heads", Fraction(1, 2)), ("tails", Fraction(1, 2)))
# The best move depends on the exact count only near the end.
_ENCODED_EXACTLY = 16
_MOST_DRAWN = 100


class NimRand(Game):
    """Take 1 or 2 sticks, and one more on heads. Whoever takes the last stick loses."""

    chance = True
    constant_sum = True
    _endings_in_words = {"last_stick": "{last} took the last stick"}

    def __init__(self, sticks: int = 11) -> None:
        if not 1 <= sticks <= 1_000_000:
            raise ValueError(f"sticks must be from 1 to 1,000,000, not {sticks}.")
        self.sticks = sticks
        self.max_moves = 2 * sticks

    def start(self, seats: int = 2) -> NimRandState:
        self._require_seats(seats)
        return NimRandState(self.sticks, self.sticks)

    def all_actions(self, seats: int = 2) -> Sequence[int]:
        return 1, 2

    def _replay_verb(self, state: NimRandState, actions: Sequence[Any]) -> str:
        return "The coin shows" if state.flipping else "takes"

    def _batch_size(self, seats: int) -> int:
        return 256


@dataclass(frozen=True)
class NimRandView(View):
    sticks: int
    _opening: int
    _turn: int
    _flipping: bool

    def sample(self, rng: Random) -> NimRandState:
        return NimRandState(self._opening, self.sticks, self._turn, self._flipping)

    def picture(self) -> list[Any]:
        return _picture(self.sticks, self._opening)

    def encode(self) -> Sequence[float]:
        exactly = [float(self.sticks == count) for count in range(1, _ENCODED_EXACTLY + 1)]
        return [self.sticks / self._opening, *exactly]


@dataclass(slots=True)
class NimRandState(State):
    opening: int
    sticks: int
    turn: int = 0
    """The seat that is taking sticks; at the end, the one that took the last."""
    flipping: bool = False
    rounds: int = 0

    def movers(self) -> tuple[int, ...]:
        return (self.turn,) if self.sticks and not self.flipping else ()

    def chances(self) -> Sequence[tuple[str, Fraction]]:
        return COIN if self.flipping else ()

    def legal_actions(self, seat: int) -> tuple[int, ...]:
        return (1, 2)[: self.sticks] if seat in self.movers() else ()

    def apply(self, *actions: Any) -> None:
        (action,) = actions
        self._require_possible(action)
        if self.flipping:
            self.sticks -= action == "heads"
            self.flipping = False
            if self.sticks:
                self.turn = 1 - self.turn
        else:
            self.sticks -= action
            self.flipping = self.sticks > 0
            self.rounds += 1

    def copy(self) -> Self:
        return type(self)(self.opening, self.sticks, self.turn, self.flipping, self.rounds)

    def key(self) -> Hashable:
        return self.sticks, self.turn, self.flipping

    def view(self, seat: int) -> NimRandView:
        legal = self.legal_actions(seat)
        return NimRandView(seat, legal, self.sticks, self.opening, self.turn, self.flipping)

    def outcome(self) -> Outcome | None:
        if self.sticks:
            return None
        return Outcome.from_scores((1, -1) if self.turn else (-1, 1), self.rounds, "last_stick")

    def picture(self) -> list[Any]:
        return _picture(self.sticks, self.opening)

    def __str__(self) -> str:
        if not self.sticks:
            return f"seat {self.turn} took the last stick"
        doing = "flips the coin" if self.flipping else "to take"
        return f"{counted(self.sticks, 'stick')}, seat {self.turn} {doing}"


def _picture(sticks: int, opening: int) -> list[Any]:
    places = ("|" * min(sticks, _MOST_DRAWN)).ljust(min(opening, _MOST_DRAWN), ".")
    rows = [places[start : start + 20] for start in range(0, len(places), 20)]
    return [f"{counted(sticks, 'stick')} left", {"grid": rows}]
