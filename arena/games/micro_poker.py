"""Micro Poker: the smallest game in which it pays to bluff."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any, Self

from arena.games.interface import Game, Outcome, State, View

DEAL = (("high", Fraction(1, 2)), ("low", Fraction(1, 2)))
PAID_TO_X: dict[tuple[str, ...], int] = {
    ("low", "fold"): -20,
    ("low", "hold", "fold"): 10,
    ("high", "hold", "fold"): 10,
    ("low", "hold", "see"): -40,
    ("high", "hold", "see"): 30,
}


class MicroPoker(Game):
    """X, in seat 0, sees a card and may fold a low one. Y then folds, or pays to see it."""

    min_score = -40
    max_score = 40
    objective = "score"
    chance = True
    hidden = True
    constant_sum = True
    _endings_in_words = {"fold": "{last} folded", "see": "the card was seen"}

    def start(self, seats: int = 2) -> MicroPokerState:
        self._require_seats(seats)
        return MicroPokerState()

    def all_actions(self, seats: int = 2) -> Sequence[str]:
        return "fold", "hold", "see"

    def _replay_verb(self, state: MicroPokerState, actions: Sequence[Any]) -> str:
        return "chooses to" if state.history else "The card is"

    def _moves_are_public(self, state: MicroPokerState) -> bool:
        return bool(state.history)

    def _batch_size(self, seats: int) -> int:
        return 512


@dataclass(frozen=True)
class MicroPokerView(View):
    card: str | None
    """X's card, "high" or "low". None for Y."""
    _dealt: bool
    _bids: tuple[str, ...]

    def sample(self, rng: Random) -> MicroPokerState:
        if not self._dealt:
            return MicroPokerState()
        possible = ("low",) if self._bids == ("fold",) else ("high", "low")
        return MicroPokerState((self.card or rng.choice(possible), *self._bids))

    def picture(self) -> list[Any]:
        return _picture([self.card] * self._dealt, self._bids)

    def encode(self) -> Sequence[float]:
        return [float(self.card == card) for card in ("high", "low", None)]


@dataclass(slots=True)
class MicroPokerState(State):
    history: tuple[str, ...] = ()
    """The card, then X's action, then Y's."""

    def movers(self) -> tuple[int, ...]:
        return (len(self.history) - 1,) if self.history and self.history not in PAID_TO_X else ()

    def chances(self) -> Sequence[tuple[str, Fraction]]:
        return () if self.history else DEAL

    def legal_actions(self, seat: int) -> tuple[str, ...]:
        if seat not in self.movers():
            return ()
        if seat == 1:
            return "fold", "see"
        return ("fold", "hold") if self.history == ("low",) else ("hold",)

    def apply(self, *actions: Any) -> None:
        (action,) = actions
        self._require_possible(action)
        self.history += actions

    def copy(self) -> Self:
        return type(self)(self.history)

    def key(self) -> Hashable:
        return self.history

    def view(self, seat: int) -> MicroPokerView:
        history = self.history
        card = history[0] if history and seat == 0 else None
        return MicroPokerView(seat, self.legal_actions(seat), card, bool(history), history[1:])

    def outcome(self) -> Outcome | None:
        if (paid := PAID_TO_X.get(self.history)) is None:
            return None
        return Outcome.from_scores((paid, -paid), reason=self.history[-1])

    def picture(self) -> list[Any]:
        return _picture(self.history[:1], self.history[1:])

    def __str__(self) -> str:
        steps = [f"{who} {what}" for who, what in zip(("card", "X:", "Y:"), self.history)]
        return ", ".join(steps) or "no card dealt"


def _picture(card: Sequence[str | None], bids: Sequence[str]) -> list[Any]:
    said = [{"text": f"said {bid}", "seat": seat} for seat, bid in enumerate(bids)]
    return [{"cards": card, "label": "card", "seat": 0}, *said]
