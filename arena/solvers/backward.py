"""Expectiminimax: every state is valued once, from the ends back to the start."""

from functools import lru_cache

from arena.solvers.graph import BLIND, END, FIRST, TOGETHER, Fixed, Graph, Policy
from arena.solvers.matrix import Matrix, MatrixSolution, solve_matrix
from arena.solvers.method_result import MethodResult
from arena.solvers.numbers import Mix, Number, is_exact, mean, pure, stated

METHOD = "expectiminimax"


def expectiminimax(graph: Graph, fixed: Fixed) -> MethodResult:
    """Best play for the seats that are not fixed. A simultaneous move is a small matrix game.

    Where one view stands for several states, the answer holds only if the same choice is made
    in all of them; then neither seat has used what it cannot see.
    """
    values: list[Number] = [0] * len(graph.kinds)
    policy: Policy = [()] * len(graph.views)
    errors = [0.0] * len(graph.kinds) if TOGETHER in graph.kinds else []
    # The rounds of a repeated game are one matrix plus a constant.
    stage = lru_cache(maxsize=4096)(solve_matrix)

    def choose(node: int, mix: Mix) -> None:
        label = graph.labels[node]
        if any(
            new != old and abs(float(new - old)) > 1e-12 for new, old in zip(mix, policy[label])
        ):
            raise graph.hidden_error(METHOD, label)
        policy[label] = mix

    for node in reversed(graph.order_for(METHOD)):
        kind, children = graph.kinds[node], graph.children(node)
        options = [values[child] for child in children]
        if errors:
            errors[node] = max([errors[child] for child in children], default=0.0)
        if kind == END:
            values[node] = graph.payoffs[graph.labels[node]]
        elif kind == TOGETHER and 1 not in fixed:
            matrix = [[values[cell] for cell in graph.children(row)] for row in children]
            if (rows := graph.mix(node, fixed)) is None:
                corner = matrix[0][0]
                found = stage(tuple([tuple([cell - corner for cell in row]) for row in matrix]))
                choose(node, found.rows)
                values[node] = corner + found.value
                errors[node] += found.tolerance
            else:
                found = _column_reply(matrix, rows)
                values[node] = found.value
            choose(children[0], found.columns)
        elif (mix := graph.mix(node, fixed)) is not None:
            values[node] = mean(mix, options)
        elif kind != BLIND:
            values[node] = best = max(options) if kind in (FIRST, TOGETHER) else min(options)
            choose(node, pure(options.index(best), len(options)))
    tolerance = 0.0 if is_exact(values[:1]) else stated(max(errors, default=0), graph.scale)
    return MethodResult(values[0], policy, tolerance, values)


def _column_reply(matrix: Matrix, rows: Mix) -> MatrixSolution:
    options = [mean(rows, column) for column in zip(*matrix)]
    best = min(options)
    return MatrixSolution(best, rows, pure(options.index(best), len(options)), "best_reply")
