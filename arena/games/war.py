"""WAR with Auction Rounds (Rosenthal and Sattizahn, 2017).

Piles are `bytes`, a card to a byte: they copy, join and cross a pipe in one call each, which is
what makes isolated play affordable. Views turn the others' into tuples only when a bot looks.
"""

from __future__ import annotations

import marshal
from collections.abc import Hashable, Iterable, Sequence
from operator import is_
from random import Random
from typing import Any, Self

from arena.games.interface import Game, Outcome, State, places_by
from arena.games.war_view import WarView, unpack_views

__all__ = ["War", "WarState", "WarView"]

FULL_HAND = bytes(range(2, 14))
WAR_COST = 4
_BYTE = {card: bytes([card]) for card in FULL_HAND}
_STILL_IN = 1 << 62
_POT = -1


class War(Game):
    """Every seat plays a card at once; the highest takes the pot, and ties go to war."""

    max_seats = 500
    min_score = 0
    max_score = 1
    simultaneous = True
    hidden = True  # the discards of a war, until it is fought
    elimination = True
    _plain_views = True

    def __init__(self, max_rounds: int = 10_000) -> None:
        if not 1 <= max_rounds <= 1_000_000_000:
            raise ValueError(f"max_rounds must be from 1 to 1,000,000,000, not {max_rounds}.")
        self.max_rounds = max_rounds
        # Out of reach, since max_rounds ends a game first: no round plays a card twice.
        self.max_moves = max_rounds * len(FULL_HAND) * self.max_seats + 1

    def start(self, seats: int = 2) -> WarState:
        self._require_seats(seats)
        return WarState(
            [FULL_HAND] * seats + [b""] * (seats + 1), range(seats), seats, self.max_rounds
        )

    def position(
        self,
        hands: Sequence[Iterable[int]],
        wins: Sequence[Iterable[int]] | None = None,
        pot: Iterable[int] = (),
    ) -> WarState:
        """The start of a round with the given cards, for testing a bot."""
        self._require_seats(len(hands))
        piles = [sorted(pile) for pile in (*hands, *(wins or [()] * len(hands)), pot)]
        if len(piles) != 2 * len(hands) + 1 or not all(piles[: len(hands)]):
            raise ValueError("give each seat a hand of at least one card, and a wins pile or none")
        if not all(card in _BYTE for pile in piles for card in pile):
            raise ValueError("cards go from 2 to 13")
        return WarState(list(map(bytes, piles)), range(len(hands)), len(hands), self.max_rounds)

    def all_actions(self, seats: int = 2) -> Sequence[int]:
        return tuple(FULL_HAND)

    def _unpack_view(self, packed: tuple[Any, ...]) -> WarView:
        seat, hand, public = packed
        return WarView((seat, tuple(hand), public))

    def _bundle(self, packed: list[Any]) -> Any:
        seats, hands, publics = zip(*packed)
        # A bot with several seats of a game gets their public part once.
        shared = any(map(is_, publics, publics[1:]))
        return seats, b"\0".join(hands), marshal.dumps(publics, 4) if shared else publics

    def _unbundle(self, bundle: Any) -> Iterable[WarView]:
        seats, hands, publics = bundle
        if type(publics) is bytes:
            publics = marshal.loads(publics)
        return unpack_views(seats, hands.split(b"\0"), publics)

    def _batch_size(self, seats: int) -> int:
        return 256 if seats <= 4 else 128


