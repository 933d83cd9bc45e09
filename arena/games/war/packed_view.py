"""A `WarView` that is unpacked only as far as the bot looks."""

from __future__ import annotations

import marshal
from collections import namedtuple
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import call
from struct import Struct
from typing import TYPE_CHECKING, Any

from arena.games.war.view import PHASES, Cards, WarView

_Parts = namedtuple("_Parts", ("seat", "hand"))
"""Only for its descriptors, which read a tuple's item faster than a property does."""


class _UnpackedSeats(dict[bytes, tuple[Any, ...]]):
    """`(contenders, alive, number of seats, max_rounds)`, which seldom changes in a game."""

    def __missing__(self, packed: bytes) -> tuple[Any, ...]:
        if len(self) > 2000:
            self.clear()
        seats: tuple[Any, ...] = marshal.loads(packed)
        self[packed] = seats
        return seats


class _Unpackers(dict[int, Callable[[bytes], Cards]]):
    """By length, a way from bytes to a tuple that is a quarter faster than `tuple`."""

    def __missing__(self, length: int) -> Callable[[bytes], Cards]:
        unpack = self[length] = Struct(f"{length}B").unpack
        return unpack


_seats = _UnpackedSeats()
_unpackers = _Unpackers()


class _Once:
    """`functools.cached_property` without the lock that slows it on Python 3.11."""

    def __init__(self, compute: Callable[[Any], Any]) -> None:
        self.compute = compute
        self.name = compute.__name__

    def __get__(self, view: Any, owner: object = None) -> Any:
        if view is None:
            return self
        value = view.__dict__[self.name] = self.compute(view)
        return value


# The next two are `_Once` written out, which saves a call: nearly every move reads them.


class _Rivals:
    def __get__(self, view: Any, owner: object = None) -> Any:
        if view is None:
            return self
        seat, rivals = view[0], _seats[view[2][3]][0]
        if seat in rivals:
            index = rivals.index(seat)
            rivals = rivals[:index] + rivals[index + 1 :]
        view.__dict__["rivals"] = rivals
        return rivals


class _Hands:
    def __get__(self, view: Any, owner: object = None) -> Any:
        if view is None:
            return self
        own_seat, own, (_, _, piles, seats) = view
        _, alive, total, _ = _seats[seats]
        hands: list[Cards] = [()] * total
        for seat, hand in zip(alive, piles.split(b"\0", len(alive))):
            size = len(hand)
            hands[seat] = own if seat == own_seat and size == len(own) else _unpackers[size](hand)
        value = view.__dict__["hands"] = tuple(hands)
        return value


class PackedWarView(tuple[Any, ...], WarView):
    """Inside it is `(seat, hand, (step, round, piles, seats))`.

    `piles` is the hands of the seats still in, then their wins piles, then the pot: a card to a
    byte, joined by zero bytes. Only the hands are in order. `seats` is a key of `_UnpackedSeats`.
    """

    if TYPE_CHECKING:

        def __init__(self, parts: tuple[Any, ...]) -> None: ...
    else:
        __init__ = object.__init__
        # A tuple's own would compare the packed bytes.
        __eq__, __ne__, __hash__ = WarView.__eq__, object.__ne__, WarView.__hash__
        __repr__ = WarView.__repr__

        seat, hand = _Parts.seat, _Parts.hand
        rivals, hands = _Rivals(), _Hands()
        phase = property(lambda self: PHASES[self[2][0]])
        round = property(lambda self: self[2][1])
        _step = property(lambda self: self[2][0])
        _contenders = property(lambda self: _seats[self[2][3]][0])
        _alive = property(lambda self: _seats[self[2][3]][1])
        _max_rounds = property(lambda self: _seats[self[2][3]][3])

        @property
        def legal_actions(self) -> Cards:
            seat, hand, public = self
            return tuple(dict.fromkeys(hand)) if seat in _seats[public[3]][0] else ()

        @_Once
        def wins(self) -> tuple[Cards, ...]:
            _, _, piles, seats = self[2]
            _, alive, total, _ = _seats[seats]
            wins: list[Cards] = [()] * total
            for seat, pile in zip(alive, piles.split(b"\0")[len(alive) :]):
                wins[seat] = tuple(sorted(pile))
            return tuple(wins)

        @_Once
        def pot(self) -> Cards:
            return tuple(sorted(self[2][2].rpartition(b"\0")[2]))

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a view cannot be changed, so cannot assign to {name!r}")


# A bot's errors name the class, as in "'WarView' object has no attribute 'cards'".
PackedWarView.__name__ = WarView.__name__


def unpack_views(
    seats: Iterable[int], hands: Sequence[bytes], publics: Iterable[tuple[Any, ...]]
) -> Iterator[WarView]:
    """No Python code runs for each view."""
    cards = map(call, map(_unpackers.__getitem__, map(len, hands)), hands)
    return map(PackedWarView, zip(seats, cards, publics))
