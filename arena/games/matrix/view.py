"""What a seat sees in a matrix game."""

from __future__ import annotations

from operator import itemgetter
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar

from arena.games.interface import View
from arena.games.payoffs import Payoffs, plain

if TYPE_CHECKING:
    from arena.games.matrix.rules import Matrix, MatrixState

Profile = tuple[str, ...]

_MOST_DRAWN = 6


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

        def __init__(self, parts: tuple[Any, ...]) -> None: ...
    else:
        __init__ = object.__init__
        seat, round, scores, last = (property(itemgetter(index)) for index in range(4))

    @property
    def legal_actions(self) -> tuple[str, ...]:
        game = self._game
        return game.strategies[self.seat] if self.round <= game.rounds else ()

    def sample(self, rng: Random) -> MatrixState:
        from arena.games.matrix.rules import MatrixState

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

    def picture(self) -> list[Any]:
        game = self._game
        over = self.round > game.rounds
        parts: list[Any] = ["The end" if over else f"Round {self.round} of {game.rounds}"]
        if len(game.strategies) == 2 and max(map(len, game.strategies)) <= _MOST_DRAWN:
            rows, columns = game.strategies
            grid = [[", ".join(map(str, game.payoffs[r, c])) for c in columns] for r in rows]
            parts.append({"grid": grid, "rows": rows, "columns": columns, "label": "payoffs"})
        for seat, score in enumerate(self.scores):
            parts.append({"text": f"score {plain(score):z.10g}", "seat": seat})
        return parts

    def _fields(self) -> dict[str, Any]:
        return {
            "seat": self.seat,
            "legal_actions": self.legal_actions,
            "round": self.round,
            "scores": tuple(map(plain, self.scores)),
            "last": self.last,
        }

    def __eq__(self, other: object) -> bool:
        # The tuple leaves out the legal actions, which differ from one game to another.
        return (
            isinstance(other, MatrixView)
            and tuple.__eq__(self, other)
            and (type(self) is type(other) or self.legal_actions == other.legal_actions)
        )

    __ne__ = object.__ne__
    __hash__ = tuple.__hash__

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a view cannot be changed, so cannot assign to {name!r}")

    def __reduce__(self) -> tuple[Any, ...]:
        return _view_of, (self._game, tuple(self))

    def __repr__(self) -> str:
        return f"MatrixView({', '.join(f'{k}={v!r}' for k, v in self._fields().items())})"


def _view_of(game: Matrix, parts: tuple[Any, ...]) -> View:
    return game._view_class(parts)
