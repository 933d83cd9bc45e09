"""Value iteration, for games in which a state can come up again.

It runs from below and from above at once, so the gap between the two is a proven tolerance. The
graph is taken one strongly connected component at a time, from the ends backwards.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from arena.errors import ArenaError
from arena.solvers.graph import CHANCE, END, FIRST, SECOND, TOGETHER, Fixed, Graph, Policy
from arena.solvers.improvement import Component
from arena.solvers.method_result import MethodResult
from arena.solvers.numbers import Mix, pure, stated

METHOD = "value_iteration"
_CLOSED = 1e-11
_CLOSE_ENOUGH = 1e-9
_ROUNDING = 1e-14
_MAX_PASSES = 2000
# Below this many edges, compiling the passes takes longer than it saves.
_COMPILE_FROM = 60_000


def value_iteration(graph: Graph, fixed: Fixed) -> MethodResult:
    """Best play for the seats that are not fixed. Endless play is worth 0."""
    if TOGETHER in graph.kinds:
        advice = "No method here solves those together with loops."
        raise ArenaError(
            f"{graph.game.name} has simultaneous moves, which {METHOD} cannot handle. "
            f"{advice if graph.order is None else 'Use expectiminimax.'}"
        )
    # An endless 0 for seat 1 is as bad for it as the whole total going to seat 0.
    results = {
        seat: _checked(graph, fixed, float(graph.total) * seat)
        for seat in (0, 1)
        if seat not in fixed and (seat == 0 or fixed or graph.total)
    }
    first, last = results[min(results)], results[max(results)]
    if first is last:
        return first
    if math.fabs(first.value - last.value) > first.tolerance + last.tolerance:
        raise ArenaError(
            f"{graph.game.name} is not constant-sum: its scores add up to {graph.total}, but a "
            "seat can make play endless, which is worth 0 to both. Make the scores add up to 0."
        )
    policy = [results[view.seat].policy[label] for label, view in enumerate(graph.views)]
    return replace(first, policy=policy)


def _checked(graph: Graph, fixed: Fixed, endless: float) -> MethodResult:
    result, disputed = _iterate(graph, fixed, endless)
    if disputed is not None:
        # States behind one view got different actions. That is harmless only if they were ties.
        for seat in {0, 1} - set(fixed):
            held, _ = _iterate(graph, {**fixed, seat: result.policy}, endless)
            if math.fabs(held.value - result.value) > held.tolerance + result.tolerance:
                raise graph.hidden_error(METHOD, disputed)
    return result


def transitions(graph: Graph, fixed: Fixed) -> csr_array:
    """The edges in their own order, each with its probability, or 1 where a seat is free."""
    kinds, labels, starts = map(np.asarray, (graph.kinds, graph.labels, graph.starts))
    weights = np.ones(len(graph.targets))
    tables: dict[int, list[Mix]] = {CHANCE: graph.chances, **fixed}
    for kind, mixes in tables.items():
        flat = np.array([chance for mix in mixes for chance in mix], dtype=float)
        offsets = np.cumsum([0, *map(len, mixes)])
        nodes = np.flatnonzero(kinds == kind)
        for edge in range(max(map(len, mixes), default=0)):
            nodes = nodes[starts[nodes] + edge < starts[nodes + 1]]
            weights[starts[nodes] + edge] = flat[offsets[labels[nodes]] + edge]
    return csr_array((weights, np.array(graph.targets), starts.copy()), shape=(len(kinds),) * 2)


def _iterate(graph: Graph, fixed: Fixed, endless: float) -> tuple[MethodResult, int | None]:
    edges = transitions(graph, fixed)
    kinds, labels = np.array(graph.kinds), np.asarray(graph.labels)
    kinds[np.isin(kinds, list(fixed))] = CHANCE
    # From here on payoffs lie between -1 and 1, and endless play is worth 0.
    payoffs = np.array(graph.payoffs, dtype=float) - endless
    scale = float(np.abs(payoffs).max(initial=0)) or 1.0
    low, high = np.full(len(kinds), -1.0), np.full(len(kinds), 1.0)
    low[kinds == END] = high[kinds == END] = payoffs[labels[kinds == END]] / scale
    choices = np.zeros(len(kinds), dtype=np.int32)
    nodes, bounds = _components(edges, kinds)

    arrays: list[Any] = [nodes, bounds, kinds, edges.indptr, edges.indices, edges.data]
    arrays += low, high, choices
    close_bounds = _compiled() if edges.nnz >= _COMPILE_FROM else _close_bounds
    if close_bounds is _close_bounds:
        # Python reads plain numbers from a memoryview several times faster than from an array.
        arrays = [array.data for array in arrays]
    done = 0
    while (done := close_bounds(done, *arrays)) < len(bounds) - 1:
        Component(nodes[bounds[done] : bounds[done + 1]], kinds, edges).settle(low, high, choices)
        done += 1

    policy: Policy = [()] * len(graph.views)
    disputed = None
    free = np.flatnonzero(kinds <= SECOND)
    widths = np.diff(edges.indptr)[free].tolist()
    for label, mix in zip(labels[free].tolist(), map(pure, choices[free].tolist(), widths)):
        if not policy[label]:
            policy[label] = mix
        elif policy[label] != mix:
            disputed = label
    values = (low + high) / 2 * scale + endless
    tolerance = stated(float(np.abs(high - low).max()) * scale, scale)
    return MethodResult(float(values[0]), policy, tolerance, values.data), disputed


def _components(edges: csr_array, kinds: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The nodes by component, each after those that it leads to, and where each one begins."""
    links = edges.copy()
    links.sum_duplicates()
    links.eliminate_zeros()
    # SciPy uses Pearce's algorithm, which numbers a component once all it leads to are numbered.
    _, component = connected_components(links, connection="strong")
    if (np.repeat(component, np.diff(links.indptr)) < component[links.indices]).any():
        raise RuntimeError("SciPy no longer numbers components in topological order")
    # Deepest first within a component, so that one pass carries a value a long way.
    nodes = np.flatnonzero(kinds != END)[::-1]
    nodes = nodes[np.argsort(component[nodes], kind="stable")]
    return nodes, np.flatnonzero(np.diff(component[nodes], prepend=-1, append=-1))


