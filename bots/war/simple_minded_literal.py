"""As simple_minded, but it ties with any one rival that it could outlast in a war.

This is the rule as the slides of Rosenthal and Sattizahn word it.
"""

from bisect import bisect_right

from arena import Bot, WarView


class SimpleMindedLiteral(Bot):
    compiled = True

    def act(self, view: WarView) -> int:
        hand = view.hand
        if view.phase == "discard":
            return hand[0]
        best = tie = 0
        for rival in view.rivals:
            cards = view.hands[rival]
            if len(cards) == 0:
                continue
            best = max(best, cards[-1])
            fit = len(hand) >= 5 and (len(cards) == 1 or hand[-2] >= cards[-2])
            if fit and cards[-1] > tie and cards[-1] in hand:
                tie = cards[-1]
        if hand[-1] > best:
            return hand[bisect_right(hand, best)]  # the lowest card above it
        return tie if tie else hand[0]
