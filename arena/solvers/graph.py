"""A game laid out in arrays: a node for each state, an edge for each action."""

from array import array
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import TypeAlias

import numpy as np

from arena.errors import ArenaError
from arena.games.interface import Game, View
from arena.solvers.numbers import Mix, Number
from arena.text import clip

FIRST, SECOND, CHANCE, END, TOGETHER, BLIND = range(6)
"""Kinds of node. A simultaneous move is two: seat 0 at TOGETHER, then seat 1 at a BLIND node."""
SEAT = (0, 1, None, None, 0, 1)
"""Who chooses at each kind of node."""

Policy: TypeAlias = list[Mix]
"""A mix for each of a graph's views."""
Fixed: TypeAlias = Mapping[int, Policy]
"""The seats that do not choose for themselves, each with the policy that it follows."""


class HiddenError(ArenaError):
    """A method that sees whole states would have a seat act on what it cannot know."""


@dataclass
class Graph:
    """Node 0 is the start. Every payoff and value is seat 0's."""

    game: Game
    kinds: bytearray = field(default_factory=bytearray)
    labels: "array[int]" = field(default_factory=lambda: array("i"))
    """For each node, its index in `views`, `chances` or `payoffs`, by its kind."""
    starts: "array[int]" = field(default_factory=lambda: array("i", [0]))
    targets: "array[int]" = field(default_factory=lambda: array("i"))
    views: list[View] = field(default_factory=list)
    """The information sets."""
    view_labels: dict[View, int] = field(default_factory=dict)
    chances: list[Mix] = field(default_factory=list)
    payoffs: list[Number] = field(default_factory=list)
    total: Number = 0
    """What the two scores add up to."""
    shares_views: bool = False
    """Whether some view stands for more than one state."""
    key_nodes: dict[Hashable, int] = field(default_factory=dict)
    """Kept only where a state has more views than the one in `views`."""

    def children(self, node: int) -> Sequence[int]:
        return self.targets[self.starts[node] : self.starts[node + 1]]

    def label_of(self, view: View) -> int | None:
        label = self.view_labels.get(view)
        if label is not None or not view.legal_actions or not self.key_nodes:
            return label
        node = self.key_nodes.get(view.sample(Random(0)).key())
        if node is None:
            return None
        return self.labels[node if SEAT[self.kinds[node]] == view.seat else self.children(node)[0]]

    def mix(self, node: int, fixed: Fixed) -> Mix | None:
        """The probabilities of a node's edges, unless a seat is free to choose there."""
        kind, label = self.kinds[node], self.labels[node]
        if (seat := SEAT[kind]) is None:
            return self.chances[label] if kind == CHANCE else ()
        return fixed[seat][label] if seat in fixed else None

    @cached_property
    def scale(self) -> float:
        return float(max(max(self.payoffs, default=0), -min(self.payoffs, default=0))) or 1.0

    @cached_property
    def order(self) -> list[int] | None:
        """The nodes, each before all that it leads to. None if the game has loops."""
        waiting = np.bincount(np.asarray(self.targets), minlength=len(self.kinds)).tolist()
        order = [] if waiting[0] else [0]
        for node in order:
            for child in self.children(node):
                waiting[child] -= 1
                if not waiting[child]:
                    order.append(child)
        return order if len(order) == len(self.kinds) else None

    def order_for(self, method: str) -> list[int]:
        if self.order is None:
            raise ArenaError(
                f"{self.game.name} has loops, which {method} cannot follow. Use value_iteration."
            )
        return self.order

    def hidden_error(self, method: str, label: int) -> HiddenError:
        view = self.views[label]
        return HiddenError(
            f"{self.game.name} has hidden information, which {method} cannot respect: seat "
            f"{view.seat} cannot tell apart the states behind its view ({view_text(view)})."
        )


def view_text(view: View) -> str:
    fields = view._fields()
    del fields["seat"], fields["legal_actions"]
    text = ", ".join(f"{name} {value}" for name, value in fields.items()) or "its turn"
    text = str(fields.get("infoset") or text)
    return clip(" ".join(text.split()), 200)
