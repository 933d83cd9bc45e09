"""The nodes of a tree, and how it is played."""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from operator import add
from random import Random
from typing import Any, Self

from arena.games.interface import Game, Outcome, State, View
from arena.games.payoffs import Payoffs, declare

Chances = tuple[tuple[str, Fraction], ...]


@dataclass(eq=False)
class InfoSet:
    """Nodes that their seat cannot tell apart. No two of a seat's sets share a name."""

    seat: int
    name: str
    actions: tuple[str, ...]
    nodes: list[TreeNode] = field(default_factory=list, repr=False)
    index: int = 0

    @cached_property
    def running_weights(self) -> list[float]:
        likeliest = max(node.log_reach for node in self.nodes)
        if likeliest == -math.inf:
            return list(accumulate(1.0 for _ in self.nodes))
        return list(accumulate(math.exp(node.log_reach - likeliest) for node in self.nodes))


@dataclass(eq=False, slots=True, repr=False)
class TreeNode:
    """A seat's choice if it has an `infoset`, chance's if it has `chances`, otherwise an end."""

    infoset: InfoSet | None = None
    chances: Chances = ()
    payoffs: Payoffs | None = None
    """Paid on reaching this node, on top of what the nodes above it paid."""
    children: dict[str, TreeNode] = field(default_factory=dict)

    # `Tree` works out the rest.
    index: int = 0
    above: tuple[TreeNode, str] | None = None
    total: Payoffs = ()
    decisions: int = 0
    log_reach: float = 0.0
    """Of the probability of getting here when every seat plays at random."""


@dataclass(frozen=True)
class TreeView(View):
    infoset: str | None
    """The name of the information set; None when this seat is not to move."""
    _game: Tree = field(compare=False, repr=False)
    _index: int | None = field(compare=False, repr=False)

    def sample(self, rng: Random) -> TreeState:
        """A node of the information set, as likely as it is when every seat plays at random."""
        if self._index is None:
            raise NotImplementedError("only the view of the seat to move has a sample()")
        infoset = self._game.infosets[self._index]
        (node,) = rng.choices(infoset.nodes, cum_weights=infoset.running_weights)
        return TreeState(self._game, node)

    def picture(self) -> list[Any]:
        if self.infoset is None:
            return ["It is not this seat's turn"]
        choices = {"cards": self.legal_actions, "label": "can choose", "seat": self.seat}
        return [f"Information set: {self.infoset}", choices]

    def encode(self) -> list[float]:
        """A 1 for this information set, and a 0 for every other."""
        return [float(index == self._index) for index in range(len(self._game.infosets))]


class Tree(Game):
    def __init__(self, root: TreeNode, seats: int) -> None:
        self.root = root
        self.infosets: list[InfoSet] = []
        root.total = root.payoffs or (0,) * seats
        nodes = [root]
        for index, node in enumerate(nodes):
            node.index = index
            if infoset := node.infoset:
                if not infoset.nodes:
                    infoset.index = len(self.infosets)
                    self.infosets.append(infoset)
                infoset.nodes.append(node)
            nodes += _reached_from(node)
        declare(self, {node.total for node in nodes if not node.children})
        self.chance = any(node.chances for node in nodes)
        self.hidden = any(len(infoset.nodes) > 1 for infoset in self.infosets)
        self.max_moves = len(_route_to(nodes[-1])) + 1
        self._views = [TreeView(s.seat, s.actions, s.name, self, s.index) for s in self.infosets]

    def start(self, seats: int = 2) -> TreeState:
        self._require_seats(seats)
        return TreeState(self, self.root)

    def all_actions(self, seats: int = 2) -> Sequence[str]:
        return tuple({action: None for infoset in self.infosets for action in infoset.actions})

    def _batch_size(self, seats: int) -> int:
        return 256


def _reached_from(node: TreeNode) -> list[TreeNode]:
    """The children, told what lies above them."""
    odds = dict(node.chances)
    for action, child in node.children.items():
        probability = odds[action] if odds else Fraction(1, len(node.children))
        step = (
            math.log(probability.numerator) - math.log(probability.denominator)
            if probability
            else -math.inf
        )
        child.above = node, action
        child.log_reach = node.log_reach + step
        child.decisions = node.decisions + (node.infoset is not None)
        child.total = tuple(map(add, node.total, child.payoffs)) if child.payoffs else node.total
    # Solvers need not reckon with what cannot happen.
    node.chances = tuple([pair for pair in node.chances if pair[1]])
    return list(node.children.values())


def _route_to(node: TreeNode) -> list[str]:
    actions = []
    while node.above:
        node, action = node.above
        actions.append(action)
    return actions[::-1]


class TreeState(State):
    __slots__ = ("game", "node")

    def __init__(self, game: Tree, node: TreeNode) -> None:
        self.game = game
        self.node = node

    def movers(self) -> tuple[int, ...]:
        infoset = self.node.infoset
        return (infoset.seat,) if infoset else ()

    def chances(self) -> Chances:
        return self.node.chances

    def legal_actions(self, seat: int) -> tuple[str, ...]:
        infoset = self.node.infoset
        return infoset.actions if infoset and infoset.seat == seat else ()

    def apply(self, *actions: Any) -> None:
        if len(actions) != 1 or actions[0] not in self.node.children:
            raise ValueError(f"{actions} cannot be played here")
        self.node = self.node.children[actions[0]]

    def view(self, seat: int) -> TreeView:
        infoset = self.node.infoset
        if infoset and infoset.seat == seat:
            return self.game._views[infoset.index]
        return TreeView(seat, (), None, self.game, None)

    def outcome(self) -> Outcome | None:
        node = self.node
        return None if node.children else Outcome.from_scores(node.total, node.decisions)

    def copy(self) -> Self:
        return type(self)(self.game, self.node)

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def key(self) -> Hashable:
        return self.node.index

    def picture(self) -> list[Any]:
        parts: list[Any] = [{"cards": _route_to(self.node), "label": "moves so far"}]
        return parts + (self.view(self.movers()[0]).picture() if self.movers() else [])

    def __str__(self) -> str:
        return ", ".join(_route_to(self.node)) or "the start"
