"""What a seat sees in WAR, unpacked only as far as the bot looks."""

from __future__ import annotations

from collections.abc import Callable
from operator import itemgetter
from random import Random
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from arena.games.interface import State, View

T = TypeVar("T")
Cards = tuple[int, ...]

_PHASES = ("play", "discard", "discard", "discard", "war")
_FIELDS = ("seat", "legal_actions", "phase", "hand", "hands", "wins", "rivals", "pot", "round")


class _Once(Generic[T]):
    """`functools.cached_property` without the lock that slows it on Python 3.11."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self.compute = compute
        self.name = compute.__name__
        self.__doc__ = compute.__doc__

    def __get__(self, view: Any, owner: object = None) -> T:
        if view is None:
            return self  # type: ignore[return-value]
        value = view.__dict__[self.name] = self.compute(view)
        return value


class WarView(tuple[Any, ...], View):
    """Cards come as ascending tuples.

    Inside it is `(seat, hand, (step, round, piles, tied seats, max_rounds))`, where `piles` is
    the hands, the wins piles and the pot, joined by zero bytes.
    """

    if not TYPE_CHECKING:
        __init__ = object.__init__
        seat = property(itemgetter(0))
    else:

        def __init__(self, packed: tuple[Any, ...]) -> None: ...

    @property
    def phase(self) -> str:
        """One of "play", "discard" and "war"."""
        phase: str = _PHASES[self[2][0]]
        return phase

    @property
    def round(self) -> int:
        """From 1."""
        number: int = self[2][1]
        return number

    @property
    def hand(self) -> Cards:
        """This seat's hand, less the discards that it has just chosen."""
        return tuple(self[1])

    @property
    def legal_actions(self) -> Cards:
        seat, hand, (_, _, _, tied, _) = self
        return tuple(dict.fromkeys(hand)) if seat in tied else ()

    @_Once
    def rivals(self) -> tuple[int, ...]:
        """The other seats in this play, or the other tied seats in a war."""
        seat, tied = self[0], self[2][3]
        return tuple([other for other in tied if other != seat])

    @_Once
    def hands(self) -> tuple[Cards, ...]:
        """Every seat's hand, as it was before this play or war."""
        piles = self[2][2].split(b"\0")
        return tuple(map(tuple, piles[: len(piles) // 2]))

    @_Once
    def wins(self) -> tuple[Cards, ...]:
        piles = self[2][2].split(b"\0")
        return tuple(map(tuple, map(sorted, piles[len(piles) // 2 : -1])))

    @_Once
    def pot(self) -> Cards:
        return tuple(sorted(self[2][2].rpartition(b"\0")[2]))

    def sample(self, rng: Random) -> State:
        from arena.games.war import WarState

        return WarState.agreeing_with(self, rng)

    def encode(self) -> list[float]:
        """The step of the round, then counts by rank: its hand, the pot, and each seat's piles."""
        seat, hand, (step, _, shown, tied, _) = self
        piles = shown.split(b"\0")
        seats = len(piles) // 2
        numbers = [float(step == each) for each in range(len(_PHASES))]
        counted = [hand, piles[-1]]
        for other in [*range(seat, seats), *range(seat)]:
            numbers.append(float(other in tied))
            counted += piles[other], piles[seats + other]
        return numbers + [pile.count(card) / seats for pile in counted for card in range(2, 14)]

    def _fields(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _FIELDS}

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a view cannot be changed, so cannot assign to {name!r}")

    def __repr__(self) -> str:
        return f"WarView({', '.join(f'{k}={v!r}' for k, v in self._fields().items())})"
