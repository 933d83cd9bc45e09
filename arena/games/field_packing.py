"""The packing of the small built-in games, whose views hold only numbers, text and tuples."""

from collections.abc import Callable, Iterable, Sequence
from itertools import starmap
from typing import Any

from arena.games.interface import View
from arena.games.micro_poker import MicroPoker, MicroPokerView
from arena.games.nim_rand import NimRand, NimRandView
from arena.games.packing import Packing, packs
from arena.games.pig import Pig, PigView

_VIEWS: dict[type, Callable[..., View]] = {
    MicroPoker: MicroPokerView,
    NimRand: NimRandView,
    Pig: PigView,
}


@packs(MicroPoker)
@packs(NimRand)
@packs(Pig)
class FieldPacking(Packing):
    """A view travels as its fields' values, which takes a third of the time of a pickle."""

    marshals = True

    def bundle(self, packed: Sequence[View]) -> Any:
        return [tuple(vars(view).values()) for view in packed]

    def unbundle(self, bundle: Any, instances: Sequence[int]) -> Iterable[View]:
        return starmap(_VIEWS[type(self.game)], bundle)
