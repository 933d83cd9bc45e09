"""The linear program of Koller, Megiddo and von Stengel, which grows only as the tree does."""

from fractions import Fraction

import numpy as np
from scipy.sparse import csr_array

from arena.solvers.graph_builder import TooLargeError
from arena.solvers.matrix import maximin
from arena.solvers.method_result import MethodResult
from arena.solvers.numbers import Number, is_exact, stated
from arena.solvers.sequences import Sequences, UnfoldedTree

METHOD = "sequence_form"
MAX_SEQUENCES = 50_000


def sequence_form(sequences: Sequences) -> MethodResult:
    graph, trees = sequences.graph, sequences.trees
    advice = "The method matrix gives its value for seats that draw a whole plan before play."
    sequences.require_recall("the sequence form", advice)
    if (size := max(tree.size for tree in trees)) > MAX_SEQUENCES:
        reason = f"a seat has {size:,} sequences of choices, and the limit is {MAX_SEQUENCES:,}"
        raise TooLargeError(graph.game, reason)
    paid = np.array(list(sequences.payoffs.values()), dtype=float)
    payoffs = csr_array(
        (paid / (np.abs(paid).max() or 1), tuple(np.array(list(sequences.payoffs)).T)),
        shape=(trees[0].size, trees[1].size),
    )
    plans = [plan.tolist() for plan in maximin(payoffs, _rules(trees[0]), _rules(trees[1]))]
    if is_exact(sequences.payoffs.values()):
        # Nearby fractions are the exact answer if neither seat has a reply that gains on them.
        for largest in (1000, 1_000_000):
            near = [[Fraction(w).limit_denominator(largest) for w in plan] for plan in plans]
            if not (result := _checked(sequences, near)).tolerance:
                return result
    return _checked(sequences, plans)


def _checked(
    sequences: Sequences, plans: list[list[Fraction]] | list[list[Number]]
) -> MethodResult:
    policy, unreached = sequences.policy(plans)
    (high, _), (low, _) = sequences.best_reply(0, policy), sequences.best_reply(1, policy)
    if low == high and is_exact((low, high)):
        return MethodResult(low, policy, unreached=unreached)
    tolerance = stated(high - low, sequences.graph.scale)
    return MethodResult(float(low + high) / 2, policy, tolerance, unreached=unreached)


def _rules(tree: UnfoldedTree) -> csr_array:
    """The empty sequence weighs 1, and at each view a sequence's weight is shared out."""
    cells = [(0, 0, 1)]
    for rule, ((sequence, _), longer) in enumerate(tree.branches.items(), 1):
        cells += [(rule, sequence, -1), *[(rule, each, 1) for each in longer]]
    rules, columns, signs = np.array(cells).T
    return csr_array((signs.astype(float), (rules, columns)))
