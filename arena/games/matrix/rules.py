"""The rules of a matrix game."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from itertools import chain
from operator import add, contains
from typing import Any, Self

from arena.games.interface import Game, Outcome, State
from arena.games.matrix.view import MatrixView, Profile
from arena.games.payoffs import Payoffs, declare

MAX_ROUNDS = 1_000_000


class Matrix(Game):
    """`payoffs` has an entry for every way to pick one of each seat's `strategies`."""

    def __init__(
        self,
        strategies: Sequence[Sequence[str]],
        payoffs: Mapping[Profile, Payoffs],
        rounds: int = 1,
    ) -> None:
        if not 1 <= rounds <= MAX_ROUNDS:
            raise ValueError(f"rounds must be from 1 to {MAX_ROUNDS:,}, not {rounds}.")
        self.strategies = tuple(map(tuple, strategies))
        self.payoffs = payoffs
        self.rounds = rounds
        distinct = set(payoffs.values())
        declare(self, distinct, rounds)
        self.simultaneous = len(strategies) > 1
        self.max_moves = rounds * len(strategies) + 1
        self._everyone = tuple(range(len(strategies)))
        self._whole_payoffs = all(type(payoff) is int for payoff in chain(*distinct))
        # Calling a tuple's subclass runs no Python code, and this happens once a decision.
        self._view_class: type[MatrixView] = type("MatrixView", (MatrixView,), {"_game": self})

    def start(self, seats: int = 2) -> MatrixState:
        self._require_seats(seats)
        return MatrixState(self, 1, (0,) * seats, None)

    def all_actions(self, seats: int = 2) -> Sequence[str]:
        return tuple(dict.fromkeys(chain(*self.strategies)))

    def _batch_size(self, seats: int) -> int:
        return 256 if self.rounds <= 1000 else 32


class MatrixState(State):
    __slots__ = ("game", "last", "moving", "round", "scores")

    def __init__(self, game: Matrix, number: int, scores: Payoffs, last: Profile | None) -> None:
        self.game = game
        self.round = number
        self.scores = scores
        self.last = last
        self.moving = game._everyone if number <= game.rounds else ()

    def movers(self) -> tuple[int, ...]:
        return self.moving

    def legal_actions(self, seat: int) -> tuple[str, ...]:
        return self.game.strategies[seat] if self.moving else ()

    def apply(self, *actions: Any) -> None:
        game, seats = self.game, self.moving
        one_each = seats and len(actions) == len(seats)
        if not one_each or not all(map(contains, game.strategies, actions)):
            raise ValueError(f"seats {seats} cannot play {actions}")
        self.scores = tuple(map(add, self.scores, game.payoffs[actions]))
        self.last = actions
        self.round += 1
        if self.round > game.rounds:
            self.moving = ()

    def view(self, seat: int) -> MatrixView:
        return self.game._view_class((seat, self.round, self.scores, self.last))

    def outcome(self) -> Outcome | None:
        return None if self.moving else Outcome.from_scores(self.scores, self.round - 1)

    def copy(self) -> Self:
        return type(self)(self.game, self.round, self.scores, self.last)

    def key(self) -> Hashable:
        return self.round, self.scores, self.last

    def picture(self) -> list[Any]:
        return self.view(0).picture()

    def __str__(self) -> str:
        played = f"round {self.round - 1}: {', '.join(self.last)}" if self.last else "no round yet"
        return f"{played}; scores {', '.join(map(str, self.scores))}"
