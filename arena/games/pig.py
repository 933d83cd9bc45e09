"""Pig, the dice game. Two turns that both end in a 1 bring the same position back."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from random import Random
from typing import Any, Self

from arena.games.interface import Game, Outcome, State, View

DIE = tuple([(face, Fraction(1, 6)) for face in range(1, 7)])

_FACES = frozenset(face for face, _ in DIE)


class Pig(Game):
    """Roll to build a total, and hold to bank it; a 1 loses it. The first to the goal wins."""

    chance = True
    loops = True
    constant_sum = True
    _endings_in_words = {"goal": "the goal was reached"}

    def __init__(self, goal: int = 100) -> None:
        if not 1 <= goal <= 100_000:
            raise ValueError(f"goal must be from 1 to 100,000, not {goal}.")
        self.goal = goal
        self.max_moves = 100 * max(goal, 100)

    def start(self, seats: int = 2) -> PigState:
        self._require_seats(seats)
        return PigState(self.goal)

    def position(self, banks: Sequence[int], total: int = 0, seat: int = 0) -> PigState:
        """`seat` is to move, with the given points; for testing a bot."""
        first, second = banks
        if (
            seat not in (0, 1)
            or min(*banks, total) < 0
            or max(*banks, banks[seat] + total) >= self.goal
        ):
            raise ValueError("give seat 0 or 1, and points from 0 that have not reached the goal")
        return PigState(self.goal, (first, second), total, seat)

    def all_actions(self, seats: int = 2) -> Sequence[str]:
        return "roll", "hold"

    def _replay_verb(self, state: PigState, actions: Sequence[Any]) -> str:
        return "The die shows" if state.rolling else "chooses to"

    def _batch_size(self, seats: int) -> int:
        return 256


@dataclass(frozen=True)
class PigView(View):
    banks: tuple[int, int]
    """The banked points, by seat."""
    total: int
    """The points of this turn so far."""
    _goal: int
    _turn: int
    _rolling: bool
    _die: int = field(default=0, compare=False, repr=False)

    def sample(self, rng: Random) -> PigState:
        return self._state()

    def _state(self) -> PigState:
        return PigState(self._goal, self.banks, self.total, self._turn, self._rolling, 1, self._die)

    def picture(self) -> list[Any]:
        return self._state().picture()

    def encode(self) -> Sequence[float]:
        points = self.banks[self.seat], self.banks[1 - self.seat], self.total
        return [min(1.0, point / self._goal) for point in points]


@dataclass(slots=True)
class PigState(State):
    goal: int
    banks: tuple[int, int] = (0, 0)
    total: int = 0
    turn: int = 0
    rolling: bool = False
    rounds: int = 1
    die: int = field(default=0, compare=False, repr=False)
    """The last roll, only for the picture. It is 0 before the first."""

    def _won(self) -> bool:
        return self.banks[self.turn] + self.total >= self.goal

    def movers(self) -> tuple[int, ...]:
        return () if self.rolling or self._won() else (self.turn,)

    def chances(self) -> Sequence[tuple[int, Fraction]]:
        return DIE if self.rolling else ()

    def legal_actions(self, seat: int) -> tuple[str, ...]:
        if seat != self.turn or self.rolling or self._won():
            return ()
        return ("roll", "hold") if self.total else ("roll",)

    def apply(self, *actions: Any) -> None:
        (action,) = actions
        # The solver makes millions of moves, so the usual ones skip the full check.
        if not (action in _FACES if self.rolling else action == "roll"):
            self._require_possible(action)
        if self.rolling:
            self.rolling, self.die = False, action
            if action == 1:
                self._pass_the_die()
            else:
                self.total += action
        elif action == "roll":
            self.rolling = True
        else:
            first, second = self.banks
            self.banks = (first, second + self.total) if self.turn else (first + self.total, second)
            self._pass_the_die()

    def _pass_the_die(self) -> None:
        self.total = 0
        self.turn = 1 - self.turn
        self.rounds += 1

    def copy(self) -> Self:
        return type(self)(
            self.goal, self.banks, self.total, self.turn, self.rolling, self.rounds, self.die
        )

    def key(self) -> Hashable:
        # One number: the solver holds two million of these at the default goal.
        first, second = self.banks
        points = (first * self.goal + second) * (self.goal + 6) + self.total
        return 4 * points + 2 * self.turn + self.rolling

    def view(self, seat: int) -> PigView:
        legal = self.legal_actions(seat)
        return PigView(
            seat, legal, self.banks, self.total, self.goal, self.turn, self.rolling, self.die
        )

    def outcome(self) -> Outcome | None:
        if not self._won():
            return None
        scores, places = ((-1, 1), (2, 1)) if self.turn else ((1, -1), (1, 2))
        return Outcome(scores, places, self.turn, self.rounds, "goal")

    def picture(self) -> list[Any]:
        return [
            f"The goal is {self.goal}",
            {"dice": [None if self.rolling else self.die or None], "label": "last roll"},
            *({"text": f"{bank} banked", "seat": seat} for seat, bank in enumerate(self.banks)),
            {"text": f"{self.total} this turn", "seat": self.turn},
        ]

    def __str__(self) -> str:
        doing = "has won" if self._won() else "rolls" if self.rolling else "to move"
        first, second = self.banks
        return f"banks {first} and {second}, total {self.total}, seat {self.turn} {doing}"
