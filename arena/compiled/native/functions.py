"""Built-in functions over sequences, and the checks that the lists of Numba lack."""

# mypy: disable-error-code="misc, untyped-decorator"

import bisect
import operator
import sys
from collections.abc import Callable
from typing import Any

from numba import types
from numba.extending import intrinsic

from arena.compiled.native.arithmetic import check_size, operand
from arena.compiled.native.memory import implements, inlined, refused, stand_in_for
from arena.compiled.native.sequences import Window, at_most, cards, is_index, require_fit
from arena.games.war import FULL_HAND

contains, check_index = stand_in_for("in"), stand_in_for("index")
_sum, _reversed = stand_in_for("sum"), stand_in_for("reversed")


@implements(contains)
def _contains(items: Any, value: Any) -> Any:
    def search(items: Any, value: Any) -> bool:
        for item in items:  # noqa: SIM110 (Numba has no generator expressions)
            if item == value:
                return True
        return False

    if items == cards and isinstance(value, types.Integer):
        return lambda items, value: items.count(value) > 0
    if isinstance(items, types.BaseTuple) and not isinstance(items, types.UniTuple):
        return lambda items, value: value in items
    return search


def _extreme(original: Any, beats: Callable[[Any, Any], Any], end: int) -> Any:
    """`min` or `max`. As in Python, the first of equals wins, and so does a leading NaN."""

    stand_in = stand_in_for(original.__name__)

    def search(a: Any, b: Any = None, c: Any = None, d: Any = None, default: Any = None) -> Any:
        items = iter(a)
        for best in items:
            for item in items:
                if beats(item, best):
                    best = item
            return best
        if default is None:
            raise ValueError
        return default

    def at_end(a: Any, b: Any = None, c: Any = None, d: Any = None, default: Any = None) -> Any:
        if default is None:
            return a[end]
        return a[end] if a else default

    def among(a: Any, b: Any = None, c: Any = None, d: Any = None, default: Any = None) -> Any:
        best = b if beats(b, a) else a
        if c is not None:
            best = c if beats(c, best) else best
        if d is not None:
            best = d if beats(d, best) else best
        return best

    @implements(stand_in)
    def _(a: Any, b: Any = None, c: Any = None, d: Any = None, default: Any = None) -> Any:
        if b is None:
            return at_end if a == cards else search
        return among if default is None else None

    return stand_in


@implements(_sum)
def _sum_of(items: Any, start: Any = 0) -> Any:
    def by_rank(items: Any, start: Any = 0) -> Any:
        total = 0
        for rank in range(FULL_HAND[-1]):
            total += len(items) - at_most(items, rank)
        return total

    def in_order(items: Any, start: Any = 0) -> Any:
        total = operand(start)
        for item in items:
            total += operand(item)
            check_size(total)
        return total

    item = items.iterator_type.yield_type if isinstance(items, types.IterableType) else None
    if sys.version_info >= (3, 12) and types.float64 in (item, start):
        raise refused("from Python 3.12, sum() of floats rounds in its own way. Add them in a loop")
    return by_rank if items == cards and start == 0 else in_order


@inlined
def _any(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


@inlined
def _all(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


def _bisect(right: bool) -> Any:
    stand_in = stand_in_for("bisect")

    def search(items: Any, value: Any) -> int:
        low, high = 0, len(items)
        while low < high:
            middle = (low + high) // 2
            if (not value < items[middle]) if right else items[middle] < value:
                low = middle + 1
            else:
                high = middle
        return low

    @implements(stand_in)
    def _(items: Any, value: Any) -> Any:
        if items == cards and isinstance(value, types.Integer):
            return lambda items, value: at_most(items, value if right else value - 1)
        return search

    return stand_in


@implements(_reversed)
def _reversed_of(items: Any) -> Any:
    # Not lists: a reversed copy would miss changes made during the loop.
    if not isinstance(items, Window):
        raise refused("reversed() is compiled for the view's sequences and the bot's tuples only")
    return lambda items: items[::-1]


@implements(check_index)
def _check_index(items: Any, index: Any) -> Any:
    """Runs before each `items[index]`."""

    def check(items: Any, index: Any) -> None:
        if not -len(items) <= operand(index) < len(items):
            raise IndexError

    plain = items.type if isinstance(items, types.Optional) else items
    if not isinstance(plain, types.List) or isinstance(index, types.SliceType):
        return lambda items, index: None
    if not is_index(index):
        raise refused(f"an index must be an int or a slice, not {index}")
    return check


@intrinsic
def check_write(typing: Any, items: Any, index: Any, value: Any) -> Any:
    """Runs before each `items[index] = value`."""
    plain = items.type if isinstance(items, types.Optional) else items
    if isinstance(plain, types.List):
        if not is_index(index):
            raise refused("only single items of a list can be assigned to")
        if plain.is_precise():
            require_fit("this item", plain.dtype, value)
    return types.none(items, index, value), lambda *_: None


@intrinsic
def check_extension(typing: Any, items: Any, more: Any) -> Any:
    """Runs before each `items += more`."""
    if isinstance(items, types.List) and isinstance(more, types.List):
        require_fit("this list's item", items.dtype, more.dtype)
    return types.none(items, more), lambda *_: None


@intrinsic
def check_bound(typing: Any, bound: Any) -> Any:
    """Runs for each bound of a range or slice. Numba would cut a float down; Python raises."""
    if bound != types.none and not is_index(bound):
        raise refused(f"the bounds of a range or slice must be ints, not {bound}")
    return types.none(bound), lambda *_: None


FUNCTIONS: dict[Any, Any] = {
    **{same: same for same in (bool, enumerate, len, list, range, slice, sorted, zip)},
    min: _extreme(min, operator.lt, 0),
    max: _extreme(max, operator.gt, -1),
    sum: _sum,
    any: _any,
    all: _all,
    reversed: _reversed,
    bisect.bisect_left: _bisect(right=False),
    bisect.bisect_right: _bisect(right=True),
}
"""The other functions that a bot may call, each with what is compiled in its place."""
