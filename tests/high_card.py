"""A sound game with chance and a hidden card. Tests load edited copies of this file."""

from dataclasses import dataclass

from arena import Game, Outcome, State, View


@dataclass(frozen=True)
class CardView(View):
    card: int | None
    calls: tuple[str, ...]

    def sample(self, rng):
        other = rng.choice([card for card in (1, 2, 3) if card != self.card])
        state = Table()
        for card in (self.card, other) if self.seat == 0 else (other, self.card):
            state.apply(card)
        state.calls = list(self.calls)
        return state

    def encode(self):
        return [(self.card or 0) / 3, len(self.calls) / 2]


class Table(State):
    def __init__(self):
        self.deck = [1, 2, 3]
        self.hands = []
        self.calls = []

    def movers(self):
        return (len(self.calls),) if len(self.hands) == 2 and len(self.calls) < 2 else ()

    def chances(self):
        return [(card, 1 / len(self.deck)) for card in self.deck] if len(self.hands) < 2 else []

    def legal_actions(self, seat):
        return ("low", "high") if seat in self.movers() else ()

    def apply(self, action):
        if self.chances():
            self.deck.remove(action)
            self.hands.append(action)
        else:
            self.calls.append(action)

    def key(self):
        return tuple(self.hands), tuple(self.calls)

    def view(self, seat):
        card = self.hands[seat] if seat < len(self.hands) else None
        return CardView(seat, self.legal_actions(seat), card, tuple(self.calls))

    def outcome(self):
        if len(self.calls) < 2:
            return None
        stake = self.calls.count("high") * (1 if self.hands[0] > self.hands[1] else -1)
        return Outcome.from_scores((stake, -stake))

    def pieces(self):
        return self.deck + self.hands


class HighCard(Game):
    chance = True
    hidden = True
    constant_sum = True
    min_score = -2
    max_score = 2

    def start(self, seats=2):
        return Table()

    def all_actions(self, seats=2):
        return ["low", "high"]
