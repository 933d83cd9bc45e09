"""Strategy improvement, for the parts of a game in which value iteration stalls.

Where play can go round for ever, any value for the loop agrees with itself, so the bounds never
meet; where a loop is merely hard to leave, they meet too slowly. Here each pair of strategies is
valued outright, by a linear system in which endless play is worth 0.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, identity
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import spsolve

from arena.solvers.graph import CHANCE, FIRST, SECOND

Array: TypeAlias = NDArray[Any]

_TIE = 1e-12


class Component:
    """Nodes that all lead to each other. Every node that they lead out to is already valued."""

    def __init__(self, nodes: Array, kinds: Array, edges: csr_array) -> None:
        self.nodes = nodes = np.sort(nodes)
        self.kinds = kinds[nodes]
        self.size = len(nodes)
        widths = edges.indptr[nodes + 1] - edges.indptr[nodes]
        self.starts = np.cumsum(widths) - widths
        self.sources = np.repeat(np.arange(self.size), widths)
        self.ranks = np.arange(len(self.sources)) - self.starts[self.sources]
        own = edges.indptr[nodes][self.sources] + self.ranks
        self.targets, self.weights = edges.indices[own], edges.data[own]
        self.local = np.searchsorted(nodes, self.targets).clip(max=self.size - 1)
        self.inside = nodes[self.local] == self.targets
        self.random = self.kinds[self.sources] == CHANCE

    def settle(self, low: Array, high: Array, choices: Array) -> None:
        """Set the bounds to what each seat can guarantee, and the choices to how it does."""
        for seat, sign, bounds in ((FIRST, 1, low), (SECOND, -1, high)):
            chosen = choices[self.nodes]
            bounds[self.nodes] = sign * self._guarantee(seat, sign * bounds[self.targets], chosen)
            own = self.kinds == seat
            choices[self.nodes[own]] = chosen[own]

    def _guarantee(self, seat: int, exits: Array, chosen: Array) -> Array:
        """Hoffman and Karp's method: improve the seat's choices against a best reply each time."""
        tried = set()
        while True:
            values = self._values(exits, chosen)
            gains = np.where(self.inside, values[self.local], exits)
            # Only rounding can bring a pair of strategies back, and then they are as good as any.
            if (mark := hash(chosen.tobytes())) in tried:
                return values
            tried.add(mark)
            replied = self._improve(1 - seat, -values, -gains, chosen, self._in_use(chosen))
            ties = np.abs(gains - values[self.sources]) <= _TIE
            if not replied and not self._improve(seat, values, gains, chosen, ties):
                return values

    def _in_use(self, chosen: Array) -> Array:
        used: Array = np.where(self.random, self.weights > 0, self.ranks == chosen[self.sources])
        return used

    def _values(self, exits: Array, chosen: Array) -> Array:
        used = self._in_use(chosen)
        stays, leaves = used & self.inside, used & ~self.inside
        sources, targets = self.sources[stays], self.local[stays]
        steps = csr_array((self.weights[stays], (sources, targets)), shape=(self.size,) * 2)
        _, group = connected_components(steps, connection="strong")
        ways_out = np.concatenate([self.sources[leaves], sources[group[sources] != group[targets]]])
        # Play never leaves the other groups. Without their edges they come out at 0.
        steps.data *= np.repeat(np.isin(group, group[ways_out]), np.diff(steps.indptr))
        paid = np.bincount(self.sources[leaves], (self.weights * exits)[leaves], self.size)
        return np.atleast_1d(spsolve((identity(self.size) - steps).tocsc(), paid))

    def _improve(self, seat: int, values: Array, gains: Array, chosen: Array, rival: Array) -> bool:
        """Better the choices of a seat that wants high values. Its rival may take `rival` edges."""
        own = self.kinds == seat
        best = np.maximum.reduceat(gains, self.starts)
        changed = own & (best > gains[self.starts + chosen] + _TIE)
        wanted = gains == best[self.sources]
        if not changed.any():
            # No single step shows the gain of going round for ever in place of a loss.
            ties = gains >= values[self.sources] - _TIE
            allowed = np.where(own[self.sources], ties, np.where(self.random, self.weights, rival))
            trap = self._trap(own, values < -_TIE, allowed > 0)
            wanted = ties & self.inside & trap[self.local]
            changed = own & trap & ~wanted[self.starts + chosen]
        edges = np.flatnonzero(wanted & changed[self.sources])
        chosen[self.sources[edges]] = self.ranks[edges]
        return bool(changed.any())

    def _trap(self, own: Array, trap: Array, allowed: Array) -> Array:
        """The most of `trap` that the `own` nodes can keep play inside, on allowed edges."""
        while True:
            stays = self.inside & trap[self.local]
            can_stay = np.logical_or.reduceat(allowed & stays, self.starts)
            can_leave = np.logical_or.reduceat(allowed & ~stays, self.starts)
            kept = trap & np.where(own, can_stay, ~can_leave)
            if (kept == trap).all():
                return trap
            trap = kept
