"""What the first lead says about hidden cards: the leader was dealt the lowest trump."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from arena.games.durak.cards import SUIT_MASKS, cards_of
from arena.games.durak.rules import HAND

NO_TRUMP = 1 << 52
DRAW = 0


class FirstLeadClues(NamedTuple):
    """What one seat knows that bears on the first lead. Cards are bits."""

    leader: int
    own_lowest: int
    """The lowest trump that this seat was dealt, or NO_TRUMP."""
    trails: tuple[bytes, ...]
    """By seat, in order: DRAW for a card drawn face down, and the bit length of each card when
    it is first seen."""


class Explanation(NamedTuple):
    """What must be true of the hidden cards now, if `lowest` was the lowest trump dealt."""

    lowest: int
    held: int
    """`lowest` if the leader must still be hiding it, else 0."""
    barred: int
    """The trumps below it, which nobody was dealt."""
    kept: tuple[int, ...]
    """By seat, how many of its hidden cards must date from the deal."""

    def fits(self, hidden: list[int], leader: int) -> bool:
        return hidden[leader] & self.held == self.held and all(
            (cards & ~self.barred).bit_count() >= kept for cards, kept in zip(hidden, self.kept)
        )


@lru_cache(maxsize=64)
def explanations(
    clues: FirstLeadClues, seat: int, trumps: str, deck: int
) -> tuple[Explanation, ...]:
    return tuple(_explain(clues, seat, SUIT_MASKS[trumps] & deck))


def _explain(clues: FirstLeadClues, seat: int, trumps: int) -> Iterator[Explanation]:
    leader, own_lowest, trails = clues
    for lowest in [card._bit for card in cards_of(trumps)] + [NO_TRUMP] * (leader == 0):
        if lowest > own_lowest or (seat == leader and lowest != own_lowest):
            continue
        barred, dealt = trumps & lowest - 1, lowest & trumps
        kept = [_kept(trail, barred, dealt * (s == leader)) for s, trail in enumerate(trails)]
        if min(kept) >= 0:
            held = 0 if dealt and dealt.bit_length() in trails[leader] else dealt
            kept[leader] += bool(held)
            yield Explanation(lowest, held, barred, tuple(kept))


def _kept(trail: bytes, barred: int, lowest: int) -> int:
    """The fewest dealt cards left, `lowest` aside; -1 if the seat cannot have played its trail."""
    dealt, drawn = HAND - bool(lowest), 0
    for step in trail:
        if step == DRAW:
            drawn += 1
        elif step == lowest.bit_length():
            continue
        elif dealt and not barred >> step - 1 & 1:
            dealt -= 1
        elif drawn:
            drawn -= 1
        else:
            return -1
    return dealt
