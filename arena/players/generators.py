"""The global generators of `random` and NumPy, which a bot may draw on in place of `self.rng`."""

import random
import sys
from typing import Any


def seed_globals(seed: int) -> None:
    random.seed(seed)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(seed % 2**32)


class OwnGenerators:
    """One bot's state of the global generators, where several bots share a process."""

    _installed: "OwnGenerators | None" = None

    def __init__(self) -> None:
        self._states: tuple[Any, Any] | None = None

    def install(self) -> None:
        if (other := OwnGenerators._installed) is self:
            return
        numpy = sys.modules.get("numpy")
        if other:
            other._states = random.getstate(), numpy and numpy.random.get_state()
        OwnGenerators._installed = self
        if self._states:
            random.setstate(self._states[0])
            if numpy and self._states[1]:
                numpy.random.set_state(self._states[1])
