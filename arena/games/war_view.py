"""What a seat sees in WAR, unpacked only as far as the bot looks."""

from __future__ import annotations

import marshal
from collections import namedtuple
from collections.abc import Callable, Iterable, Iterator
from operator import call
from random import Random
from struct import Struct
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from arena.games.interface import State, View

T = TypeVar("T")
Cards = tuple[int, ...]

_PHASES = ("play", "discard", "discard", "discard", "war")
_FIELDS = ("seat", "legal_actions", "phase", "hand", "hands", "wins", "rivals", "pot", "round")
_Parts = namedtuple("_Parts", ("seat", "hand"))
"""Only for its descriptors, which read a tuple's item faster than a property does."""


class _Unpackers(dict[int, Callable[[bytes], Cards]]):
    """By length, a way from bytes to a tuple that is a quarter faster than `tuple`."""

    def __missing__(self, length: int) -> Callable[[bytes], Cards]:
        unpack = self[length] = Struct(f"{length}B").unpack
        return unpack


_unpackers = _Unpackers()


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


class _Companies(dict[bytes, tuple[Any, ...]]):
    """`(tied, alive, seats, max_rounds)` from its packed form, which seldom changes in a game."""

    def __missing__(self, packed: bytes) -> tuple[Any, ...]:
        if len(self) > 2000:
            self.clear()
        company: tuple[Any, ...] = marshal.loads(packed)
        self[packed] = company
        return company


_companies = _Companies()

# The next two are `_Once` written out, which saves a call: nearly every move reads them.


class _Rivals:
    def __get__(self, view: Any, owner: object = None) -> tuple[int, ...]:
        if view is None:
            return self  # type: ignore[return-value]
        seat, _, public = view
        rivals: tuple[int, ...] = _companies[public[3]][0]
        if seat in rivals:
            index = rivals.index(seat)
            rivals = rivals[:index] + rivals[index + 1 :]
        view.__dict__["rivals"] = rivals
        return rivals


class _Hands:
    def __get__(self, view: Any, owner: object = None) -> tuple[Cards, ...]:
        if view is None:
            return self  # type: ignore[return-value]
        own_seat, own, (_, _, piles, company) = view
        _, alive, seats, _ = _companies[company]
        hands: list[Cards] = [()] * seats
        for seat, hand in zip(alive, piles.split(b"\0", len(alive))):
            size = len(hand)
            hands[seat] = own if seat == own_seat and size == len(own) else _unpackers[size](hand)
        value = view.__dict__["hands"] = tuple(hands)
        return value


class WarView(tuple[Any, ...], View):
    """Cards come as ascending tuples.

    Inside it is `(seat, hand, (step, round, piles, company))`. `piles` is the hands of the seats
    still alive, then their wins piles, then the pot, joined by zero bytes.
    """

    if TYPE_CHECKING:
        hand: Cards
        """This seat's hand, less the discards that it has just chosen."""

        def __init__(self, parts: tuple[Any, ...]) -> None: ...
    else:
        __init__ = object.__init__
        seat, hand = _Parts.seat, _Parts.hand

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
    def legal_actions(self) -> Cards:
        seat, hand, public = self
        return tuple(dict.fromkeys(hand)) if seat in _companies[public[3]][0] else ()

    rivals = _Rivals()
    """The other seats in this play, or the other tied seats in a war."""
    hands = _Hands()
    """Every seat's hand, as it was before this play or war."""

    @_Once
    def wins(self) -> tuple[Cards, ...]:
        _, _, piles, company = self[2]
        _, alive, seats, _ = _companies[company]
        wins: list[Cards] = [()] * seats
        for seat, pile in zip(alive, piles.split(b"\0")[len(alive) :]):
            wins[seat] = tuple(sorted(pile))
        return tuple(wins)

    @_Once
    def pot(self) -> Cards:
        return tuple(sorted(self[2][2].rpartition(b"\0")[2]))

    def sample(self, rng: Random) -> State:
        from arena.games.war import WarState

        return WarState.agreeing_with(self, rng)

    def encode(self) -> list[float]:
        """The step of the round, then counts by rank: its hand, the pot, and each seat's piles."""
        seat, _, (step, _, _, company) = self
        tied, _, seats, _ = _companies[company]
        numbers = [float(step == each) for each in range(len(_PHASES))]
        counted = [self.hand, self.pot]
        for other in [*range(seat, seats), *range(seat)]:
            numbers.append(float(other in tied))
            counted += self.hands[other], self.wins[other]
        return numbers + [pile.count(card) / seats for pile in counted for card in range(2, 14)]

    def _fields(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _FIELDS}

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a view cannot be changed, so cannot assign to {name!r}")

    def __repr__(self) -> str:
        return f"WarView({', '.join(f'{k}={v!r}' for k, v in self._fields().items())})"


def unpack_views(
    seats: Iterable[int], hands: list[bytes], publics: Iterable[tuple[Any, ...]]
) -> Iterator[WarView]:
    """No Python code runs for each view."""
    cards = map(call, map(_unpackers.__getitem__, map(len, hands)), hands)
    return map(WarView, zip(seats, cards, publics))