@cache
def _compiled() -> Callable[..., int]:
    try:
        from numba import njit
    except (ImportError, OSError):
        # Some systems have no Numba. Python gives the same answer, more slowly.
        return _close_bounds
    compiled: Callable[..., int] = njit(_close_bounds)
    return compiled


def _close_bounds(
    done: int,
    nodes: Any,
    bounds: Any,
    kinds: Any,
    starts: Any,
    targets: Any,
    weights: Any,
    low: Any,
    high: Any,
    choices: Any,
) -> int:
    """Close the bounds of component after component. Returns the first in which they stall."""
    for component in range(done, len(bounds) - 1):
        for _ in range(_MAX_PASSES):
            gap = moved = 0.0
            for index in range(bounds[component], bounds[component + 1]):
                node = nodes[index]
                kind, first = kinds[node], starts[node]
                if kind == CHANCE:
                    below = above = 0.0
                    for edge in range(first, starts[node + 1]):
                        below += weights[edge] * low[targets[edge]]
                        above += weights[edge] * high[targets[edge]]
                else:
                    # A seat changes its mind only for a real gain in what it can guarantee. It
                    # thus keeps the move that makes progress over one that merely keeps the value.
                    held = targets[first + choices[node]]
                    below, above = low[held], high[held]
                    for edge in range(first, starts[node + 1]):
                        under, over = low[targets[edge]], high[targets[edge]]
                        if kind == FIRST:
                            above = max(above, over)
                            if under > below + _ROUNDING:
                                below, choices[node] = under, edge - first
                        else:
                            below = min(below, under)
                            if over < above - _ROUNDING:
                                above, choices[node] = over, edge - first
                moved = max(moved, below - low[node], high[node] - above)
                gap = max(gap, above - below)
                low[node], high[node] = below, above
            if gap <= _CLOSED or moved <= _ROUNDING:
                break
        if gap > _CLOSE_ENOUGH:
            return component
    return len(bounds) - 1
