"""A seat's generator: `random.Random`'s methods on a core that compiled code can match.

The core is Lehmer's 128-bit multiplicative generator. The Mersenne Twister would take longer to
seed, once per seat and game, than a compiled game takes to play.
"""

import random
from collections.abc import Sequence
from typing import Any, TypeVar

T = TypeVar("T")

MULTIPLIER = 0xDA942042E4DD58B5
_MASK = (1 << 128) - 1


class Rng(random.Random):
    """`random()`, `choice()` and each whole number below 2**64 take one step of the core."""

    __slots__ = ("_state",)
    gauss_next: float | None = None

    def __init__(self, state: int = 1) -> None:
        """`state` must already be well mixed, as a hash is; `seed()` takes anything."""
        self._state = state | 1

    def seed(self, a: Any = None, version: int = 2) -> None:
        self._state = random.Random(a).getrandbits(128) | 1
        self.gauss_next = None

    def random(self) -> float:
        self._state = state = self._state * MULTIPLIER & _MASK
        return (state >> 75) * 2.0**-53

    def choice(self, seq: Sequence[T]) -> T:  # type: ignore[override]
        self._state = state = self._state * 0xDA942042E4DD58B5 & _MASK
        return seq[state * len(seq) >> 128]

    def _randbelow(self, n: int) -> int:
        """The hook behind `randrange`, `randint`, `shuffle` and `sample`."""
        if n >> 64:
            return self.getrandbits(n.bit_length() + 64) % n
        self._state = state = self._state * MULTIPLIER & _MASK
        return state * n >> 128

    def getrandbits(self, k: int, /) -> int:
        if k < 0:
            raise ValueError("number of bits must be non-negative")
        bits = 0
        for _ in range(0, k, 64):
            self._state = self._state * MULTIPLIER & _MASK
            bits = bits << 64 | self._state >> 64
        return bits >> (-k % 64)

    def getstate(self) -> tuple[Any, ...]:
        return self._state, self.gauss_next

    def setstate(self, state: tuple[Any, ...]) -> None:
        self._state, self.gauss_next = state


def seeded(seed: int | str) -> Rng:
    rng = Rng()
    rng.seed(seed)
    return rng
