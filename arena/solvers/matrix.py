"""Zero-sum matrix games. The row player receives the entries and wants them high."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from arena.errors import ArenaError
from arena.solvers.numbers import Mix, Number, is_exact, pure, ratio, stated

Matrix: TypeAlias = Sequence[Sequence[Number]]
Floats: TypeAlias = NDArray[np.float64]

# Elimination in fractions takes about a second at this many strategies in use.
_LARGEST_EXACT_SUPPORT = 40


@dataclass(frozen=True)
class MatrixSolution:
    value: Number
    rows: Mix
    columns: Mix
    method: str
    tolerance: float = 0.0


def solve_matrix(matrix: Matrix) -> MatrixSolution:
    """By the simplest method that applies. Exact entries give an exact answer where possible."""
    if found := saddle_point(matrix):
        return found
    return closed_form(matrix) if len(matrix) == len(matrix[0]) == 2 else linear_program(matrix)


def saddle_point(matrix: Matrix) -> MatrixSolution | None:
    """An entry that is the lowest of its row and the highest of its column, if there is one."""
    floors = [min(row) for row in matrix]
    ceilings = [max(column) for column in zip(*matrix)]
    value = max(floors)
    if value != min(ceilings):
        return None
    rows = pure(floors.index(value), len(floors))
    return MatrixSolution(value, rows, pure(ceilings.index(value), len(ceilings)), "saddle_point")


def closed_form(matrix: Matrix) -> MatrixSolution:
    """For 2 x 2: each side mixes so that the other's two replies pay the same."""
    if found := saddle_point(matrix):
        return found
    (a, b), (c, d) = matrix
    spread = (a - b) + (d - c)
    p, q = ratio(d - c, spread), ratio(d - b, spread)
    return MatrixSolution(c + p * (a - c), (p, 1 - p), (q, 1 - q), "closed_form")


def linear_program(matrix: Matrix) -> MatrixSolution:
    entries = np.array(matrix, dtype=float)
    # HiGHS's tolerances are absolute, so it gets entries from -1 to 1.
    centred = entries - (entries.max() + entries.min()) / 2
    scaled = centred / (np.abs(centred).max() or 1)
    rows, columns = maximin(scaled, np.ones((1, len(entries))), np.ones((1, len(entries.T))))
    rows, columns = rows / rows.sum(), columns / columns.sum()
    if np.count_nonzero(rows) <= _LARGEST_EXACT_SUPPORT and is_exact(chain(*matrix)):
        transposed = list(zip(*matrix))
        exact_rows = _exact_mix(transposed, rows, rows @ scaled)
        exact_columns = _exact_mix(matrix, columns, -(scaled @ columns))
        if exact_rows and exact_columns:
            floor = min(_against(exact_rows, transposed))
            if floor == max(_against(exact_columns, matrix)):
                return MatrixSolution(floor, exact_rows, exact_columns, "lp")
    low, high = float((rows @ entries).min()), float((entries @ columns).max())
    tolerance = stated(high - low, float(np.abs(entries).max()))
    mixes = tuple(rows.tolist()), tuple(columns.tolist())
    return MatrixSolution((low + high) / 2, *mixes, "lp", tolerance)


def maximin(payoffs: Any, own: Any, other: Any) -> tuple[Floats, Floats]:
    """The x and y >= 0 that solve max min x'Ay, where `own @ x` and `other @ y` are (1, 0, ...).

    The inner minimum is replaced by its dual, so y is the dual solution of one program.
    """
    from scipy import sparse
    from scipy.optimize import linprog

    payoffs, own, other = map(sparse.csr_array, (payoffs, own, other))
    (rules, weights), prices = own.shape, other.shape[0]
    # SciPy's stubs leave out sparse constraints.
    result = linprog(  # type: ignore[call-overload]
        -np.eye(1, weights + prices, weights)[0],
        A_ub=sparse.hstack([-payoffs.T, other.T]),
        b_ub=np.zeros(payoffs.shape[1]),
        A_eq=sparse.hstack([own, sparse.csr_array((rules, prices))]),
        b_eq=np.eye(1, rules)[0],
        bounds=[(0, None)] * weights + [(None, None)] * prices,
        method="highs-ipm" if payoffs.nnz > 20_000 else "highs",
        options={"primal_feasibility_tolerance": 1e-9, "dual_feasibility_tolerance": 1e-9},
    )
    if not result.success or result.x is None:
        raise ArenaError(f"the linear program could not be solved: {result.message}")
    x, y = result.x[:weights], -result.ineqlin.marginals
    return np.where(x > 1e-13, x, 0.0), np.where(y > 1e-13, y, 0.0)


def _against(mix: Mix, replies: Matrix) -> list[Number]:
    used = [(index, chance) for index, chance in enumerate(mix) if chance]
    return [sum([chance * reply[index] for index, chance in used]) for reply in replies]


def _exact_mix(replies: Matrix, rounded: Floats, gains: Floats) -> Mix | None:
    """The mix of the strategies that `rounded` uses against which its best replies pay alike."""
    used = np.flatnonzero(rounded).tolist()
    first, *others = [replies[i] for i in np.argsort(gains) if gains[i] < gains.min() + 1e-8]
    # Lazily: the first few equations nearly always settle it.
    alike = ([Fraction(reply[i] - first[i]) for i in used] + [Fraction(0)] for reply in others)
    solved: dict[int, list[Fraction]] = {}
    for equation in chain([[Fraction(1)] * (len(used) + 1)], alike):
        for unknown, known in solved.items():
            equation = _eliminated(equation, unknown, known)
        pivot = next((i for i in range(len(used)) if equation[i]), None)
        if pivot is not None:
            unit = [term / equation[pivot] for term in equation]
            solved = {i: _eliminated(known, pivot, unit) for i, known in solved.items()}
            solved[pivot] = unit
        if len(solved) == len(used):
            break
    chances = {used[unknown]: known[-1] for unknown, known in solved.items()}
    mix = tuple([chances.get(index, 0) for index in range(len(rounded))])
    return mix if min(mix) >= 0 else None


def _eliminated(equation: list[Fraction], unknown: int, unit: list[Fraction]) -> list[Fraction]:
    factor = equation[unknown]
    return [term - factor * other for term, other in zip(equation, unit)] if factor else equation
