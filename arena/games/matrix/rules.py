"""The rules of a matrix game.

With `noise` or `end_chance`, chance moves after the seats have chosen. It may replace some seats'
actions, the lowest seat's first, and then says whether the game goes on.
"""

from __future__ import annotations

import copy
from collections.abc import Hashable, Mapping, Sequence
from itertools import chain
from operator import add, contains
from typing import Any, Self

from arena.games.interface import Game, Outcome, State
from arena.games.matrix.history import Past, Profile, past_from
from arena.games.matrix.view import MatrixView
from arena.games.payoffs import Payoffs, declare, plain

MAX_ROUNDS = 1_000_000
_MOST_KNOWN_CHANCES = 1000
STANDS, ENDS = "stands", "ends"
"""Chance's last word on a round. Its other actions are a seat and what that plays: `1 defect`."""

Pending = tuple[Profile, int]
"""At a chance move: the actions as they stand, and the first seat whose may yet be replaced."""
Chances = tuple[tuple[str, float], ...]


def replaced(actions: Profile, word: str) -> Pending:
    number, _, action = word.partition(" ")
    seat = int(number)
    return (*actions[:seat], action, *actions[seat + 1 :]), seat + 1


class Matrix(Game):
    """`payoffs` has an entry for every way to pick one of each seat's `strategies`."""

    _options_listed_if_set = ("noise", "end_chance")
    _tells_of_chance = False

    def __init__(
        self,
        strategies: Sequence[Sequence[str]],
        payoffs: Mapping[Profile, Payoffs],
        rounds: int = 1,
        noise: float = 0.0,
        end_chance: float = 0.0,
    ) -> None:
        if not 1 <= rounds <= MAX_ROUNDS:
            raise ValueError(f"rounds must be from 1 to {MAX_ROUNDS:,}, not {rounds}.")
        for name, value in (("noise", noise), ("end_chance", end_chance)):
            if not 0 <= value <= 1:
                raise ValueError(f"{name} must be from 0 to 1, such as 0.05 for 5%, not {value:g}.")
        if end_chance and rounds == 1:
            raise ValueError(
                "end_chance has no use in a game of one round. Also set rounds, which is the most "
                "that a game may have."
            )
        self.strategies = tuple(map(tuple, strategies))
        self.payoffs = payoffs
        self.rounds = rounds
        self.noise = noise
        self.end_chance = end_chance
        distinct, seats = set(payoffs.values()), len(strategies)
        declare(self, distinct, rounds, fewest_rounds=1 if end_chance else rounds)
        self.simultaneous = seats > 1
        self.chance = bool(noise or end_chance)
        self.max_moves = rounds * (2 * seats + 1 if self.chance else seats) + 1
        self._everyone = tuple(range(seats))
        self._profiles = list(payoffs)
        self._numbers = {profile: number for number, profile in enumerate(payoffs)}
        self._known_chances: dict[Pending, Chances] = {}
        self._whole_payoffs = all(type(payoff) is int for payoff in chain(*distinct))
        # Calling a tuple's subclass runs no Python code, and this happens once a decision.
        self._view_class: type[MatrixView] = type("MatrixView", (MatrixView,), {"_game": self})

    def start(self, seats: int = 2) -> MatrixState:
        self._require_seats(seats)
        return MatrixState(self, 1, (0,) * seats, None, past_from(b"", len(self._profiles)))

    def all_actions(self, seats: int = 2) -> Sequence[str]:
        return tuple(dict.fromkeys(chain(*self.strategies)))

    def _chances(self, pending: Pending) -> Chances:
        """The end of the round, or else the next seat whose action is replaced."""
        if known := self._known_chances.get(pending):
            return known
        (actions, first_seat), replacements, unchanged = pending, [], 1.0
        for seat in self._everyone[first_seat:]:
            if others := [action for action in self.strategies[seat] if action != actions[seat]]:
                each = unchanged * self.noise / len(others)
                replacements += [(f"{seat} {action}", each) for action in others]
                unchanged *= 1 - self.noise
        ends = [(STANDS, unchanged * (1 - self.end_chance)), (ENDS, unchanged * self.end_chance)]
        chances = tuple([chance for chance in ends + replacements if chance[1]])
        if len(self._known_chances) < _MOST_KNOWN_CHANCES:
            self._known_chances[pending] = chances
        return chances

    @property
    def _usual_bounds(self) -> tuple[float, float]:
        if not self.end_chance:
            return super()._usual_bounds
        # The longest game may be a hundred times the usual one, and would swamp a mean score.
        usual = (1 - (1 - self.end_chance) ** self.rounds) / self.end_chance
        payoffs = self.payoffs.values()
        return usual * plain(min(map(min, payoffs))), usual * plain(max(map(max, payoffs)))

    def _moves_are_public(self, state: Any) -> bool:
        return not self.noise

    def _replay_verb(self, state: Any, actions: Sequence[Any]) -> str:
        return "chooses" if self.noise else "plays"

    def _batch_size(self, seats: int) -> int:
        # With chance, each seat has a process of its own, which is sent half of the games.
        return (256 if self.rounds <= 1000 else 32) * (2 if self.chance else 1)


