"""All the randomness of a table's games, by one-way hashes of the tournament's seed.

Game `n` of a table with `r` rotations is rotation `n % r` of deal `n // r`. What a seat can see of
its own stream, or of chance, says nothing about any other stream or about later chance.
"""

import hashlib
import struct
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, count, repeat
from typing import Any, Protocol

from arena.rng import Rng
from arena.tournament.tables import Table

SEED_BYTES = 16


class Randomness(Protocol):
    """All that is random in a game, by the game's number."""

    def chance(self, number: int) -> Iterator[float]: ...

    def seat_seeds(self, number: int) -> list[int]: ...

    def rng(self, purpose: str, number: int) -> Rng: ...


class Deals:
    def __init__(self, seed: int, table: Table, seats: int | None = None) -> None:
        """`seats` is needed if there are teams."""
        self.seats = seats or table.sides
        self.rotations = table.rotations
        self._table = table
        self._root = hashlib.sha256(f"{seed}\0{table.deal_label}".encode()).digest()
        self._deal = -1
        self._order: list[int] = []

    def rng(self, purpose: str, number: int) -> Rng:
        return Rng(int.from_bytes(_hashed(self._root, purpose, number, SEED_BYTES), "little"))

    def seating(self, number: int) -> list[int]:
        """For each side, which of the table's copies plays it, counting through its bots."""
        deal, turn = divmod(number, self.rotations)
        if deal != self._deal:
            self._deal, self._order = deal, list(range(self._table.sides))
            if self._table.has_roles:
                self._order = self._within_roles(deal)
            elif len(self._order) > 2:
                self.rng("order", deal).shuffle(self._order)
        return self._order[turn:] + self._order[:turn]

    def _within_roles(self, deal: int) -> list[int]:
        """A role's bots move along its sides from deal to deal. Bots with no role, as in a trial,
        take the sides that are left."""
        allowed = [self._table.bots[bot].sides for bot in owners(self._table)]
        order = [-1] * len(allowed)
        for held in sorted(set(allowed), reverse=True):
            sides = list(held) or [side for side, copy in enumerate(order) if copy < 0]
            lap, turn = divmod(deal, len(sides))
            self.rng(f"order {held}", lap).shuffle(sides)
            copies = [copy for copy, own in enumerate(allowed) if own == held]
            for side, copy in zip(sides[turn:] + sides[:turn], copies):
                order[side] = copy
        return order

    def seat_seed_bytes(self, number: int) -> bytes:
        """For each seat, SEED_BYTES: its generator's state, the lowest byte first."""
        return _hashed(self._root, "seats", number, SEED_BYTES * self.seats)

    def seat_seeds(self, number: int) -> list[int]:
        """For each seat, its generator's state."""
        data = self.seat_seed_bytes(number)
        starts = range(0, len(data), SEED_BYTES)
        return [int.from_bytes(data[at : at + SEED_BYTES], "little") for at in starts]

    def chance(self, number: int) -> Iterator[float]:
        """Uniform draws from [0, 1), the same for every rotation of a deal."""
        deal = number // self.rotations
        return chain.from_iterable(map(_draws, repeat(self._root), count(), repeat(deal)))


def _hashed(root: bytes, purpose: str, number: int, size: int) -> bytes:
    return hashlib.shake_128(root + f"{purpose} {number}".encode()).digest(size)


@lru_cache(maxsize=4096)  # a deal's rotations are played at about the same time
def _draws(root: bytes, block: int, deal: int) -> list[float]:
    words = struct.unpack("<20Q", _hashed(root, f"chance {block}", deal, 8 * 20))
    return [(word >> 11) * 2.0**-53 for word in words]


def owners(table: Table) -> list[int]:
    """For each copy that `Deals.seating` counts, its bot's index in `table.bots`."""
    return [bot for bot, copies in enumerate(table.copies) for _ in range(copies)]


def draw(chances: Sequence[tuple[Any, Any]], uniform: float) -> Any:
    """The chance action that a uniform draw lands on."""
    for action, probability in chances:
        uniform -= float(probability)
        if uniform < 0:
            return action
    return next(action for action, probability in reversed(chances) if probability)
