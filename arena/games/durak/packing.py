"""Durak's packing. Its views travel as they are."""

from typing import Any

from arena.games.durak.game import Durak
from arena.games.durak.state import DurakState
from arena.games.packing import Movers, Packing, packs


@packs(Durak)
class DurakPacking(Packing):
    @staticmethod
    def apply_if_legal(state: DurakState, movers: Movers, actions: list[Any]) -> bool:
        """Lists the legal actions once, where going through `apply` would list them twice."""
        (action,), legal = actions, state.legal_actions(state.turn)
        if action not in legal:
            return False
        state._act(legal[legal.index(action)])
        return True
