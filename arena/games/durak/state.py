"""A game of Durak in progress. Hands and other piles are bit masks."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any, Self

from arena.games.durak.cards import (
    BEATERS,
    SUIT_MASKS,
    Card,
    cards_of,
    deck_mask,
    mask_of,
    same_ranks,
)
from arena.games.durak.first_lead import DRAW, NO_TRUMP, FirstLeadClues
from arena.games.durak.picture import durak_picture
from arena.games.durak.rules import HAND, MOST_ATTACKS, PASS, TAKE, TRANSFER, Options
from arena.games.durak.view import DurakView
from arena.games.interface import Outcome, State, places_by


class DurakState(State):
    def __init__(self, options: Options, seats: int) -> None:
        self.options = options
        self.phase = "deal"
        self.undealt = deck_mask(options.deck)
        self.stock: tuple[Card, ...] = ()
        """In the order of drawing."""
        self.shown: Card | None = None
        self.trumps = ""
        self.hands = [0] * seats
        self.known = 0
        """The cards that every seat has seen face up."""
        self.discards = 0
        self.attacks: tuple[Card, ...] = ()
        self.defences: tuple[Card, ...] = ()
        self.attacker = self.defender = self.turn = self.limit = self.bout = 0
        self.alive = tuple(range(seats))
        self.out_in = (0,) * seats
        self.recent: list[tuple[tuple[int, str], ...]] = [()] * seats
        self.leader: int | None = None
        """Who led first by holding the lowest trump. None in a position that was set up."""
        self.lowest_dealt = (NO_TRUMP,) * seats
        self.trails = [b""] * seats

    def movers(self) -> tuple[int, ...]:
        return () if self.phase in ("deal", "over") else (self.turn,)

    def seats_in(self) -> tuple[int, ...]:
        return self.alive

    def chances(self) -> Sequence[tuple[Card, float]]:
        # The whole deck is ordered before anyone moves, so play cannot change a replayed deal.
        if not self.undealt:
            return ()
        probability = 1 / self.undealt.bit_count()
        return [(card, probability) for card in cards_of(self.undealt)]

    def legal_actions(self, seat: int) -> tuple[str, ...]:
        phase, hand = self.phase, self.hands[seat]
        if seat != self.turn or phase in ("deal", "over"):
            return ()
        if phase == "lead":
            return cards_of(hand)
        if phase == "settle":
            return PASS, TAKE
        if phase == "defend":
            cards = cards_of(hand & BEATERS[self.trumps][self.attacks[len(self.defences)]._bit])
            return (*cards, TRANSFER, TAKE) if self._may_transfer() else (*cards, TAKE)
        cards = cards_of(hand & same_ranks(self._table()))
        return cards if phase == "transfer" else (*cards, PASS)

    def _may_transfer(self) -> bool:
        return (
            self.options.transfer
            and not self.defences
            and self.hands[self.defender] & same_ranks(self.attacks[0]._bit) != 0
            and self.hands[self._after(self.defender)].bit_count() > len(self.attacks)
        )

    def apply(self, *actions: Any) -> None:
        if self.phase == "deal" and len(actions) == 1:
            self._shuffle_in(Card(actions[0]))
            return
        legal = self.legal_actions(self.turn)
        if len(actions) != 1 or not isinstance(actions[0], str) or actions[0] not in legal:
            # Listing the legal actions here would show the mover's cards.
            raise ValueError(f"cannot play {actions} in the phase {self.phase!r}")
        self._act(legal[legal.index(actions[0])])

    def _act(self, action: str) -> None:
        """`action` is one of `legal_actions` itself, so a card is a `Card` and not its text."""
        seat = self.turn
        for other in self.alive:
            self.recent[other] = () if other == seat else (*self.recent[other], (seat, action))
        if isinstance(action, Card):
            self._play(action)
        elif action == TRANSFER:
            self.phase = "transfer"
        elif self.phase == "settle":
            self._end_bout(taken=action == TAKE)
        elif action == TAKE:
            self._ask("pile_on", self._attackers())
        else:
            attackers = self._attackers()
            self._ask(self.phase, attackers[attackers.index(seat) + 1 :])

    def _shuffle_in(self, card: Card) -> None:
        if not self.undealt & card._bit:
            raise ValueError(f"{card} is not among the cards left to deal")
        self.undealt ^= card._bit
        self.stock += (card,)
        if not self.undealt:
            self._deal()

    def _deal(self) -> None:
        seats = len(self.hands)
        dealt, rest = self.stock[: HAND * seats], self.stock[HAND * seats :]
        self.hands = [mask_of(dealt[seat::seats]) for seat in range(seats)]
        self.stock = rest[1:] + rest[:1]
        self.shown = shown = rest[0] if rest else dealt[-1]
        self.trumps, self.known = shown.suit, shown._bit
        if not rest:
            self.trails[-1] = bytes([shown._bit.bit_length()])
        held = [hand & SUIT_MASKS[self.trumps] for hand in self.hands]
        self.lowest_dealt = tuple([trumps & -trumps or NO_TRUMP for trumps in held])
        self.leader = self.lowest_dealt.index(min(self.lowest_dealt))
        self.begin_bout(self.leader)

    def begin_bout(self, attacker: int) -> None:
        self.bout += 1
        self.phase, self.turn = "lead", attacker
        self._aim(attacker)

    def _aim(self, attacker: int) -> None:
        self.attacker, self.defender = attacker, self._after(attacker)
        self.limit = min(MOST_ATTACKS, self.hands[self.defender].bit_count())

    def _play(self, card: Card) -> None:
        self.hands[self.turn] ^= card._bit
        if not self.known & card._bit:
            self.known |= card._bit
            self.trails[self.turn] += bytes([card._bit.bit_length()])
        if self.phase == "defend":
            self.defences += (card,)
            if len(self.defences) == len(self.attacks):
                self._ask("throw_in", self._attackers())
            return
        self.attacks += (card,)
        if self.phase == "pile_on":
            self._ask("pile_on", self._attackers())
            return
        if self.phase == "transfer":
            self._aim(self.defender)
        self.phase, self.turn = "defend", self.defender

    def _ask(self, phase: str, attackers: tuple[int, ...]) -> None:
        """Offer the first of `attackers` that holds any card the chance to add one."""
        if len(self.attacks) < self.limit:
            for seat in attackers:
                if self.hands[seat]:
                    self.phase, self.turn = phase, seat
                    return
        if phase == "pile_on":
            self._end_bout(taken=True)
        else:
            self.phase, self.turn = "settle", self.defender

    def _end_bout(self, taken: bool) -> None:
        if taken:
            self.hands[self.defender] |= self._table()
        else:
            self.discards |= self._table()
        self.attacks = self.defences = ()
        if self.stock:
            for seat in (*self._attackers(), self.defender):
                self._refill(seat)
        if not all(self.hands[seat] for seat in self.alive):
            self.out_in = tuple(
                [0 if hand else out or self.bout for hand, out in zip(self.hands, self.out_in)]
            )
            self.alive = tuple([seat for seat in self.alive if self.hands[seat]])
        if len(self.alive) < 2 or self.bout == self.options.max_bouts:
            self.phase = "over"
        elif taken or not self.hands[self.defender]:
            self.begin_bout(self._after(self.defender))
        else:
            self.begin_bout(self.defender)

    def _refill(self, seat: int) -> None:
        count = max(0, HAND - self.hands[seat].bit_count())
        drawn, self.stock = mask_of(self.stock[:count]), self.stock[count:]
        self.hands[seat] |= drawn
        self.trails[seat] += bytes([DRAW]) * (drawn & ~self.known).bit_count()

    def _after(self, seat: int) -> int:
        """The next seat clockwise that is still in."""
        for other in self.alive:
            if other > seat:
                return other
        return self.alive[0]

    def _attackers(self) -> tuple[int, ...]:
        """The main attacker, then the others clockwise."""
        at = self.alive.index(self.attacker)
        return (self.attacker, *(self.alive[at:] + self.alive[:at])[2:])

    def _table(self) -> int:
        return mask_of(self.attacks + self.defences)

    def view(self, seat: int) -> DurakView:
        clues = None
        if self.leader is not None:
            clues = FirstLeadClues(self.leader, self.lowest_dealt[seat], tuple(self.trails))
        return DurakView(
            seat=seat,
            legal_actions=self.legal_actions(seat),
            phase=self.phase,
            hand=cards_of(self.hands[seat]),
            table=tuple(zip(self.attacks, self.defences + (None,) * MOST_ATTACKS)),
            trumps=self.trumps,
            shown=self.shown,
            stock=len(self.stock) + self.undealt.bit_count(),
            hand_sizes=tuple([hand.bit_count() for hand in self.hands]),
            discards=cards_of(self.discards),
            known=tuple([cards_of(hand & self.known) for hand in self.hands]),
            recent=self.recent[seat],
            turn=self.turn,
            attacker=self.attacker,
            defender=self.defender,
            limit=self.limit,
            bout=self.bout,
            out_in=self.out_in,
            _options=self.options,
            _clues=clues,
        )

    def outcome(self) -> Outcome | None:
        return self.standing() if self.phase == "over" else None

    def standing(self) -> Outcome:
        seats = len(self.hands)
        places = places_by([-(out or self.bout + 1) for out in self.out_in])
        winner = places.index(1) if places.count(1) == 1 else None
        if len(self.alive) == 1:
            scores = tuple([1 / (seats - 1) if out else -1.0 for out in self.out_in])
            return Outcome(scores, places, winner, self.bout, "fool")
        reason = "max_bouts" if self.alive else "all_out"
        return Outcome((0.0,) * seats, places, winner, self.bout, reason)

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin.hands, twin.recent, twin.trails = self.hands[:], self.recent[:], self.trails[:]
        return twin

    def key(self) -> Hashable:
        cards = tuple(self.hands), self.stock, self.attacks, self.defences, self.known, self.trumps
        return cards, self.phase, self.turn, self.attacker, self.limit, self.bout, self.out_in

    def pieces(self) -> Sequence[Card]:
        piles = (*self.hands, self.discards, self.undealt)
        loose = self.stock + self.attacks + self.defences
        return [card for pile in piles for card in cards_of(pile)] + list(loose)

    def picture(self) -> list[Any]:
        return durak_picture(self.view(0), list(map(cards_of, self.hands)))

    def __str__(self) -> str:
        if self.phase == "deal":
            return f"shuffling: {' '.join(self.stock) or '-'}"
        roles = {} if self.phase == "over" else {self.attacker: "attacks", self.defender: "defends"}
        lines = [f"bout {self.bout}, {self.phase}, trumps {self.trumps}"]
        for seat, hand in enumerate(self.hands):
            role = "out" if self.out_in[seat] else roles.get(seat)
            label = f"seat {seat} ({role})" if role else f"seat {seat}"
            lines.append(f"{label}: {' '.join(cards_of(hand)) or '-'}")
        beaten = [f"{attack}/{defence}" for attack, defence in zip(self.attacks, self.defences)]
        lines.append(f"table: {' '.join([*beaten, *self.attacks[len(beaten) :]]) or '-'}")
        lines.append(f"stock: {' '.join(self.stock) or '-'}")
        return "\n".join(lines)
