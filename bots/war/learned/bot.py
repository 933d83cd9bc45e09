"""Scores each card with a small model, and plays the best. Discards are its lowest cards.

A card's score is a sum of its traits, and the situation sets how much each trait counts. All the
weights come from play against dummies: see benchmarks/train_learned.py.
"""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from pathlib import Path

from arena import Bot, WarView

TRAINED = json.loads(Path(__file__).with_name("weights.json").read_text())


def dot(w: Sequence[float], x: tuple[float, ...]) -> float:
    return w[0] + w[1] * x[0] + w[2] * x[1] + w[3] * x[2] + w[4] * x[3] + w[5] * x[4] + w[6] * x[5]


class Learned(Bot):
    compiled = True

    def __init__(self, weights: Sequence[Sequence[float]] = TRAINED) -> None:
        self.weights = weights

    def act(self, view: WarView) -> int:
        hand = view.hand
        at_war = view.phase == "war"
        if view.phase == "discard" or hand[0] == hand[-1]:
            return hand[0]
        # Bots that never vary can pass the same cards back and forth for ever.
        if view.round > 60 * len(view.hands) and self.rng.random() < 0.25:
            return self.rng.choice(hand)
        rivals, hands, banked = view.rivals, view.hands, len(view.wins[view.seat])
        situation = (
            1 / len(rivals),
            len(rivals) / (len(rivals) + 20),
            4 / (4 + banked),
            6 / (6 + len(hand)),
            len(view.pot) / (len(view.pot) + len(hand) + banked),
            float(at_war),
        )
        w = self.weights
        for_win, for_height = dot(w[0], situation), dot(w[1], situation)
        for_top, for_loss = dot(w[2], situation), dot(w[3], situation)
        for_tie, for_fight = dot(w[4], situation), dot(w[5], situation)
        for_reserve = dot(w[6], situation)

        best, best_score = hand[0], -1e9
        for card in view.legal_actions:
            win = unbeaten = 1.0
            for rival in rivals:
                cards = hands[rival]
                if len(cards) >= 4 or not at_war:
                    win *= bisect_left(cards, card) / len(cards)
                    unbeaten *= bisect_right(cards, card) / len(cards)
            height = card / 13
            top = height * height * height * height
            reserve = (hand[-2] if card == hand[-1] else hand[-1]) / 13
            reserve *= reserve * reserve * reserve
            tie_value = for_fight + for_reserve * reserve * reserve if len(hand) > 4 else for_tie
            score = win * for_win + (unbeaten - win) * tie_value
            score += height * for_height + top * (for_top + (1 - unbeaten) * for_loss)
            if score > best_score:
                best, best_score = card, score
        return best