class WarState(State):
    __slots__ = (
        "alive",
        "all_in",
        "company",
        "fighters",
        "max_rounds",
        "out_in",
        "piles",
        "round",
        "seats",
        "shown",
        "step",
    )

    def __init__(
        self, piles: list[bytes], alive: Iterable[int], seats: int, max_rounds: int
    ) -> None:
        self.alive = self.fighters = tuple(alive)
        self.seats = seats
        self.piles = dict(zip([*self.alive, *map(seats.__add__, self.alive), _POT], piles))
        """In order: the hands (ascending) by seat, the wins piles by `seats + seat`, and the pot.

        Seats that are out have no entries, as most rounds of a large game have few seats left.
        """
        self.max_rounds = max_rounds
        self.round = 1
        self.step = 0
        """0 for a play, 1 to 3 for the discards of a war, 4 for its fight."""
        self.out_in = [0] * seats
        self.shown = b"\0".join(piles)
        """The piles as everyone saw them before this play or war."""
        self.company = self.all_in = self._company(self.alive)
        """Who is in this play or war, packed for the views; and the same for any play."""

    def _company(self, tied: tuple[int, ...]) -> bytes:
        return marshal.dumps((tied, self.alive, self.seats, self.max_rounds), 2)

    @classmethod
    def agreeing_with(cls, view: WarView, rng: Random) -> Self:
        seat, hand, (step, number, shown, company) = view
        tied, alive, seats, max_rounds = marshal.loads(company)
        state = cls(shown.split(b"\0"), alive, seats, max_rounds)
        state.round, state.company, state.fighters = number, company, tied
        if step:
            state._declare_war(tied)
            own = list(state.piles.get(seat, b""))
            for card in hand:
                own.remove(card)
            for _ in range(step - 1):
                cards = [
                    own.pop() if s == seat else rng.choice(state.piles[s]) for s in state.fighters
                ]
                state.apply(*cards)
        return state

    def movers(self) -> tuple[int, ...]:
        return self.fighters

    def seats_in(self) -> tuple[int, ...]:
        return self.alive

    def legal_actions(self, seat: int) -> tuple[int, ...]:
        return tuple(dict.fromkeys(self.piles[seat])) if seat in self.fighters else ()

    def apply(self, *actions: Any) -> None:
        if len(actions) != len(self.fighters) or not self._apply_if_legal(list(actions)):
            raise ValueError(f"seats {self.fighters} cannot play {actions}")

    def _apply_if_legal(self, actions: list[Any]) -> bool:
        piles, fighters = self.piles, self.fighters
        emptied = False
        played = 0
        try:
            for seat in fighters:
                hand = piles[seat]
                piles[seat] = rest = hand.replace(_BYTE[actions[played]], b"", 1)
                if not rest:
                    emptied = True
                elif rest == hand:
                    raise KeyError
                played += 1
        except (KeyError, TypeError):
            for seat, card in zip(fighters, actions[:played]):
                piles[seat] = bytes(sorted([*piles[seat], card]))
            return False
        step = self.step
        if 0 < step < WAR_COST:
            piles[_POT] += bytes(actions)
            self.step = step + 1
            return True
        highest = max(actions)
        if actions.count(highest) == 1:
            piles[self.seats + fighters[actions.index(highest)]] += piles[_POT] + bytes(actions)
            piles[_POT] = b""
            self._end_round(emptied or step > 0)
        else:
            piles[_POT] += bytes(actions)
            self._declare_war(tuple([s for s, card in zip(fighters, actions) if card == highest]))
        return True

    def _declare_war(self, tied: tuple[int, ...]) -> None:
        piles = self.piles
        self.shown = b"\0".join(piles.values())
        self.company = self._company(fighters := tied)
        for seat in tied:
            if len(piles[seat]) < WAR_COST:
                piles[_POT] += piles[seat]
                piles[seat] = b""
                fighters = tuple([other for other in fighters if other != seat])
        if not fighters:
            self._end_round(True)
            return
        self.step = 1
        # The referee skips some work while the movers are the very same tuple.
        if fighters != self.fighters:
            self.fighters = fighters

    def _end_round(self, maybe_empty: bool) -> None:
        piles, alive = self.piles, self.alive
        for seat in alive if maybe_empty else ():
            if piles[seat]:
                continue
            if won := piles[self.seats + seat]:
                piles[seat], piles[self.seats + seat] = bytes(sorted(won)), b""
            else:
                del piles[seat], piles[self.seats + seat]
                self.out_in[seat] = self.round
                self.alive = alive = tuple([other for other in alive if other != seat])
                self.piles = piles = dict(piles)  # a dict walks over its deleted entries
                self.all_in = self._company(alive)
        self.step = 0
        if len(alive) > 1 and self.round < self.max_rounds:
            self.fighters, self.company = alive, self.all_in
        else:
            self.fighters, self.company = (), self._company(())
        self.round += 1
        self.shown = b"\0".join(piles.values())

    def _packed_views(self) -> list[Any]:
        piles = self.piles
        public = (self.step, self.round, self.shown, self.company)
        views = []
        for seat in self.fighters:
            views.append((seat, piles[seat], public))
        return views

    def view(self, seat: int) -> WarView:
        public = (self.step, self.round, self.shown, self.company)
        return WarView((seat, tuple(self.piles.get(seat, b"")), public))

    def outcome(self) -> Outcome | None:
        return None if self.fighters else self.standing()

    def standing(self) -> Outcome:
        piles, seats = self.piles, self.seats
        merits = self.out_in.copy()
        for seat in self.alive:
            merits[seat] = _STILL_IN + sum(piles[seat]) + sum(piles[seats + seat])
        winner = self.alive[0] if len(self.alive) == 1 else None
        scores = tuple([int(seat == winner) for seat in range(seats)])
        reason = ("all_out", "last_in", "max_rounds")[min(len(self.alive), 2)]
        return Outcome(scores, places_by(merits), winner, self.round - 1, reason)

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        for name in WarState.__slots__:
            setattr(twin, name, getattr(self, name))
        twin.piles, twin.out_in = self.piles.copy(), self.out_in.copy()
        return twin

    def key(self) -> Hashable:
        piles = tuple([bytes(sorted(pile)) for pile in self.piles.values()])
        return piles, self.step, self.fighters, self.round, tuple(self.out_in)

    def pieces(self) -> Sequence[int]:
        return b"".join(self.piles.values())

    def __str__(self) -> str:
        def cards(pile: bytes) -> str:
            return " ".join(map(str, sorted(pile))) or "-"

        piles, seats = self.piles, self.seats
        lines = [
            f"seat {s}: hand {cards(piles[s])} | wins {cards(piles[seats + s])}" for s in self.alive
        ]
        return "\n".join([*lines, f"pot: {cards(piles[_POT])}"])
