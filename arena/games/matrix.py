"""Matrix games: every seat picks a strategy at once, for one round or many."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from itertools import chain
from operator import add, itemgetter
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, Self

from arena.games.interface import Game, Outcome, State, View
from arena.games.payoffs import Payoffs, declare, plain

MAX_ROUNDS = 1_000_000
Profile = tuple[str, ...]


class MatrixView(tuple[Any, ...], View):
    """Inside it is `(seat, round, scores, last)`; a subclass for each game holds the rest."""

    _game: ClassVar[Matrix]

    if TYPE_CHECKING:
        round: int
        """From 1."""
        scores: Payoffs
        """By seat, over the rounds so far."""
        last: Profile | None
        """The previous round's actions by seat; None in the first round."""

        def __init__(self, packed: tuple[Any, ...]) -> None: ...
    else:
        __init__ = object.__init__
        seat, round, scores, last = (property(itemgetter(index)) for index in range(4))

    @property
    def legal_actions(self) -> tuple[str, ...]:
        game = self._game
        return game.strategies[self.seat] if self.round <= game.rounds else ()

    def sample(self, rng: Random) -> MatrixState:
        return MatrixState(self._game, self.round, self.scores, self.last)

    def encode(self) -> list[float]:
        """The share of the rounds played; then for each seat, its score and its last action."""
        game = self._game
        low, high = min(game.min_score, 0), max(game.max_score, 0)
        numbers = [(self.round - 1) / game.rounds]
        for seat, labels in enumerate(game.strategies):
            last = self.last and self.last[seat]
            numbers += (
                float(seat == self.seat),
                (plain(self.scores[seat]) - low) / (high - low or 1),
            )
            numbers += [float(label == last) for label in labels]
        return numbers

    def _fields(self) -> dict[str, Any]:
        return {
            "seat": self.seat,
            "legal_actions": self.legal_actions,
            "round": self.round,
            "scores": tuple(map(plain, self.scores)),
            "last": self.last,
        }

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a view cannot be changed, so cannot assign to {name!r}")

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpacked, (self._game, tuple(self))

    def __repr__(self) -> str:
        return f"MatrixView({', '.join(f'{k}={v!r}' for k, v in self._fields().items())})"


def _unpacked(game: Matrix, packed: tuple[Any, ...]) -> View:
    return game._unpack_view(packed)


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
        self._plain_views = all(type(payoff) is int for payoff in chain(*distinct))
        # Calling a tuple's subclass runs no Python code, and this happens once a decision.
        self._unpack_view = type("MatrixView", (MatrixView,), {"_game": self})  # type: ignore[method-assign]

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
        if not self.moving or not self._apply_if_legal(list(actions)):
            raise ValueError(f"seats {self.moving} cannot play {actions}")

    def _apply_if_legal(self, actions: list[Any]) -> bool:
        game, last = self.game, tuple(actions)
        try:
            payoffs = game.payoffs[last]
        except (KeyError, TypeError):
            return False
        scores = self.scores
        if len(last) == 2:
            self.scores = scores[0] + payoffs[0], scores[1] + payoffs[1]
        else:
            self.scores = tuple(map(add, scores, payoffs))
        self.last = last
        if self.round == game.rounds:
            self.moving = ()
        self.round += 1
        return True

    def _packed_views(self) -> list[Any]:
        number, scores, last = self.round, self.scores, self.last
        if len(self.moving) == 2:
            return [(0, number, scores, last), (1, number, scores, last)]
        return [(seat, number, scores, last) for seat in self.moving]

    def view(self, seat: int) -> View:
        return self.game._unpack_view((seat, self.round, self.scores, self.last))

    def outcome(self) -> Outcome | None:
        return None if self.moving else Outcome.from_scores(self.scores, self.round - 1)

    def copy(self) -> Self:
        return type(self)(self.game, self.round, self.scores, self.last)

    def key(self) -> Hashable:
        return self.round, self.scores, self.last

    def __str__(self) -> str:
        played = f"round {self.round - 1}: {', '.join(self.last)}" if self.last else "no round yet"
        return f"{played}; scores {', '.join(map(str, self.scores))}"
