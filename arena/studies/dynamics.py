"""How a population of strategies changes, given what each scores against each.

`fitness[..., i, j]` is that of type i against type j, and is never negative. Leading axes hold
several matrices, which are worked on together.
"""

from collections.abc import Iterator

import numpy as np
from scipy.special import logsumexp, softmax

from arena.ratings.evidence import Floats

_TINY = 1e-300
"""Stands for a fitness of 0, so that two such types are equally fit."""


def replicator(fitness: Floats, generations: int) -> Iterator[Floats]:
    """Each generation's shares, from equal ones in generation 0. A share grows in proportion to its
    type's mean fitness against the whole population."""
    # As logarithms, since a share too small for a float may yet come back.
    logs = np.zeros(fitness.shape[:-1])
    for _ in range(generations + 1):
        yield (shares := softmax(logs, axis=-1))
        logs += np.log(np.maximum((fitness @ shares[..., None])[..., 0], _TINY))
        logs -= logs.max(axis=-1, keepdims=True)


def fixation(fitness: Floats, mutant: int, resident: int, population: int) -> Floats:
    """The chance that one mutant's descendants take over the Moran process, in which an individual
    meets every other but not itself."""
    mutants = np.arange(1.0, population)
    residents = population - mutants

    def total(own: int, other: int, alike: Floats, unlike: Floats) -> Floats:
        met = fitness[..., own, own, None] * (alike - 1) + fitness[..., own, other, None] * unlike
        logs: Floats = np.log(np.maximum(met, _TINY))
        return logs

    losing = total(resident, mutant, residents, mutants) - total(
        mutant, resident, mutants, residents
    )
    chance: Floats = np.exp(-np.logaddexp(0, logsumexp(losing.cumsum(axis=-1), axis=-1)))
    return chance
