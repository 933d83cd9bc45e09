"""A game by each seat's sequences of choices, which is how hidden information is solved."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from arena.errors import ArenaError
from arena.solvers.graph import END, SEAT, Graph, Policy, view_text
from arena.solvers.graph_builder import TooLargeError
from arena.solvers.numbers import Number, normalised, pure

MAX_PATHS = 2_000_000


@dataclass
class UnfoldedTree:
    """One seat's sequences. Number 0 is the empty one; moves with no choice are left out."""

    size: int = 1
    branches: dict[tuple[int, int], range] = field(default_factory=dict)
    """From a sequence and a view that can follow it to the longer sequences, parents first."""

    def extend(self, sequence: int, label: int, choices: int) -> range:
        if (sequence, label) not in self.branches:
            self.branches[sequence, label] = range(self.size, self.size + choices)
            self.size += choices
        return self.branches[sequence, label]

    def plan(self, policy: Policy) -> list[Number]:
        """For each sequence, the probability that the seat makes all of its choices."""
        plan: list[Number] = [1]
        for sequence, label in self.branches:
            plan += [plan[sequence] * chance for chance in policy[label]]
        return plan


class Sequences:
    def __init__(self, graph: Graph, method: str) -> None:
        order = graph.order_for(method)
        paths = [1] * len(order)
        for node in reversed(order):
            paths[node] = sum([paths[child] for child in graph.children(node)]) or 1
            if paths[node] > MAX_PATHS:
                reason = f"it has over {MAX_PATHS:,} lines of play, the limit for {method}"
                raise TooLargeError(graph.game, reason)
        self.graph = graph
        self.trees = UnfoldedTree(), UnfoldedTree()
        self.payoffs: dict[tuple[int, int], Number] = {}
        """For each pair of sequences that ends the game, the payoff times chance's share."""
        self._walk()

    def _walk(self) -> None:
        graph, payoffs = self.graph, self.payoffs
        stack: list[tuple[int, int, int, Number]] = [(0, 0, 0, 1)]
        while stack:
            node, first, second, reach = stack.pop()
            kind, label = graph.kinds[node], graph.labels[node]
            if kind == END:
                paid = graph.payoffs[label] if reach == 1 else reach * graph.payoffs[label]
                pair = first, second
                payoffs[pair] = payoffs[pair] + paid if pair in payoffs else paid
                continue
            children = graph.children(node)
            if len(children) == 1:
                stack.append((children[0], first, second, reach))
            elif SEAT[kind] == 0:
                longer = self.trees[0].extend(first, label, len(children))
                stack += [(child, own, second, reach) for child, own in zip(children, longer)]
            elif SEAT[kind] == 1:
                longer = self.trees[1].extend(second, label, len(children))
                stack += [(child, first, own, reach) for child, own in zip(children, longer)]
            else:
                lottery = zip(children, graph.chances[label])
                stack += [(child, first, second, reach * chance) for child, chance in lottery]

    def forgetful_view(self) -> int | None:
        """A view that a seat can come to by different choices of its own, if there is one."""
        seen = set()
        for tree in self.trees:
            for _, label in tree.branches:
                if label in seen:
                    return label
                seen.add(label)
        return None

    def require_recall(self, needer: str, advice: str = "") -> None:
        if (label := self.forgetful_view()) is not None:
            view = self.graph.views[label]
            raise ArenaError(
                f"{self.graph.game.name} has imperfect recall, and {needer} needs perfect recall: "
                f"seat {view.seat}'s view ({view_text(view)}) forgets what that seat saw or "
                f"chose earlier. {advice}".strip()
            )

    def policy(self, plans: Sequence[Sequence[Number]]) -> tuple[Policy, frozenset[int]]:
        """The mixes that carry out both seats' plans, and the views that the plans avoid."""
        policy = [pure(0, len(view.legal_actions)) for view in self.graph.views]
        unreached = set()
        for tree, plan in zip(self.trees, plans):
            for (_, label), longer in tree.branches.items():
                if any(weights := plan[longer.start : longer.stop]):
                    policy[label] = normalised(weights)
                else:
                    unreached.add(label)
        return policy, frozenset(unreached)

    def best_reply(self, seat: int, policy: Policy) -> tuple[Number, Policy]:
        """Seat 0's payoff when `seat` best answers the other's `policy`, and that answer."""
        plan = self.trees[1 - seat].plan(policy)
        worth: list[Number] = [0] * self.trees[seat].size
        for pair, paid in self.payoffs.items():
            if weight := plan[pair[1 - seat]]:
                worth[pair[seat]] += weight * paid
        reply = [pure(0, len(view.legal_actions)) for view in self.graph.views]
        for (sequence, label), longer in reversed(self.trees[seat].branches.items()):
            options = worth[longer.start : longer.stop]
            best = min(options) if seat else max(options)
            reply[label] = pure(options.index(best), len(options))
            worth[sequence] += best
        return worth[0], reply
