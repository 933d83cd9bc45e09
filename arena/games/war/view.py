"""What a seat sees in WAR."""

from __future__ import annotations

from dataclasses import dataclass
from operator import attrgetter
from random import Random
from typing import Any

from arena.games.interface import State, View
from arena.games.war.picture import war_picture, war_title

Cards = tuple[int, ...]

PHASES = ("play", "discard", "discard", "discard", "war")
"""By the step of the round."""
_FIELDS = ("seat", "legal_actions", "phase", "hand", "hands", "wins", "rivals", "pot", "round")
_field_values = attrgetter(*_FIELDS)


@dataclass(frozen=True, init=False, eq=False, repr=False)
class WarView(View):
    """Cards come as ascending tuples. Two views are equal exactly when they print alike."""

    phase: str
    """One of "play", "discard" and "war"."""
    hand: Cards
    """This seat's hand, less the discards that it has just chosen."""
    hands: tuple[Cards, ...]
    """Every seat's hand, as it was before this play or war. So are `wins` and `pot`."""
    wins: tuple[Cards, ...]
    rivals: tuple[int, ...]
    """The other seats in this play, or the other tied seats in a war."""
    pot: Cards
    round: int
    """From 1."""

    # Only for `sample` and `encode`. Each is the `WarState`'s attribute of that name.
    _step: int
    _contenders: tuple[int, ...]
    _alive: tuple[int, ...]
    _max_rounds: int

    def __init__(self, **fields: Any) -> None:
        # A frozen dataclass's own takes several times as long, and search makes many views.
        object.__setattr__(self, "__dict__", fields)

    def sample(self, rng: Random) -> State:
        from arena.games.war.rules import WarState

        return WarState.agreeing_with(self, rng)

    def encode(self) -> list[float]:
        """The step of the round, then counts by rank: its hand, the pot, and each seat's piles."""
        seats, contenders = len(self.hands), self._contenders
        numbers = [float(self._step == step) for step in range(len(PHASES))]
        counted = [self.hand, self.pot]
        for other in [*range(self.seat, seats), *range(self.seat)]:
            numbers.append(float(other in contenders))
            counted += self.hands[other], self.wins[other]
        return numbers + [pile.count(card) / seats for pile in counted for card in range(2, 14)]

    def picture(self) -> list[Any]:
        hands = [*self.hands[: self.seat], self.hand, *self.hands[self.seat + 1 :]]
        title = war_title(self.round, self._contenders if self._step else ())
        return war_picture(title if self._contenders else "The end", self.pot, hands, self.wins)

    def _fields(self) -> dict[str, Any]:
        return dict(zip(_FIELDS, _field_values(self)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, WarView) and _field_values(self) == _field_values(other)

    def __hash__(self) -> int:
        # The hands tell nearly all views apart, and the wins piles are slow to unpack.
        return hash((self.seat, self.round, self.hand, self.hands))

    def __repr__(self) -> str:
        return f"WarView({', '.join(f'{k}={v!r}' for k, v in self._fields().items())})"
