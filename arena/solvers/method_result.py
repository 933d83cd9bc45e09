"""What each method of solving hands back."""

from collections.abc import Sequence
from dataclasses import dataclass

from arena.solvers.graph import Policy
from arena.solvers.numbers import Number


@dataclass(frozen=True)
class MethodResult:
    value: Number
    policy: Policy
    tolerance: float = 0.0
    values: Sequence[Number] = ()
    """The value of every node, from the methods that work state by state."""
    unreached: frozenset[int] = frozenset()
    """Views that a seat's own policy avoids, so that its mix there means nothing."""
