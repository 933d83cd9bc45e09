"""What a seat sees in Durak."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from random import Random
from typing import Any

from arena.games.durak.cards import SUITS, Card, cards_of, deck_mask, mask_of
from arena.games.durak.endgame import EndgameSearch, Verdict
from arena.games.durak.endgame_rules import EndgameRules, position_of
from arena.games.durak.first_lead import FirstLeadClues
from arena.games.durak.picture import durak_picture
from arena.games.durak.rules import MOST_ATTACKS, PHASES, Options
from arena.games.interface import State, View

Cards = tuple[Card, ...]
_DERIVED = ("defending", "open_card", "playable", "unseen")


@dataclass(frozen=True)
class DurakView(View):
    """Cards come as ascending tuples, and whatever is given for each seat is indexed by seat."""

    phase: str
    """What the seat in `turn` decides: "lead", "defend", "transfer" (which card to transfer
    with), "throw_in", "pile_on" (throwing in after a take) or "settle" (pass or forfeit).
    Nobody moves in "deal" and "over"."""
    hand: Cards
    table: tuple[tuple[Card, Card | None], ...]
    """Each attack card, the oldest first, with the card that beat it."""
    trumps: str
    shown: Card | None
    """The card that set trumps. It is the last of the stock, while there is a stock."""
    stock: int
    hand_sizes: tuple[int, ...]
    discards: Cards
    known: tuple[Cards, ...]
    """The cards that everyone knows each seat to hold: those picked up, and the shown trump."""
    recent: tuple[tuple[int, str], ...]
    """Each seat and action since this seat last acted."""
    turn: int
    attacker: int
    defender: int
    limit: int
    """The most attack cards that this bout can have."""
    bout: int
    out_in: tuple[int, ...]
    """The bout in which each seat went out, or 0 while it is in."""
    _options: Options = field(repr=False)
    _clues: FirstLeadClues | None = field(repr=False)

    @property
    def defending(self) -> bool:
        return self.seat == self.defender

    @property
    def open_card(self) -> Card | None:
        """The oldest attack card that is not beaten."""
        return next((attack for attack, defence in self.table if defence is None), None)

    @property
    def table_cards(self) -> Cards:
        """Every card on the table: what the defender would pick up."""
        return cards_of(mask_of([card for pair in self.table for card in pair if card]))

    @property
    def playable(self) -> Cards:
        """The legal actions that are cards, the cheapest first: by rank, with trumps last."""
        cards = [action for action in self.legal_actions if isinstance(action, Card)]
        return tuple(sorted(cards, key=lambda card: card.suit == self.trumps))

    @property
    def unseen(self) -> Cards:
        """The cards that this seat cannot place: they are in other hands, or in the stock."""
        seen = mask_of(self.hand + self.table_cards + self.discards + sum(self.known, ()))
        if self.shown:
            seen |= self.shown._bit
        return cards_of(deck_mask(self._options.deck) & ~seen)

    def beats(self, defence: Card, attack: Card) -> bool:
        return Card(defence).beats(Card(attack), self.trumps)

    def solve(
        self, nodes: int = 50_000, cache: dict[Any, Any] | None = None, prefer: Iterable[str] = ()
    ) -> Verdict | None:
        """Search an endgame: two seats in, no stock, and this seat to move. Otherwise None.

        The opponent may forfeit a successful defence, but this seat never does. Pass the same
        `cache`, at first an empty dict, on every move: a win once proved is then never lost for
        want of nodes. The actions in `prefer` are tried first, and then the cheapest.
        """
        if self.stock or self.out_in.count(0) != 2 or not self.legal_actions:
            return None
        legal = {action: action for action in self.legal_actions}
        order = [legal[each] for each in (*prefer, *self.playable, *legal) if each in legal]
        rules = self.trumps, self._options.transfer
        cache = {} if cache is None else cache
        if rules not in cache:
            cache[rules] = EndgameSearch(EndgameRules(*rules))
        search: EndgameSearch = cache[rules]
        return search.best(position_of(self), order, nodes)

    def sample(self, rng: Random) -> State:
        from arena.games.durak.sampling import sample

        return sample(self, rng)

    def picture(self) -> list[Any]:
        sizes = zip(self.known, self.hand_sizes)
        hands: list[Any] = [[*known, *[None] * (size - len(known))] for known, size in sizes]
        hands[self.seat] = self.hand
        return durak_picture(self, hands)

    def encode(self) -> list[float]:
        """Phase, trumps and counts; each seat, clockwise from this one; piles, card by card."""
        deck, seats = cards_of(deck_mask(self._options.deck)), len(self.hand_sizes)
        numbers = [float(self.phase == phase) for phase in PHASES]
        numbers += [float(self.trumps == suit) for suit in SUITS]
        numbers += self.stock / len(deck), self.limit / MOST_ATTACKS, len(self.table) / MOST_ATTACKS
        piles = [
            mask_of(self.hand),
            mask_of(attack for attack, defence in self.table if defence is None),
            mask_of(filter(None, [self.open_card])),
            mask_of(self.table_cards),
            mask_of(filter(None, [self.shown])),
            mask_of(self.discards),
        ]
        for seat in [*range(self.seat, seats), *range(self.seat)]:
            numbers += float(seat == self.attacker), float(seat == self.defender)
            numbers += float(self.out_in[seat] > 0), self.hand_sizes[seat] / len(deck)
            piles.append(mask_of(self.known[seat]))
        return numbers + [1.0 if pile & card._bit else 0.0 for pile in piles for card in deck]

    def _fields(self) -> dict[str, Any]:
        return super()._fields() | {name: getattr(self, name) for name in _DERIVED}
