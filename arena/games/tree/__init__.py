"""Games given as a tree, with chance nodes and information sets."""

from arena.games.tree.packing import TreePacking
from arena.games.tree.rules import Chances, InfoSet, Tree, TreeNode, TreeState, TreeView

__all__ = ["Chances", "InfoSet", "Tree", "TreeNode", "TreePacking", "TreeState", "TreeView"]
