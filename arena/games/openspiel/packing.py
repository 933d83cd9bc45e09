"""The packing of OpenSpiel's games. A packed view is the plain values that a view is made from."""

from collections.abc import Iterable, Sequence
from typing import Any

from arena.games.openspiel.game import SpielGame
from arena.games.openspiel.state import SpielState, SpielView, view_from
from arena.games.packing import Movers, Packing, packs


@packs(SpielGame)
class SpielPacking(Packing):
    game: SpielGame
    marshals = True

    @staticmethod
    def packed_views(state: SpielState, movers: Movers) -> list[Any]:
        return [state.view_parts(seat) for seat in movers]

    def unpack(self, packed: Sequence[Any]) -> Iterable[SpielView]:
        return [view_from(self.game, parts) for parts in packed]
