"""A tree's packing. A packed view is the number of its information set."""

from collections.abc import Iterable, Sequence
from typing import Any

from arena.games.packing import Movers, Packing, packs
from arena.games.tree.rules import Tree, TreeState, TreeView


@packs(Tree)
class TreePacking(Packing):
    game: Tree
    marshals = True

    @staticmethod
    def packed_views(state: TreeState, movers: Movers) -> list[int]:
        infoset = state.node.infoset
        return [infoset.index] if infoset else []

    def unpack(self, packed: Sequence[Any]) -> Iterable[TreeView]:
        return map(self.game._views.__getitem__, packed)
