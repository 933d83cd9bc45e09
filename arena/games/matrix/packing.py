"""A matrix game's packing. A packed view is `(seat, round, scores, last, past, news)`.

A bot's process keeps the past of each of its instances, and is sent only the news: the number of
the last round's profile. Where `news` is None, as at the start, it is sent the whole past.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import repeat
from operator import add, itemgetter
from typing import Any

from arena.games.matrix.history import Past, past_from
from arena.games.matrix.rules import Matrix, MatrixState
from arena.games.matrix.view import MatrixView
from arena.games.packing import Movers, Packing, packs
from arena.games.payoffs import Exact

_WITHOUT_NEWS = itemgetter(slice(5))


class PackedMatrixState(MatrixState):
    __slots__ = ("news",)

    news: int | None

    def apply(self, *actions: Any) -> None:
        by_chance = self.pending is not None
        super().apply(*actions)
        if not by_chance:
            self.news = None  # the seats may have been shown nothing, as in an opening
        elif self.news is not None and not self.pending:
            self.news = self.game._numbers[self.last or ()]


@dataclass
class ViewColumns:
    """One seat's packed views in many games that are in the same round, and past their first."""

    seat: int
    round: int
    scores: Sequence[list[Exact]]
    """By seat, and then by game."""
    pasts: list[Past]
    news: Sequence[int]

    def __len__(self) -> int:
        return len(self.news)


@packs(Matrix)
class MatrixPacking(Packing):
    game: Matrix

    def __init__(self, game: Matrix) -> None:
        super().__init__(game)
        self.marshals = game._whole_payoffs
        self._pasts: dict[int, Past] = {}

    def start(self, seats: int) -> PackedMatrixState:
        plain = self.game.start(seats)
        state = PackedMatrixState(self.game, plain.round, plain.scores, plain.last, plain.past)
        state.news = None
        return state

    @staticmethod
    def packed_views(state: PackedMatrixState, movers: Movers) -> list[Any]:
        at, scores, last, past, news = state.round, state.scores, state.last, state.past, state.news
        if len(movers) == 2:
            return [(0, at, scores, last, past, news), (1, at, scores, last, past, news)]
        return [(seat, at, scores, last, past, news) for seat in movers]

    @staticmethod
    def apply_if_legal(state: Any, movers: Movers, actions: list[Any]) -> bool:
        game = state.game
        try:
            state.news = number = game._numbers[tuple(actions)]
        except (KeyError, TypeError):
            return False
        state.chosen = last = game._profiles[number]
        if game.chance:
            state.pending, state.moving = (last, 0), ()
            return True
        scores, payoffs = state.scores, game.payoffs[last]
        if len(last) == 2:
            state.scores = scores[0] + payoffs[0], scores[1] + payoffs[1]
        else:
            state.scores = tuple(map(add, scores, payoffs))
        state.last = last
        state.past.append(number)
        if state.round == game.rounds:
            state.moving = ()
        state.round += 1
        return True

    def unpack(self, packed: Sequence[Any] | ViewColumns) -> Iterable[MatrixView]:
        if isinstance(packed, ViewColumns):
            return self._views_of(packed)
        return map(self.game._view_class, map(_WITHOUT_NEWS, packed))

    def bundle(self, packed: Sequence[Any] | ViewColumns) -> Any:
        if isinstance(packed, ViewColumns):
            return packed.seat, packed.round, packed.scores, packed.news
        return [
            (seat, at, scores, bytes(past) if news is None else news)
            for seat, at, scores, _, past, news in packed
        ]

    def unbundle(self, bundle: Any, instances: Sequence[int]) -> Iterable[MatrixView]:
        if type(bundle) is list:
            return list(map(self._view_of, bundle, instances))
        seat, at, scores, news = bundle
        pasts = list(map(self._pasts.__getitem__, instances))
        append_to_each(pasts, news)
        return self._views_of(ViewColumns(seat, at, scores, pasts, news))

    def forget(self, instances: Iterable[int]) -> None:
        for instance in instances:
            self._pasts.pop(instance, None)

    def _view_of(self, row: tuple[Any, ...], instance: int) -> MatrixView:
        game, (seat, at, scores, news) = self.game, row
        if type(news) is bytes:
            past = self._pasts[instance] = past_from(news, len(game._profiles))
        else:
            (past := self._pasts[instance]).append(news)
        return game._view_class(
            (seat, at, scores, game._profiles[past[-1]] if past else None, past)
        )

    def _views_of(self, of: ViewColumns) -> Iterable[MatrixView]:
        lasts = map(self.game._profiles.__getitem__, of.news)
        parts = zip(repeat(of.seat), repeat(of.round), zip(*of.scores), lasts, of.pasts)
        return map(self.game._view_class, parts)


def append_to_each(pasts: list[Any], numbers: Iterable[int]) -> None:
    deque(map(type(pasts[0]).append, pasts, numbers), 0)
