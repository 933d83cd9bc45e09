"""Keeps the hand that beats most of what its opponents hold, then searches the endgame.

Once two seats are left and the stock is empty, both hands can be deduced, so it plays by minimax.
"""

from collections.abc import Sequence
from functools import cache
from math import inf
from typing import Any

from arena import Bot, Card, DurakView

FULL_HAND = 6


class HandValue(Bot):
    def __init__(self, nodes: int = 50_000) -> None:
        # A move may spend a fifth of what is left, so no game can run out of time.
        self.nodes_left = 5 * nodes
        self.proofs: dict[Any, Any] = {}

    def act(self, view: DurakView) -> str:
        if len(view.legal_actions) == 1 or view.phase == "settle":
            return "pass" if view.phase == "settle" else str(view.legal_actions[0])
        if verdict := view.solve(self.nodes_left // 5, self.proofs):
            self.nodes_left -= verdict.nodes
            return verdict.action
        return best_for_the_hand(view)


def best_for_the_hand(view: DurakView) -> str:
    unseen = view.unseen
    known = [card for seat, cards in enumerate(view.known) if seat != view.seat for card in cards]
    held = sum(view.hand_sizes) - len(view.hand)

    @cache
    def worth(card: Card) -> float:
        """The share of the opponents' cards that this one is expected to beat."""
        beaten: float = sum(card.beats(other, view.trumps) for other in known)
        if unseen:
            share = sum(card.beats(other, view.trumps) for other in unseen) / len(unseen)
            beaten += share * (held - len(known))
        return beaten / max(held, 1)

    def refilled(cards: Sequence[Card]) -> float:
        worths = [worth(card) for card in cards]
        for left in range(view.stock, 0, -1)[: max(0, FULL_HAND - len(cards))]:
            draws = [view.shown] if left == 1 and view.shown else unseen
            worths.append(sum(map(worth, draws)) / len(draws))
        if not worths:
            return inf
        return sum(worths) / len(worths) / max(1, len(worths) - FULL_HAND)

    def after(action: str) -> float:
        if action == "take":
            return refilled(view.hand + view.table_cards)
        if action == "transfer":
            return max(after(card) for card in view.hand if card.rank == view.table[0][0].rank)
        return refilled([card for card in view.hand if card != action])

    # Rounded, so that equal values tie whatever the order in which they were summed.
    return max(greedy_order(view), key=lambda action: round(after(action), 9))


def greedy_order(view: DurakView) -> list[str]:
    """The cheapest card first, but a pass before any trump while the stock lasts."""
    saving = "pass" in view.legal_actions and view.stock > 0
    first = [card for card in view.playable if not (saving and card.suit == view.trumps)]
    words = [action for action in view.legal_actions if action not in view.playable]
    return [*first, *words, *view.playable[len(first) :]]
