"""The best reply to a bot, which is here just a function from views to probabilities."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeAlias

import numpy as np

from arena.games.interface import View
from arena.solvers.backward import expectiminimax
from arena.solvers.graph import SEAT, TOGETHER, Fixed, Graph, HiddenError, Policy
from arena.solvers.method_result import MethodResult
from arena.solvers.numbers import Mix, is_exact, mean, pure, stated
from arena.solvers.sequences import Sequences

Ask: TypeAlias = Callable[[Sequence[View]], Sequence[Mix]]

_MAX_STEPS = 2000


def policy_of(graph: Graph, ask: Ask) -> Policy:
    """Asks only about choices that the bot can really face, given how it has played before."""
    widths = [len(view.legal_actions) for view in graph.views]
    policy: Policy = [(1,) if width == 1 else () for width in widths]
    for seat in (0, 1):
        seen = bytearray(len(graph.kinds))
        layer, seen[0] = [0], True
        while layer:
            own = [graph.labels[node] for node in layer if SEAT[graph.kinds[node]] == seat]
            new = [label for label in dict.fromkeys(own) if not policy[label]]
            for label, mix in zip(new, ask([graph.views[label] for label in new])):
                policy[label] = mix
            layer = _next_layer(graph, layer, {seat: policy}, seen)
    return [mix or pure(0, width) for mix, width in zip(policy, widths)]


def _next_layer(graph: Graph, layer: list[int], fixed: Fixed, seen: bytearray) -> list[int]:
    reached = []
    for node in layer:
        mix = graph.mix(node, fixed)
        for edge, child in enumerate(graph.children(node)):
            if not seen[child] and (mix is None or mix[edge]):
                seen[child] = True
                reached.append(child)
    return reached


def best_reply(graph: Graph, seat: int, policy: Policy) -> MethodResult:
    """The other seat's best answer when `seat` follows `policy`."""
    if graph.order is None:
        from arena.solvers.iteration import value_iteration

        return value_iteration(graph, {seat: policy})
    with suppress(HiddenError):
        return expectiminimax(graph, {seat: policy})
    sequences = Sequences(graph, "a best reply")
    sequences.require_recall("a best reply")
    value, reply = sequences.best_reply(1 - seat, policy)
    return MethodResult(value, reply, 0.0 if is_exact([value]) else stated(0, graph.scale))


def costs(
    graph: Graph, seat: int, policy: Policy, reply: Policy, best: MethodResult
) -> dict[int, float]:
    """What each view costs `seat` per game against `reply`, next to playing `best` from there on.

    Where seats take turns and see everything, a cost is the value that the seat's moves give up.
    """
    values = best.values
    if not values or TOGETHER in graph.kinds:
        values = expectiminimax(graph, {seat: best.policy, 1 - seat: reply}).values
    visits = _visits(graph, {seat: policy, 1 - seat: reply})
    cost: dict[int, float] = defaultdict(float)
    for node in np.flatnonzero(visits).tolist():
        label = graph.labels[node]
        if SEAT[graph.kinds[node]] != seat or label in best.unreached:
            continue
        if policy[label] != best.policy[label]:
            options = [float(values[child]) for child in graph.children(node)]
            missed = float(mean(best.policy[label], options) - mean(policy[label], options))
            cost[label] += visits[node] * (-missed if seat else missed)
    return cost


def _visits(graph: Graph, fixed: Fixed) -> list[float]:
    """How often each node comes up in a game."""
    visits = [1.0] + [0.0] * (len(graph.kinds) - 1)
    if graph.order is not None:
        for node in graph.order:
            if visits[node]:
                for child, chance in zip(graph.children(node), graph.mix(node, fixed) or ()):
                    visits[child] += visits[node] * float(chance)
        return visits
    from scipy.sparse.csgraph import breadth_first_order

    from arena.solvers.iteration import transitions

    edges = transitions(graph, fixed)
    edges.eliminate_zeros()
    nodes = breadth_first_order(edges, 0, return_predecessors=False)
    step = edges[nodes][:, nodes].T.tocsr()
    playing, total = np.eye(1, len(nodes))[0], np.zeros(len(visits))
    for _ in range(min(graph.game.max_moves, _MAX_STEPS)):
        total[nodes] += playing
        if (playing := step @ playing).sum() < 1e-9:
            break
    return list(total)
