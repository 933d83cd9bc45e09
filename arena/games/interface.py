"""The one interface that the referee, the solvers, search bots and users' games share.

The optional `teams`, `roles`, `picture`, `is_legal` and `random_action` are not defined here. A
game may use those names for fields of its own, and a dataclass would take ours for their defaults.
"""

from __future__ import annotations

import copy
import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias

from arena.errors import ArenaError

if TYPE_CHECKING:
    from fractions import Fraction

    from arena.games.catalog import GameSpec

Action: TypeAlias = int | float | str | tuple["Action", ...]
"""A move. Its text form is `str(action)`."""


def places_by(merits: Sequence[Any]) -> tuple[int, ...]:
    """Places from 1, the highest merit first; equals share the better place, as in 1, 2, 2, 4."""
    place: dict[Any, int] = {}
    for index, merit in enumerate(sorted(merits, reverse=True), 1):
        place.setdefault(merit, index)
    return tuple([place[merit] for merit in merits])


@dataclass(frozen=True)
class Outcome:
    """How a game ended. `scores` and `places` are by seat, and `winner` is a seat."""

    scores: tuple[float, ...]
    places: tuple[int, ...]
    winner: int | None
    rounds: int
    reason: str

    @classmethod
    def from_scores(cls, scores: Sequence[Any], rounds: int = 1, reason: str = "finished") -> Self:
        """Place the seats by score. A seat alone at the top wins."""
        places = places_by(scores)
        winner = places.index(1) if places.count(1) == 1 else None
        return cls(tuple(scores), places, winner, rounds, reason)


@dataclass(frozen=True)
class View:
    """What one seat may know. Subclass it as a frozen dataclass of immutable fields.

    Equal views are one situation to a solver. A field whose name starts with `_` is left out of
    replays and of the JSON protocol, but it is no secret from a Python bot.
    """

    seat: int
    legal_actions: tuple[Any, ...] | Any
    """None for a mover whose actions are too many to list."""

    def sample(self, rng: Random) -> State:
        """A full state that agrees with this view, with whatever is hidden drawn at random."""
        raise NotImplementedError(f"{type(self).__name__} has no sample(), which search needs")

    def encode(self) -> Sequence[float]:
        """For reinforcement learning: numbers from 0 to 1, as many in every view of a game."""
        raise NotImplementedError(f"{type(self).__name__} has no encode()")

    def _as_a_situation(self) -> Self:
        """Without whatever may differ between equal views."""
        return self

    def _fields(self) -> dict[str, Any]:
        names = [field.name for field in dataclasses.fields(self)]
        return {name: getattr(self, name) for name in names if not name.startswith("_")}


class State(ABC):
    """A position. Either seats move, or chance does, or the game is over."""

    __slots__ = ()

    @abstractmethod
    def movers(self) -> tuple[int, ...]:
        """The seats that choose now, all at once. Empty at a chance move and at the end."""

    def chances(self) -> Sequence[tuple[Any, float | Fraction]]:
        """At a chance move, each action with its probability. Otherwise empty."""
        return ()

    @abstractmethod
    def legal_actions(self, seat: int) -> Sequence[Any] | Any:
        """The distinct actions open to a mover, in a fixed order. If they are too many to list it
        gives None, and the state has `is_legal(seat, action)` and `random_action(seat, rng)`."""

    @abstractmethod
    def apply(self, *actions: Any) -> None:
        """Change this state by one legal action for each mover, in order, or by chance's."""

    def copy(self) -> Self:
        return copy.deepcopy(self)

    @abstractmethod
    def key(self) -> Hashable:
        """Equal for states with the same future. It needs no count of moves."""

    @abstractmethod
    def view(self, seat: int) -> View:
        """What `seat` knows. It has no legal actions unless it is a mover."""

    @abstractmethod
    def outcome(self) -> Outcome | None:
        """None until the game is over."""

    def standing(self) -> Outcome | None:
        """The outcome if the referee stopped the game now. None leaves all seats level."""
        return None

    def seats_in(self) -> tuple[int, ...]:
        """The seats not yet out. A game with `elimination` defines this and `standing`."""
        raise NotImplementedError(f"{type(self).__name__} has no seats_in()")

    def pieces(self) -> Sequence[Any] | None:
        """Every card or piece, wherever it lies, for the check that none is made or lost."""
        return None

    def _require_possible(self, action: Any) -> None:
        """For games with one mover at a time, so that a mistyped test position is not accepted."""
        movers = self.movers()
        possible = self.legal_actions(movers[0]) if movers else [a for a, _ in self.chances()]
        if action not in possible:
            who = f"seat {movers[0]}" if movers else "chance"
            raise ValueError(f"{action!r} cannot be played here: {who} has {list(possible)}")


