"""The rules of WAR with Auction Rounds."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import chain
from random import Random
from typing import Any, NamedTuple, Self

from arena.games.interface import Game, Outcome, State, places_by
from arena.games.war.picture import war_picture, war_title
from arena.games.war.view import PHASES, Cards, WarView

FULL_HAND = tuple(range(2, 14))
WAR_COST = 4
"""Three discards, and a card to fight with."""
_STILL_IN = 1 << 62


class War(Game):
    """Every seat plays a card at once; the highest takes the pot, and ties go to war."""

    max_seats = 500
    min_score = 0
    max_score = 1
    simultaneous = True
    hidden = True  # the discards of a war, until it is fought
    elimination = True
    _endings_in_words = {
        "last_in": "every other seat ran out of cards",
        "all_out": "the last seats ran out of cards together",
        "max_rounds": "the game reached its limit of rounds",
    }

    def __init__(self, max_rounds: int = 10_000) -> None:
        if not 1 <= max_rounds <= 1_000_000_000:
            raise ValueError(f"max_rounds must be from 1 to 1,000,000,000, not {max_rounds}.")
        self.max_rounds = max_rounds
        # Out of reach, since max_rounds ends a game first: no round plays a card twice.
        self.max_moves = max_rounds * len(FULL_HAND) * self.max_seats + 1

    def start(self, seats: int = 2) -> WarState:
        self._require_seats(seats)
        return WarState([FULL_HAND] * seats, [()] * seats, (), self.max_rounds)

    def position(
        self,
        hands: Sequence[Iterable[int]],
        wins: Sequence[Iterable[int]] | None = None,
        pot: Iterable[int] = (),
    ) -> WarState:
        """The start of a round with the given cards, for testing a bot."""
        seats = len(hands)
        self._require_seats(seats)
        piles = [sorted(pile) for pile in (*hands, *(wins or [()] * seats), pot)]
        if len(piles) != 2 * seats + 1 or not all(piles[:seats]):
            raise ValueError("give each seat a hand of at least one card, and a wins pile or none")
        if not all(card in FULL_HAND for pile in piles for card in pile):
            raise ValueError("cards go from 2 to 13")
        piles = [list(map(int, pile)) for pile in piles]
        return WarState(piles[:seats], piles[seats:-1], piles[-1], self.max_rounds)

    def all_actions(self, seats: int = 2) -> Sequence[int]:
        return FULL_HAND

    def _replay_verb(self, state: WarState, actions: Sequence[Any]) -> str:
        return {"play": "plays", "discard": "discards", "war": "fights with"}[PHASES[state.step]]

    def _moves_are_public(self, state: WarState) -> bool:
        return PHASES[state.step] != "discard"

    def _batch_size(self, seats: int) -> int:
        return 256 if seats <= 4 else 128


class _Piles(NamedTuple):
    hands: tuple[Cards, ...]
    wins: tuple[Cards, ...]
    pot: Cards


class WarState(State):
    def __init__(
        self,
        hands: Iterable[Iterable[int]],
        wins: Iterable[Iterable[int]],
        pot: Iterable[int],
        max_rounds: int,
    ) -> None:
        self.hands = list(map(list, hands))
        """By seat, each in ascending order."""
        self.wins = list(map(list, wins))
        self.pot = list(pot)
        self.max_rounds = max_rounds
        self.round = 1
        self.step = 0
        """0 for a play, 1 to 3 for the discards of a war, 4 for its fight."""
        self.alive = tuple(range(len(self.hands)))
        self.contenders = self.alive
        """Every seat still in, for a play; the tied seats, for a war."""
        self.fighters = self.alive
        """The contenders that have the cards to go on."""
        self.out_in = [0] * len(self.hands)
        """By seat, the round in which it went out."""
        self._shown: _Piles | None = None

    def movers(self) -> tuple[int, ...]:
        return self.fighters

    def seats_in(self) -> tuple[int, ...]:
        return self.alive

    def legal_actions(self, seat: int) -> Cards:
        return tuple(dict.fromkeys(self.hands[seat])) if seat in self.fighters else ()

    def apply(self, *actions: Any) -> None:
        self._put_in_pot(actions)
        if 0 < self.step < WAR_COST:
            self.step += 1
            return
        highest = max(actions)
        if actions.count(highest) == 1:
            winner = self.fighters[actions.index(highest)]
            self.wins[winner] += self.pot
            self.pot = []
            self._end_round()
        else:
            self._declare_war([s for s, card in zip(self.fighters, actions) if card == highest])

    def _put_in_pot(self, cards: tuple[Any, ...]) -> None:
        """A card from each fighter's hand; or, if one does not hold its card, none."""
        hands, pot, fighters = self.hands, self.pot, self.fighters
        if len(cards) != len(fighters):
            raise ValueError(f"seats {fighters} cannot play {cards}")
        for seat, card in zip(fighters, cards):
            if card not in hands[seat]:
                raise ValueError(f"seats {fighters} cannot play {cards}")
        for seat, card in zip(fighters, cards):
            hand = hands[seat]
            # The hand's own int, where a bot's card may be NumPy's.
            pot.append(hand.pop(hand.index(card)))

    def _declare_war(self, tied: Iterable[int]) -> None:
        self.contenders = tuple(tied)
        # Discards are secret, so views go on showing the piles as they are now.
        self._shown = self._piles()
        fighters = []
        for seat in self.contenders:
            if len(self.hands[seat]) >= WAR_COST:
                fighters.append(seat)
            else:
                self.pot += self.hands[seat]
                self.hands[seat] = []
        if fighters:
            self.fighters, self.step = tuple(fighters), 1
        else:
            self._end_round()  # and the pot carries over

    def _end_round(self) -> None:
        for seat in self.alive:
            if self.hands[seat]:
                continue
            if self.wins[seat]:
                self.hands[seat], self.wins[seat] = sorted(self.wins[seat]), []
            else:
                self.out_in[seat] = self.round
                self.alive = tuple([other for other in self.alive if other != seat])
        goes_on = len(self.alive) > 1 and self.round < self.max_rounds
        self.contenders = self.fighters = self.alive if goes_on else ()
        self.round += 1
        self.step = 0
        self._shown = None

    def outcome(self) -> Outcome | None:
        return None if self.fighters else self.standing()

    def standing(self) -> Outcome:
        sums = {seat: sum(self.hands[seat]) + sum(self.wins[seat]) for seat in self.alive}
        return outcome_after(self.round - 1, self.out_in, sums)

    def view(self, seat: int) -> WarView:
        if self._shown is None:
            self._shown = self._piles()
        return WarView(
            seat=seat,
            legal_actions=self.legal_actions(seat),
            phase=PHASES[self.step],
            hand=tuple(self.hands[seat]),
            hands=self._shown.hands,
            wins=self._shown.wins,
            rivals=tuple([other for other in self.contenders if other != seat]),
            pot=self._shown.pot,
            round=self.round,
            _step=self.step,
            _contenders=self.contenders,
            _alive=self.alive,
            _max_rounds=self.max_rounds,
        )

    def _piles(self) -> _Piles:
        hands, wins = map(tuple, self.hands), map(tuple, map(sorted, self.wins))
        return _Piles(tuple(hands), tuple(wins), tuple(sorted(self.pot)))

    @classmethod
    def agreeing_with(cls, view: WarView, rng: Random) -> Self:
        """The other fighters' discards are drawn at random."""
        state = cls(view.hands, view.wins, view.pot, view._max_rounds)
        state.round, state.alive = view.round, view._alive
        state.contenders = state.fighters = view._contenders
        state._shown = _Piles(view.hands, view.wins, view.pot)
        if view._step:
            state._declare_war(view._contenders)
            own_discards = state.hands[view.seat].copy()
            for card in view.hand:
                own_discards.remove(card)
            for _ in range(view._step - 1):
                discards = [
                    own_discards.pop() if seat == view.seat else rng.choice(state.hands[seat])
                    for seat in state.fighters
                ]
                state.apply(*discards)
        return state

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin.hands, twin.wins = list(map(list, self.hands)), list(map(list, self.wins))
        twin.pot, twin.out_in = self.pot.copy(), self.out_in.copy()
        return twin

    def key(self) -> Hashable:
        return self._piles(), self.step, self.fighters, self.round, tuple(self.out_in)

    def pieces(self) -> Sequence[int]:
        return list(chain(*self.hands, *self.wins, self.pot))

    def picture(self) -> list[Any]:
        title = war_title(self.round, self.contenders if self.step else ())
        pot, wins = sorted(self.pot), list(map(sorted, self.wins))
        return war_picture(title if self.contenders else "The end", pot, self.hands, wins)

    def __str__(self) -> str:
        def cards(pile: list[int]) -> str:
            return " ".join(map(str, sorted(pile))) or "-"

        lines = [
            f"seat {seat}: hand {cards(self.hands[seat])} | wins {cards(self.wins[seat])}"
            for seat in self.alive
        ]
        return "\n".join([*lines, f"pot: {cards(self.pot)}"])


def outcome_after(rounds: int, out_in: Sequence[int], card_sums: Mapping[int, int]) -> Outcome:
    """Seats still in are placed by their `card_sums`, then the others by when they went out."""
    merits = list(out_in)
    for seat, total in card_sums.items():
        merits[seat] = _STILL_IN + total
    winner = next(iter(card_sums)) if len(card_sums) == 1 else None
    scores = tuple([int(seat == winner) for seat in range(len(out_in))])
    reason = ("all_out", "last_in", "max_rounds")[min(len(card_sums), 2)]
    return Outcome(scores, places_by(merits), winner, rounds, reason)
