"""Playing cards, and sets of them as the bits of an int: four bits a rank, the lowest first."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import NoReturn

SUITS = "CDHS"
RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")


class Card(str):
    """A card is its text, such as "7H" or "10S", but it sorts by rank and then by suit."""

    rank: int
    """2 to 14: J, Q, K and A are 11, 12, 13 and 14."""
    suit: str
    """One of "C", "D", "H" and "S"."""
    _bit: int

    def __new__(cls, text: str) -> Card:
        card = _BY_TEXT.get(text) or _BY_TEXT.get(str(text).strip().upper())
        if card is None:
            raise ValueError(f"{text!r} is not a card. Write a rank and a suit: 7H, 10S, QC or AD.")
        return card

    def beats(self, attack: Card, trumps: str) -> bool:
        if self.suit == attack.suit:
            return self.rank > attack.rank
        return self.suit == trumps

    def __lt__(self, other: str) -> bool:
        return self._bit < Card(other)._bit

    def __le__(self, other: str) -> bool:
        return self._bit <= Card(other)._bit

    def __gt__(self, other: str) -> bool:
        return self._bit > Card(other)._bit

    def __ge__(self, other: str) -> bool:
        return self._bit >= Card(other)._bit

    def __reduce__(self) -> tuple[type[Card], tuple[str]]:
        return Card, (str(self),)

    # In a trusted run, the bots and the referee share these 52 objects.
    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"a card cannot be changed, so cannot assign to {name!r}")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"a card cannot be changed, so cannot delete {name!r}")


def _make(index: int) -> Card:
    rank, suit = divmod(index, 4)
    card = str.__new__(Card, RANKS[rank] + SUITS[suit])
    vars(card).update(rank=rank + 2, suit=SUITS[suit], _bit=1 << index)
    return card


CARDS = tuple(map(_make, range(52)))
_BY_TEXT: dict[str, Card] = {str(card): card for card in CARDS}
CLUBS = int("0001" * 13, 2)
SUIT_MASKS = {suit: CLUBS << index for index, suit in enumerate(SUITS)}


def deck_mask(size: int) -> int:
    """The highest `size` cards."""
    return (1 << 52) - (1 << 52 - size)


def mask_of(cards: Iterable[Card]) -> int:
    mask = 0
    for card in cards:
        mask |= card._bit
    return mask


def _by_byte(cards: tuple[Card, ...]) -> list[tuple[Card, ...]]:
    subsets: list[tuple[Card, ...]] = [()]
    for card in cards:
        subsets += [(*subset, card) for subset in subsets]
    return subsets


_A, _B, _C, _D, _E, _F, _G = (_by_byte(CARDS[start : start + 8]) for start in range(0, 52, 8))


@lru_cache(maxsize=2048)
def cards_of(mask: int) -> tuple[Card, ...]:
    """In ascending order. Every view calls this several times, so it looks up whole bytes."""
    a, b, c, d, e, f, g = mask.to_bytes(7, "little")
    return _A[a] + _B[b] + _C[c] + _D[d] + _E[e] + _F[f] + _G[g]


def same_ranks(mask: int) -> int:
    """Every card that has the rank of one of these."""
    return ((mask | mask >> 1 | mask >> 2 | mask >> 3) & CLUBS) * 0b1111


BEATERS = {
    trumps: {attack._bit: mask_of(c for c in CARDS if c.beats(attack, trumps)) for attack in CARDS}
    for trumps in SUITS
}
"""By trumps and then by a card's bit, the cards that beat it."""
