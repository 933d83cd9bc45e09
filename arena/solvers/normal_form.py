"""The matrix form of a game: a row or column for each pure strategy, chance averaged out."""

import math
from itertools import product

from arena.errors import ArenaError
from arena.solvers.matrix import MatrixSolution
from arena.solvers.method_result import MethodResult
from arena.solvers.numbers import Number, is_exact, stated
from arena.solvers.sequences import Sequences

MAX_STRATEGIES = 4096
MAX_ADDITIONS = 2_000_000


def choices_of(sequences: Sequences, seat: int) -> dict[int, int]:
    """How many actions the seat has at each view that gives it a choice, earliest view first."""
    branches = sequences.trees[seat].branches
    return dict(sorted((label, len(longer)) for (_, label), longer in branches.items()))


def strategy_count(sequences: Sequences, seat: int) -> int:
    return math.prod(choices_of(sequences, seat).values())


class NormalForm:
    def __init__(self, sequences: Sequences) -> None:
        self.sequences = sequences
        if max(strategy_count(sequences, seat) for seat in (0, 1)) > MAX_STRATEGIES:
            raise self._too_large(f"a seat has over {MAX_STRATEGIES:,} pure strategies")
        self.names: list[list[str]] = []
        """Each seat's pure strategies, named by their action at each view that has a choice."""
        self._followers: list[list[list[int]]] = []
        for seat in (0, 1):
            self._list_strategies(seat)
        rows, columns = self._followers
        if sum([len(rows[i]) * len(columns[j]) for i, j in sequences.payoffs]) > MAX_ADDITIONS:
            raise self._too_large(f"it would be {len(rows[0]):,} x {len(columns[0]):,}")
        self.matrix: list[list[Number]] = [[0] * len(columns[0]) for _ in rows[0]]
        for (first, second), paid in sequences.payoffs.items():
            for row in rows[first]:
                cells = self.matrix[row]
                for column in columns[second]:
                    cells[column] = cells[column] + paid if cells[column] else paid

    def _list_strategies(self, seat: int) -> None:
        choices = choices_of(self.sequences, seat)
        strategies = list(product(*map(range, choices.values())))
        places = {label: place for place, label in enumerate(choices)}
        # For each sequence, the pure strategies that make all of its choices.
        followers = [list(range(len(strategies)))]
        for (sequence, label), longer in self.sequences.trees[seat].branches.items():
            followers += [[] for _ in longer]
            for index in followers[sequence]:
                followers[longer[strategies[index][places[label]]]].append(index)
        self._followers.append(followers)
        views = self.sequences.graph.views
        actions = [list(map(str, views[label].legal_actions)) for label in choices]
        joint = "" if all(len(text) == 1 for texts in actions for text in texts) else "/"
        self.names.append([joint.join(texts) or "-" for texts in product(*actions)])

    def result(self, found: MatrixSolution) -> MethodResult:
        plans = [
            [sum([mix[index] for index in indices]) for indices in followers]
            for mix, followers in zip((found.rows, found.columns), self._followers)
        ]
        policy, unreached = self.sequences.policy(plans)
        scale = self.sequences.graph.scale
        tolerance = 0.0 if is_exact([found.value]) else stated(found.tolerance, scale)
        return MethodResult(found.value, policy, tolerance, unreached=unreached)

    def _too_large(self, reason: str) -> ArenaError:
        name = self.sequences.graph.game.name
        return ArenaError(f"{name} is too large for a matrix: {reason}. Try sequence_form.")