class MatrixState(State):
    __slots__ = ("chosen", "game", "last", "moving", "past", "pending", "round", "scores")

    def __init__(
        self, game: Matrix, number: int, scores: Payoffs, last: Profile | None, past: Past | None
    ) -> None:
        self.game = game
        self.round = number
        self.scores = scores
        self.last = last
        self.past = past
        """None if it is not known."""
        self.chosen = last
        """What the seats meant to play."""
        self.pending: Pending | None = None
        self.moving = game._everyone if number <= game.rounds else ()

    def movers(self) -> tuple[int, ...]:
        return self.moving

    def chances(self) -> Sequence[tuple[str, float]]:
        return self.game._chances(self.pending) if self.pending else ()

    def legal_actions(self, seat: int) -> tuple[str, ...]:
        return self.game.strategies[seat] if self.moving else ()

    def apply(self, *actions: Any) -> None:
        game, seats = self.game, self.moving
        if self.pending:
            self._apply_chance(self.pending[0], *actions)
            return
        one_each = seats and len(actions) == len(seats)
        if not one_each or not all(map(contains, game.strategies, actions)):
            raise ValueError(f"seats {seats} cannot play {actions}")
        self.chosen = actions
        if game.chance:
            self.pending, self.moving = (actions, 0), ()
        else:
            self._end_round(actions, is_last=False)

    def _apply_chance(self, actions: Profile, word: str) -> None:
        self._require_possible(word)
        if word in (STANDS, ENDS):
            self.pending = None
            self._end_round(actions, is_last=word == ENDS)
        else:
            self.pending = replaced(actions, word)

    def _end_round(self, actions: Profile, *, is_last: bool) -> None:
        game = self.game
        self.scores = tuple(map(add, self.scores, game.payoffs[actions]))
        self.last = actions
        if self.past is not None:
            self.past.append(game._numbers[actions])
        self.moving = () if is_last or self.round == game.rounds else game._everyone
        self.round += 1

    def view(self, seat: int) -> MatrixView:
        parts = seat, self.round, self.scores, self.last, self.past
        return self.game._view_class._of(parts, bool(self.moving))

    def outcome(self) -> Outcome | None:
        if self.moving or self.pending:
            return None
        return Outcome.from_scores(self.scores, self.round - 1)

    def copy(self) -> Self:
        twin = type(self)(self.game, self.round, self.scores, self.last, copy.copy(self.past))
        twin.chosen, twin.pending, twin.moving = self.chosen, self.pending, self.moving
        return twin

    def key(self) -> Hashable:
        if self.game.chance:
            return self.round, self.scores, self.last, self.pending, self.moving
        return self.round, self.scores, self.last

    def picture(self) -> list[Any]:
        parts = self.view(0).picture()
        rounds = zip(self.chosen, self.last) if self.chosen and self.last else ()
        for seat, (chosen, played) in enumerate(() if self.pending else rounds):
            if chosen != played:
                parts.append({"text": f"noise turned {chosen} into {played}", "seat": seat})
        return parts

    def __str__(self) -> str:
        played = f"round {self.round - 1}: {', '.join(self.last)}" if self.last else "no round yet"
        return f"{played}; scores {', '.join(map(str, self.scores))}"
