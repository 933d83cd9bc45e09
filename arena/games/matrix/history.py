"""The rounds of a repeated matrix so far, as a view shows them."""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TypeAlias, overload

Profile = tuple[str, ...]
"""One round's actions, by seat."""
Past: TypeAlias = "bytearray | array[int]"
"""For each round, the number of its profile. A game only ever appends to it."""


def past_from(data: bytes, profiles: int) -> Past:
    """`data` is the bytes of a past, or empty at the start."""
    return bytearray(data) if profiles <= 256 else array("I", data)


class History(Sequence[Profile]):
    """Reads like a tuple of profiles. It copies nothing, so it costs the same in every round."""

    __slots__ = ("_length", "_past", "_profiles")

    def __init__(self, profiles: Sequence[Profile], past: Past, length: int) -> None:
        self._profiles = profiles
        self._past = past
        self._length = length

    def __len__(self) -> int:
        return self._length

    @overload
    def __getitem__(self, index: int) -> Profile: ...

    @overload
    def __getitem__(self, index: slice) -> tuple[Profile, ...]: ...

    def __getitem__(self, index: int | slice) -> Profile | tuple[Profile, ...]:
        try:
            found = range(self._length)[index]
        except IndexError:
            raise IndexError(
                f"history[{index}] is not there: it has {self._length} rounds"
            ) from None
        if isinstance(found, int):
            return self._profiles[self._past[found]]
        return tuple([self._profiles[self._past[at]] for at in found])

    def __iter__(self) -> Iterator[Profile]:
        return map(self._profiles.__getitem__, islice(self._past, self._length))

    def __add__(self, more: Sequence[Profile]) -> tuple[Profile, ...]:
        return (*self, *more)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, History | tuple | list):
            return NotImplemented
        return len(self) == len(other) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return repr(tuple(self))
