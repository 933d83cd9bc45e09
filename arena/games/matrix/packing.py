"""A matrix game's packing. A packed view is `(seat, round, scores, last)`."""

from collections.abc import Iterable, Sequence
from operator import add
from typing import Any

from arena.games.matrix.rules import Matrix, MatrixState
from arena.games.matrix.view import MatrixView
from arena.games.packing import Movers, Packing, packs


@packs(Matrix)
class MatrixPacking(Packing):
    game: Matrix

    def __init__(self, game: Matrix) -> None:
        super().__init__(game)
        self.marshals = game._whole_payoffs

    @staticmethod
    def packed_views(state: MatrixState, movers: Movers) -> list[Any]:
        number, scores, last = state.round, state.scores, state.last
        if len(movers) == 2:
            return [(0, number, scores, last), (1, number, scores, last)]
        return [(seat, number, scores, last) for seat in movers]

    @staticmethod
    def apply_if_legal(state: MatrixState, movers: Movers, actions: list[Any]) -> bool:
        game, last = state.game, tuple(actions)
        try:
            payoffs = game.payoffs[last]
        except (KeyError, TypeError):
            return False
        scores = state.scores
        if len(last) == 2:
            state.scores = scores[0] + payoffs[0], scores[1] + payoffs[1]
        else:
            state.scores = tuple(map(add, scores, payoffs))
        state.last = last
        if state.round == game.rounds:
            state.moving = ()
        state.round += 1
        return True

    def unpack(self, packed: Sequence[Any]) -> Iterable[MatrixView]:
        return map(self.game._view_class, packed)
