"""Durak's options, its start, and positions set up for tests."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from arena.games.durak.cards import SUIT_MASKS, Card, cards_of, deck_mask, mask_of
from arena.games.durak.rules import HAND, PASS, TAKE, TRANSFER, Options
from arena.games.durak.state import DurakState
from arena.games.interface import Game

_MOST_MOVES_IN_A_BOUT = 64


class Durak(Game):
    """Attack the next seat, beat or pick up, and do not be the last to hold cards."""

    chance = True
    hidden = True
    constant_sum = True
    # No `elimination`: going out is the aim, so holding every seat still in is no win.
    _tells_of_chance = False
    _endings_in_words = {
        "fool": "{last} is left with cards, and is the fool",
        "all_out": "the last seats went out together, so there is no fool",
        "max_bouts": "the game reached its limit of bouts, so there is no fool",
    }

    def __init__(self, deck: int = 36, transfer: bool = False, max_bouts: int = 500) -> None:
        if deck not in (24, 36, 52):
            raise ValueError(f"deck must be 24, 36 or 52, not {deck}.")
        if not 1 <= max_bouts <= 1_000_000:
            raise ValueError(f"max_bouts must be from 1 to 1,000,000, not {max_bouts}.")
        self._options = Options(deck, transfer, max_bouts)
        self.max_seats = min(6, deck // HAND)
        # Out of reach, since max_bouts ends a game first.
        self.max_moves = deck + max_bouts * _MOST_MOVES_IN_A_BOUT

    def start(self, seats: int = 2) -> DurakState:
        self._require_seats(seats)
        return DurakState(self._options, seats)

    def position(
        self,
        hands: Sequence[str | Iterable[str]],
        trumps: str,
        stock: str | Iterable[str] = (),
        attacker: int = 0,
        known: str | Iterable[str] = (),
    ) -> DurakState:
        """The start of a bout, for testing a bot. Cards come as lists, or as text: "7H 10S".

        `stock` is in the order of drawing, so it ends with the shown trump. `known` are the cards
        in hands that everyone has seen. The rest of the deck is discarded.
        """
        state = self.start(len(hands))
        held, state.stock, seen = list(map(_read, hands)), _read(stock), mask_of(_read(known))
        state.trumps = trumps.strip().upper()
        cards = Counter(sum(held, state.stock))
        if state.trumps not in SUIT_MASKS:
            raise ValueError(f"trumps must be C, D, H or S, not {trumps!r}")
        if not all(held):
            raise ValueError("give each seat at least one card")
        if attacker not in state.alive:
            raise ValueError(f"attacker must be a seat from 0 to {len(held) - 1}, not {attacker!r}")
        for card, count in cards.items():
            if count > 1:
                raise ValueError(f"{card} is given more than once")
            if not card._bit & state.undealt:
                raise ValueError(f"{card} is not in the deck of {self._options.deck}")
        if state.stock and state.stock[-1].suit != state.trumps:
            raise ValueError(f"the stock must end with the shown trump, not {state.stock[-1]}")
        state.hands = list(map(mask_of, held))
        if strays := cards_of(seen & ~sum(state.hands)):
            raise ValueError(f"{strays[0]} is given as known, but is in no hand")
        state.discards, state.undealt = state.undealt & ~mask_of(cards), 0
        state.shown = state.stock[-1] if state.stock else None
        state.known = seen | state.discards | mask_of(state.stock[-1:])
        state.begin_bout(attacker)
        return state

    def all_actions(self, seats: int = 2) -> Sequence[str]:
        words = (TAKE, PASS, TRANSFER) if self._options.transfer else (TAKE, PASS)
        return (*cards_of(deck_mask(self._options.deck)), *words)

    def _batch_size(self, seats: int) -> int:
        # Search bots are slow here, so batches are small; 12 and 10 hold whole deals.
        return 10 if seats == 5 else 12

    def _replay_verb(self, state: DurakState, actions: Sequence[Any]) -> str:
        verbs = {"lead": "leads", "defend": "defends with", "transfer": "transfers with"}
        return "says" if str(actions[0]).islower() else verbs.get(state.phase, "throws in")

    def _moves_are_public(self, state: DurakState) -> bool:
        return bool(state.movers())


def _read(cards: str | Iterable[str]) -> tuple[Card, ...]:
    return tuple(map(Card, cards.replace(",", " ").split() if isinstance(cards, str) else cards))
