"""Choosing a method for a game, and the solution that users see."""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from arena.errors import ArenaError, suggestion
from arena.games.catalog import as_game
from arena.games.interface import Action, Game, View
from arena.solvers import matrix
from arena.solvers.backward import expectiminimax
from arena.solvers.graph import BLIND, END, TOGETHER, Graph, HiddenError, view_text
from arena.solvers.graph_builder import explore
from arena.solvers.method_result import MethodResult
from arena.solvers.normal_form import NormalForm, strategy_count
from arena.solvers.numbers import Number
from arena.solvers.sequences import Sequences

METHODS = {
    "expectiminimax": "each state valued from the ends backwards",
    "value_iteration": "bounds from below and above, until they meet",
    "matrix": "the matrix form",
    "saddle_point": "a saddle point of the matrix form",
    "closed_form": "the closed form for a 2 x 2 matrix",
    "lp": "the linear program on the matrix form",
    "sequence_form": "the sequence-form linear program",
}
# A matrix is the clearest answer for as long as it fits on a screen.
READABLE_STRATEGIES = 12


@dataclass(frozen=True, eq=False)
class Solution:
    """Perfect play for both seats."""

    value: Fraction | float
    """Seat 0's mean score: a Fraction if it is exact."""
    method: str
    tolerance: float
    """How far `value` can be from the truth: 0 if it is exact."""
    _graph: Graph = field(repr=False)
    _result: MethodResult = field(repr=False)
    _matrix: tuple[NormalForm, matrix.MatrixSolution] | None = field(repr=False)

    def policy(self, view: View) -> dict[Action, Fraction | float]:
        """The probability of each legal action."""
        if self._matrix and self._forgets:
            self._matrix[0].sequences.require_recall("a policy that goes view by view")
        graph = self._graph
        label = graph.label_of(view)
        if label is None:
            raise ArenaError(
                f"seat {view.seat} never has to move with this view ({view_text(view)}) in "
                f"{graph.game.name} as solved, which has two seats."
            )
        return dict(zip(view.legal_actions, self._result.policy[label]))

    @cached_property
    def _forgets(self) -> bool:
        return self._matrix is not None and self._matrix[0].sequences.forgetful_view() is not None


def solve(game: Game | str | os.PathLike[str], method: str | None = None) -> Solution:
    """Solve a two-seat, constant-sum game, by `method` or else by the one that suits it."""
    if method is not None:
        method = str(method).strip().lower().replace("-", "_").replace(" ", "_")
        if method not in METHODS:
            raise ArenaError(f'no method named "{method}". {suggestion(method, METHODS)}')
    return solve_graph(explore(as_game(game)), method)


def solve_graph(graph: Graph, method: str | None = None) -> Solution:
    if method == "value_iteration" or (method is None and graph.order is None):
        from arena.solvers.iteration import value_iteration

        return _solution(graph, "value_iteration", value_iteration(graph, {}))
    if method == "expectiminimax":
        return _solution(graph, method, expectiminimax(graph, {}))
    if method is None and _is_one_move(graph):
        method = "matrix"
    if method is None and not (graph.game.hidden and graph.shares_views):
        with suppress(HiddenError):
            return solve_graph(graph, "expectiminimax")
    sequences = Sequences(graph, method or "sequence_form")
    if method is None and sequences.forgetful_view() is not None:
        with suppress(HiddenError):
            return solve_graph(graph, "expectiminimax")
    elif method is None and is_readable(sequences):
        method = "matrix"
    if method in (None, "sequence_form"):
        from arena.solvers.sequence_form import sequence_form

        return _solution(graph, "sequence_form", sequence_form(sequences))
    form = NormalForm(sequences)
    found = _solve_form(form, method)
    return _solution(graph, found.method, form.result(found), (form, found))


def is_readable(sequences: Sequences) -> bool:
    return max(strategy_count(sequences, seat) for seat in (0, 1)) <= READABLE_STRATEGIES


def _is_one_move(graph: Graph) -> bool:
    kinds = graph.kinds
    return kinds[0] == TOGETHER and 1 + kinds.count(BLIND) + kinds.count(END) == len(kinds)


def _solve_form(form: NormalForm, method: str | None) -> matrix.MatrixSolution:
    name, cells = form.sequences.graph.game.name, form.matrix
    if method == "lp":
        return matrix.linear_program(cells)
    if method == "closed_form" and not len(cells) == len(cells[0]) == 2:
        shape = f"{len(cells)} x {len(cells[0])}"
        raise ArenaError(f"{name}'s matrix is {shape}, and closed_form needs 2 x 2. Use lp.")
    if method == "saddle_point" and not matrix.saddle_point(cells):
        raise ArenaError(f"{name} has no saddle point, so the seats must mix. Use matrix.")
    return matrix.solve_matrix(cells)


def _solution(
    graph: Graph,
    method: str,
    result: MethodResult,
    form: tuple[NormalForm, matrix.MatrixSolution] | None = None,
) -> Solution:
    return Solution(public(result.value), method, result.tolerance, graph, result, form)


def public(number: Number) -> Fraction | float:
    """Whole numbers too are Fractions, so that the type tells whether a result is exact."""
    return number if isinstance(number, float) else Fraction(number)
