"""What a seat sees in a matrix game."""

from __future__ import annotations

from collections import namedtuple
from collections.abc import Iterator, Sequence
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, Self

from arena.errors import ArenaError
from arena.games.interface import View
from arena.games.matrix.history import History, Past, Profile
from arena.games.payoffs import Payoffs, plain

if TYPE_CHECKING:
    from arena.games.matrix.rules import Matrix, MatrixState

_MOST_DRAWN = 6
_Parts = namedtuple("_Parts", "seat round scores last past")
"""Its fields are quicker to read than properties are."""


class MatrixView(tuple[Any, ...], View):
    """Inside it is `(seat, round, scores, last, past)`. A subclass for each game has the rest."""

    _game: ClassVar[Matrix]
    _is_mover = True

    if TYPE_CHECKING:
        round: int
        """From 1."""
        scores: Payoffs
        """By seat, over the rounds so far."""
        last: Profile | None
        """The previous round's actions by seat, as played; None in the first round."""
        _past: Past | None
        """It may have grown since the view was made."""

        def __init__(self, parts: tuple[Any, ...]) -> None: ...
    else:
        __init__ = object.__init__
        seat, round, scores, last, _past = (vars(_Parts)[name] for name in _Parts._fields)

    @classmethod
    def _of(cls, parts: tuple[Any, ...], is_mover: bool) -> Self:
        view = cls(parts)
        if not is_mover:
            object.__setattr__(view, "_is_mover", False)
        return view

    @property
    def legal_actions(self) -> tuple[str, ...]:
        return self._game.strategies[self.seat] if self._is_mover else ()

    @property
    def history(self) -> Sequence[Profile]:
        """Every earlier round's actions by seat, as played. The first round comes first."""
        if self._past is None:
            raise ArenaError(
                "view.history is not known here: a bot is measured view by view, and many "
                "histories lead to the same round, scores and last actions"
            )
        return History(self._game._profiles, self._past, self.round - 1)

    def _own_past(self) -> Past | None:
        return None if self._past is None else self._past[: self.round - 1]

    def _as_a_situation(self) -> Self:
        return self if self.round <= 2 else self._of((*self, None), self._is_mover)

    def sample(self, rng: Random) -> MatrixState:
        from arena.games.matrix.rules import MatrixState

        state = MatrixState(self._game, self.round, self.scores, self.last, self._own_past())
        if not self._is_mover:
            state.moving = ()
        return state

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
        most = f"{'at most ' * bool(game.end_chance)}{game.rounds}"
        parts: list[Any] = [f"Round {self.round} of {most}" if self._is_mover else "The end"]
        if len(game.strategies) == 2 and max(map(len, game.strategies)) <= _MOST_DRAWN:
            rows, columns = game.strategies
            grid = [[", ".join(map(str, game.payoffs[r, c])) for c in columns] for r in rows]
            parts.append({"grid": grid, "rows": rows, "columns": columns, "label": "payoffs"})
        for seat, score in enumerate(self.scores):
            played = f"played {self.last[seat]}, " if game.noise and self.last else ""
            parts.append({"text": f"{played}score {plain(score):z.10g}", "seat": seat})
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
            and self[:4] == other[:4]
            and self.legal_actions == other.legal_actions
        )

    __ne__ = object.__ne__

    def __hash__(self) -> int:
        return hash(self[:4])

    def __iter__(self) -> Iterator[Any]:
        return iter(self[:4])

    def __len__(self) -> int:
        return 4

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a view cannot be changed, so cannot assign to {name!r}")

    def __reduce__(self) -> tuple[Any, ...]:
        return _view_of, (self._game, (*self, self._own_past()), self._is_mover)

    def __repr__(self) -> str:
        return f"MatrixView({', '.join(f'{k}={v!r}' for k, v in self._fields().items())})"


def _view_of(game: Matrix, parts: tuple[Any, ...], is_mover: bool) -> View:
    return game._view_class._of(parts, is_mover)
