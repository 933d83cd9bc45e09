"""Wins as cheaply as it can, ties only when it is fit for the war, and otherwise loses cheaply.

This is the rule that the code of Rosenthal and Sattizahn plays.
"""

from bisect import bisect_right

from arena import Bot, WarView


class SimpleMinded(Bot):
    compiled = True

    def act(self, view: WarView) -> int:
        hand = view.hand
        if view.phase == "discard":
            return hand[0]
        best = second = 0
        for rival in view.rivals:
            cards = view.hands[rival]
            if len(cards) > 0 and cards[-1] > best:
                best = cards[-1]
            if len(cards) > 1 and cards[-2] > second:
                second = cards[-2]
        if hand[-1] > best:
            return hand[bisect_right(hand, best)]  # the lowest card above it
        if hand[-1] == best and len(hand) >= 5 and hand[-2] >= second:
            return hand[-1]
        return hand[0]
