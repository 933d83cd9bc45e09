"""As simple_minded, but it starts a war without comparing second-highest cards.

This is the rule behind the curve on the slides of Rosenthal and Sattizahn.
"""

from bisect import bisect_right

from arena import Bot, WarView


class SimpleMindedBold(Bot):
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
        if hand[-1] == best and len(hand) >= 5 and (view.phase == "play" or hand[-2] >= second):
            return hand[-1]
        return hand[0]
