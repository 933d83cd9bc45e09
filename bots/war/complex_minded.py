"""Looks past the hands: at the wins piles, at the pot, and at when each pile will be picked up.

It expects its rivals to be mostly simple-minded, and plays the card with the best expected gain.
It seeks wars when it is behind, or when spending its hand brings back a stronger wins pile.
"""

from bisect import bisect_right

from arena import Bot, WarView


def strength(cards: tuple[int, ...]) -> float:
    """Kings decide most rounds, and queens most of the rest."""
    return cards.count(13) + 0.4 * cards.count(12) + 0.1 * len(cards)


def simple_choice(cards: tuple[int, ...], to_beat: int) -> int:
    if cards[-1] > to_beat:
        return cards[bisect_right(cards, to_beat)]
    return cards[-1] if cards[-1] == to_beat and len(cards) >= 5 else cards[0]


def outlook(view: WarView) -> tuple[float, int]:
    """The strongest rival's strength, and the best card to face before this hand runs out."""
    strongest, threat = 0.0, 0
    for rival in view.rivals:
        cards, pile = view.hands[rival], view.wins[rival]
        strongest = max(strongest, strength(cards) + strength(pile))
        if cards:
            threat = max(threat, cards[-1])
        if pile and len(cards) < len(view.hand):
            threat = max(threat, pile[-1])
    return strongest, threat


class ComplexMinded(Bot):
    compiled = True
    tunable = {
        "trust": (0, 1),
        "prize": (0, 3),
        "pot_prize": (0, 6),
        "hunger": (0, 6),
        "daring": (0, 18),
        "haste": (0, 10),
        "forfeit": (0, 5),
        "patience": (0, 1.5),
        "steepness": (1, 12),
    }

    def __init__(
        self,
        trust: float = 0.72,
        prize: float = 1.28,
        pot_prize: float = 4.45,
        hunger: float = 3.49,
        daring: float = 5.67,
        haste: float = 4.43,
        forfeit: float = 0.02,
        patience: float = 0.04,
        steepness: float = 4.92,
    ) -> None:
        self.trust, self.prize, self.pot_prize, self.hunger = trust, prize, pot_prize, hunger
        self.daring, self.haste, self.forfeit, self.patience = daring, haste, forfeit, patience
        self.worth = [(card / 13) ** steepness for card in range(14)]
        self.unbeaten = [1.0] * 14

    def act(self, view: WarView) -> int:
        hand = view.hand
        if view.phase == "discard" or hand[0] == hand[-1]:
            return hand[0]
        # Bots that never vary can pass the same cards back and forth for ever.
        if view.round > 60 * len(view.hands) and self.rng.random() < 0.25:
            return self.rng.choice(hand)

        pile = view.wins[view.seat]
        strongest, threat = outlook(view)
        mine = strength(hand) + strength(pile)
        behind = (strongest - mine) / (strongest + mine)
        banked = strength(pile) / mine
        # With nothing banked, the last cards of a hand must win or the game is lost.
        need = 1 / ((1 + len(pile)) * len(hand))
        prize = self.prize + self.pot_prize * len(view.pot) + self.hunger * need

        self.foresee(view)
        best, best_gain = hand[0], -1e9
        for card in view.legal_actions:
            win = self.unbeaten[card - 1]
            tie = self.unbeaten[card] - win
            best_left = hand[-2] if card == hand[-1] else hand[-1]
            if len(hand) >= 5:
                war = self.haste * banked + self.daring * behind * self.worth[best_left]
            else:
                war = self.haste * banked - self.forfeit * (1 - banked)
            gain = win * prize + tie * war - (1 - win) * self.worth[card]
            # Even if it wins, its only answer to the threat is away until the next pick-up.
            if card >= threat > best_left:
                gain -= self.patience * len(hand) / (len(hand) + 4)
            if gain > best_gain:
                best, best_gain = card, gain
        return best

    def foresee(self, view: WarView) -> None:
        """Fill `unbeaten`: for each rank, the chance that no rival plays a higher card."""
        first, second = view.hands[view.seat][-1], 0
        for rival in view.rivals:
            top = view.hands[rival][-1] if view.hands[rival] else 0
            first, second = max(first, top), max(second, min(first, top))
        unbeaten = self.unbeaten
        for rank in range(14):
            unbeaten[rank] = 1.0
        for rival in view.rivals:
            cards = view.hands[rival]
            if len(cards) >= (4 if view.phase == "war" else 1):
                expected = simple_choice(cards, second if cards[-1] == first else first)
                each = (1 - self.trust) / len(cards)
                for rank in range(1, cards[-1]):
                    by_luck = each * bisect_right(cards, rank)
                    unbeaten[rank] *= by_luck + self.trust if rank >= expected else by_luck
