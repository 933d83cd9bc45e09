"""Views as numbers for the network, many at once so that training is fast.

A pile of cards is a grid of 13 ranks by 4 suits. The suits are turned so that trumps come first,
and no feature tells the other three apart. The *rival* is the seat across the table in this bout.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena import DurakView

Array = NDArray[Any]

SUITS = "CDHS"
RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
PHASES = ("lead", "defend", "transfer", "throw_in", "pile_on", "settle")
WORDS = ("take", "pass", "transfer")

_INDEX = {
    trumps: {
        rank + suit: 4 * r + (s - t) % 4
        for r, rank in enumerate(RANKS)
        for s, suit in enumerate(SUITS)
    }
    | {word: 52 + w for w, word in enumerate(WORDS)}
    for t, trumps in enumerate(SUITS)
}
_BIT = {trumps: {text: 1 << i for text, i in index.items()} for trumps, index in _INDEX.items()}
_RANK, _SUIT = np.divmod(np.arange(52), 4)
_TRUMP = (_SUIT == 0).astype(np.float32)
_WORTH = ((_RANK - 4) / 8 + _TRUMP).astype(np.float32)
# A pile times one of these matrices counts, for each card, the pile's cards so related to it.
_SAME_RANK = (_RANK[:, None] == _RANK).astype(np.float32)
_HIGHER = ((_SUIT[:, None] == _SUIT) & (_RANK[:, None] > _RANK)).astype(np.float32)
_CHEAPER = (_RANK[:, None] + 13 * _TRUMP[:, None] < _RANK + 13 * _TRUMP).astype(np.float32)
_BY_RANK = np.eye(26, dtype=np.float32)[_RANK + 13 * (_SUIT == 0)]
_IDENTITY = np.zeros((55, 18), np.float32)
_IDENTITY[:52, :15] = np.column_stack([np.eye(13)[_RANK], _TRUMP, _WORTH])
_IDENTITY[52:, 15:] = np.eye(3)


def rival_of(view: DurakView) -> int:
    return view.attacker if view.defending else view.defender


def mask(cards: Iterable[str], trumps: str) -> int:
    return sum(map(_BIT[trumps].__getitem__, cards))


def grids(masks: Sequence[Any]) -> Array:
    """Each mask as 52 zeros and ones."""
    raw = np.array(masks, "<u8")[..., None].view(np.uint8)
    return np.unpackbits(raw, axis=-1, count=52, bitorder="little").astype(np.float32)


def summary(pile: Array) -> Array:
    """A pile's plain cards by rank, its trumps by rank, its count of trumps and its mean worth."""
    mean = pile @ _WORTH / np.maximum(pile.sum(1), 1)
    return np.column_stack([pile @ _BY_RANK * 0.5, pile @ _TRUMP / 3, mean])


def describe(views: Sequence[DurakView], transfer: Sequence[bool]) -> tuple[Array, Array]:
    """A row for each view, and a row for each legal action of each view, in order."""
    masks, counts, owners = [], [], []
    actions: list[int] = []
    for number, view in enumerate(views):
        piles, numbers = _read(view)
        masks.append(piles)
        counts.append(numbers)
        owners += [number] * len(view.legal_actions)
        actions += map(_INDEX[view.trumps].__getitem__, view.legal_actions)
    hand, known, unseen, table, legal, shown = grids(masks).transpose(1, 0, 2)
    phase, stock, size, rival_size, attacks, beaten, limit, leading, seats, fewest = np.array(
        counts, np.float32
    ).T
    hidden = rival_size - known.sum(1)
    rival = known + unseen * (hidden / np.maximum(unseen.sum(1), 1))[:, None]
    suits = np.sort(hand.reshape(-1, 13, 4).sum(1)[:, 1:], axis=1)
    ranks_held = np.minimum(hand @ _SAME_RANK, 1)
    ranks_out = np.minimum(table @ _SAME_RANK, 1)
    short, rival_short = np.maximum(6 - size, 0), np.maximum(6 - rival_size, 0)
    situation = [
        *map(summary, (hand, rival, unseen / 2, table)),
        phase[:, None] == np.arange(len(PHASES)),
        stock[:, None] > [0, 1, 2, 3, 4, 5, 6, 8, 10, 13, 17, 22],
        size[:, None] > [1, 2, 3, 4, 5, 6, 8],
        rival_size[:, None] > [0, 1, 2, 3, 4, 5, 6, 8],
        seats[:, None] > [2, 3, 4],
        suits / 3,
        suits == 0,
        np.column_stack([size, rival_size, hidden, fewest, attacks, attacks - beaten]) / 6,
        np.column_stack([limit - attacks, ranks_held.sum(1) / 4]) / 6,
        # Who would draw the shown trump, were the bout to end now.
        np.clip(np.column_stack([short, rival_short, short + rival_short]) - stock[:, None], -3, 1),
        np.column_stack([leading, transfer, shown @ _WORTH, known @ _TRUMP / 2]),
        np.column_stack([(rival * ranks_out).sum(1), (hand * ranks_out).sum(1)]) / 2,
        ((rival * ranks_out) @ _TRUMP)[:, None],
    ]
    relations = [
        hand @ _SAME_RANK - 1,
        hand * _TRUMP @ _SAME_RANK,
        ranks_out,
        rival @ _SAME_RANK,
        rival * _TRUMP @ _SAME_RANK,
        unseen @ _SAME_RANK / 2,
        known @ _SAME_RANK,
        np.minimum(rival @ _HIGHER, 2),
        np.minimum(known @ _HIGHER, 1),
        unseen @ _HIGHER / 3,
        rival * ranks_held @ _HIGHER,
        rival @ _HIGHER.T,
        unseen @ _HIGHER.T / 3,
        hand @ _HIGHER,
        hand @ _HIGHER.T,
        np.minimum(legal @ _CHEAPER, 3),
    ]
    action = np.array(actions)
    cell = np.array(owners) * 52 + action % 52
    related = np.column_stack([each.take(cell) for each in relations]) * (action < 52)[:, None]
    return np.hstack(situation, dtype=np.float32), np.hstack([related, _IDENTITY[action]])


def _read(view: DurakView) -> tuple[list[int], tuple[int, ...]]:
    rival, sizes = rival_of(view), view.hand_sizes
    shown = [view.shown] if view.stock and view.shown else []
    piles = view.hand, view.known[rival], view.unseen, view.table_cards, view.legal_actions, shown
    others = [size for seat, size in enumerate(sizes) if seat != view.seat and size]
    return [mask(pile, view.trumps) for pile in piles], (
        PHASES.index(view.phase),
        view.stock,
        len(view.hand),
        sizes[rival],
        len(view.table),
        len(view.table) - [defence for _, defence in view.table].count(None),
        view.limit,
        view.seat == view.attacker,
        view.out_in.count(0),
        min(others, default=0),
    )