class Game(ABC):
    """Rules. The constructor's keyword arguments, each with a default, are the game's options."""

    name: str = ""
    options: Mapping[str, Any] = MappingProxyType({})

    version: int = 1
    """Raise it when the rules change, so that stored results are played again."""
    min_seats: int = 2
    max_seats: int = 2
    min_score: float = -1
    max_score: float = 1
    objective: Literal["rating", "score"] = "rating"
    max_moves: int = 10_000
    """The referee stops a game after this many actions, those of chance included."""

    chance: bool = False
    hidden: bool = False
    """Whether a seat can be unaware of something that has happened."""
    simultaneous: bool = False
    loops: bool = False
    """Whether a state can come up again."""
    constant_sum: bool = False
    elimination: bool = False

    _spec: GameSpec | None = None
    _options_listed_if_set: tuple[str, ...] = ()
    """Added since the game's release, so that without them a bot is told what it always was."""
    _keeps_to_its_bounds = True
    """Whether a score outside `min_score` and `max_score` is a mistake."""
    _tells_of_chance = True
    """Whether a replay has a step for each of chance's moves."""
    _endings_in_words: Mapping[str, str] = MappingProxyType({})
    """Each outcome's reason in words. `{last}` stands for whoever is placed last."""

    @abstractmethod
    def start(self, seats: int = 2) -> State:
        """The first state, before any card is dealt."""

    def all_actions(self, seats: int = 2) -> Sequence[Any]:
        """For reinforcement learning: every action that a seat can ever take, in a fixed order."""
        raise NotImplementedError(f"{type(self).__name__} has no all_actions()")

    def _batch_size(self, seats: int) -> int:
        """Games in a table's first batch. Cheap games want more, to fill the bots' messages."""
        return 48

    def _replay_verb(self, state: Any, actions: Sequence[Any]) -> str:
        """For a replay: what the movers do, or how to tell of chance's action."""
        return "plays" if state.movers() else "Chance gives"

    def _moves_are_public(self, state: Any) -> bool:
        """Whether every seat learns the actions that are taken here, once they are made."""
        return not self.hidden

    @property
    def _usual_bounds(self) -> tuple[float, float]:
        """The lowest and highest score in a game of the usual length. A forfeit pays these."""
        return self.min_score, self.max_score

    @property
    def _is_a_python_file(self) -> bool:
        """If so, nothing that it says of itself is taken on trust."""
        return self._spec is not None and self._spec.is_a_python_file

    @property
    def _library_digest(self) -> str | None:
        """The digest of the library that it and its bots may import."""
        return self._spec.library if self._spec else None

    @property
    def _usual_seats(self) -> int:
        """Two, or the nearest number that the game takes."""
        return max(self.min_seats, min(2, self.max_seats))

    def _require_seats(self, seats: int) -> None:
        if not self.min_seats <= seats <= self.max_seats:
            fixed = self.min_seats == self.max_seats
            allowed = f"{self.min_seats}" if fixed else f"{self.min_seats} to {self.max_seats}"
            raise ArenaError(f"{self.name} takes {allowed} seats, not {seats}.")

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce_ex__(self, protocol: Any) -> Any:
        # By reference: a view may hold its game without a whole tree going into every message.
        return super().__reduce_ex__(protocol) if self._spec is None else (self._spec.load, ())
