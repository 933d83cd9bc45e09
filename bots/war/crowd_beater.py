"""Made for many random rivals: it weighs each card's chance to win, to tie and to lose.

A tie in a crowd is a way into a war over a large pot, but only for a hand that can pay for the
war and still has a high card to fight with.
"""

from bisect import bisect_left, bisect_right

from arena import Bot, WarView


def chances(view: WarView, card: int) -> tuple[float, float]:
    """To win outright and to tie for highest, if every rival plays a random card."""
    win = unbeaten = 1.0
    needed = 4 if view.phase == "war" else 1
    for rival in view.rivals:
        cards = view.hands[rival]
        if len(cards) >= needed:
            win *= bisect_left(cards, card) / len(cards)
            unbeaten *= bisect_right(cards, card) / len(cards)
    return win, unbeaten - win


class CrowdBeater(Bot):
    compiled = True
    tunable = {"prize": (0, 3), "war_prize": (0, 6), "forfeit": (0, 3), "steepness": (1, 12)}

    def __init__(
        self,
        prize: float = 0.5,
        war_prize: float = 2.0,
        forfeit: float = 0.5,
        steepness: float = 5.0,
    ) -> None:
        self.prize, self.war_prize, self.forfeit = prize, war_prize, forfeit
        self.worth = [(card / 13) ** steepness for card in range(14)]

    def act(self, view: WarView) -> int:
        hand = view.hand
        if view.phase == "discard" or hand[0] == hand[-1]:
            return hand[0]
        # Bots that never vary can pass the same cards back and forth for ever.
        if view.round > 60 * len(view.hands) and self.rng.random() < 0.25:
            return self.rng.choice(hand)
        prize = self.war_prize if view.phase == "war" else self.prize
        best, best_gain = hand[0], -1e9
        for card in view.legal_actions:
            win, tie = chances(view, card)
            if len(hand) >= 5:
                fighter = hand[-2] if card == hand[-1] else hand[-1]
                war = self.war_prize * self.worth[fighter]
            else:
                war = -self.forfeit
            gain = win * prize + tie * war - (1 - win) * self.worth[card]
            if gain > best_gain:
                best, best_gain = card, gain
        return best
