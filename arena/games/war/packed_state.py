"""The rules of WAR again, on piles of `bytes`, for the lockstep referee.

Bytes copy, join and cross a pipe in one call each, which is what makes isolated play affordable.
"""

from __future__ import annotations

import marshal
from collections.abc import Hashable
from typing import Any

from arena.games.interface import Outcome, State
from arena.games.war.packed_view import PackedWarView
from arena.games.war.rules import FULL_HAND, WAR_COST, outcome_after
from arena.games.war.view import WarView

_BYTE = {card: bytes([card]) for card in FULL_HAND}
_POT = -1
_TIE = -1


class PackedWarState(State):
    """Attributes that share a name with `WarState`'s mean the same."""

    __slots__ = (
        "alive",
        "fighters",
        "max_rounds",
        "out_in",
        "piles",
        "public",
        "round",
        "seats",
        "seats_of_a_play",
        "step",
    )

    def __init__(self, seats: int, max_rounds: int) -> None:
        self.alive = self.fighters = tuple(range(seats))
        self.seats = seats
        self.piles = dict.fromkeys(self.alive, bytes(FULL_HAND))
        """In order: the hands (ascending) by seat, the wins piles by `seats + seat`, and the pot.

        Seats that are out have no entries, as most rounds of a large game have few seats left.
        """
        self.piles |= dict.fromkeys([*range(seats, 2 * seats), _POT], b"")
        self.max_rounds = max_rounds
        self.round = 1
        self.step = 0
        self.out_in = [0] * seats
        self.seats_of_a_play = self._packed_seats(self.alive)
        self.public = 0, 1, b"\0".join(self.piles.values()), self.seats_of_a_play
        """What every seat sees, as `PackedWarView` holds it."""

    def _packed_seats(self, contenders: tuple[int, ...]) -> bytes:
        return marshal.dumps((contenders, self.alive, self.seats, self.max_rounds), 2)

    def packed_views(self, movers: tuple[int, ...]) -> list[Any]:
        piles, public = self.piles, self.public
        views = []
        for seat in self.fighters:
            views.append((seat, piles[seat], public))
        return views

    def apply_if_legal(self, movers: tuple[int, ...], actions: list[Any]) -> bool:
        # One loop finds the highest card too: with few seats left, `max` and `index` cost more.
        piles, fighters = self.piles, self.fighters
        played = b""
        index = highest = winner = 0
        emptied = False
        try:
            for seat in fighters:
                card = actions[index]
                byte, hand = _BYTE[card], piles[seat]
                piles[seat] = rest = hand.replace(byte, b"", 1)
                if not rest:
                    emptied = True
                elif rest == hand:
                    raise KeyError
                if card >= highest:
                    winner = seat if card > highest else _TIE
                    highest = card
                played += byte
                index += 1
        except (KeyError, TypeError):
            for seat, card in zip(fighters, played):
                piles[seat] = bytes(sorted([*piles[seat], card]))
            return False
        step = self.step
        if step and step < WAR_COST:
            piles[_POT] += played
            self.step = step + 1
            _, number, shown, seats = self.public
            self.public = step + 1, number, shown, seats
            return True
        if winner == _TIE:
            piles[_POT] += played
            self._declare_war(tuple([s for s, card in zip(fighters, played) if card == highest]))
            return True
        if pot := piles[_POT]:
            played += pot
            piles[_POT] = b""
        piles[self.seats + winner] += played
        if emptied or step or self.round == self.max_rounds:
            self._end_round()
        else:
            # The usual end of a round, which changes nothing else.
            self.round = number = self.round + 1
            self.public = 0, number, b"\0".join(piles.values()), self.seats_of_a_play
        return True

    def _declare_war(self, tied: tuple[int, ...]) -> None:
        piles, fighters = self.piles, tied
        self.public = 1, self.round, b"\0".join(piles.values()), self._packed_seats(tied)
        for seat in tied:
            if len(piles[seat]) < WAR_COST:
                piles[_POT] += piles[seat]
                piles[seat] = b""
                fighters = tuple([other for other in fighters if other != seat])
        if not fighters:
            self._end_round()
            return
        self.step = 1
        # The referee skips some work while the movers are the very same tuple.
        if fighters != self.fighters:
            self.fighters = fighters

    def _end_round(self) -> None:
        piles, alive = self.piles, self.alive
        for seat in alive:
            if piles[seat]:
                continue
            if won := piles[self.seats + seat]:
                piles[seat], piles[self.seats + seat] = bytes(sorted(won)), b""
            else:
                del piles[seat], piles[self.seats + seat]
                self.out_in[seat] = self.round
                self.alive = alive = tuple([other for other in alive if other != seat])
                self.piles = piles = dict(piles)  # a dict walks over its deleted entries
                self.seats_of_a_play = self._packed_seats(alive)
        if len(alive) > 1 and self.round < self.max_rounds:
            self.fighters, seats = alive, self.seats_of_a_play
        else:
            self.fighters, seats = (), self._packed_seats(())
        self.step = 0
        self.round += 1
        self.public = 0, self.round, b"\0".join(piles.values()), seats

    def movers(self) -> tuple[int, ...]:
        return self.fighters

    def seats_in(self) -> tuple[int, ...]:
        return self.alive

    def legal_actions(self, seat: int) -> tuple[int, ...]:
        return tuple(dict.fromkeys(self.piles[seat])) if seat in self.fighters else ()

    def apply(self, *actions: Any) -> None:
        if len(actions) != len(self.fighters) or not self.apply_if_legal(
            self.fighters, list(actions)
        ):
            raise ValueError(f"seats {self.fighters} cannot play {actions}")

    def view(self, seat: int) -> WarView:
        return PackedWarView((seat, tuple(self.piles.get(seat, b"")), self.public))

    def outcome(self) -> Outcome | None:
        return None if self.fighters else self.standing()

    def standing(self) -> Outcome:
        piles = self.piles
        sums = {seat: sum(piles[seat]) + sum(piles[self.seats + seat]) for seat in self.alive}
        return outcome_after(self.round - 1, self.out_in, sums)

    def key(self) -> Hashable:
        piles = tuple([bytes(sorted(pile)) for pile in self.piles.values()])
        return piles, self.step, self.fighters, self.round, tuple(self.out_in)
