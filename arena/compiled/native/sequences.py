"""The sequences that a compiled bot sees. Each is a window on memory, and checks its indexes."""

# mypy: disable-error-code="misc, untyped-decorator"

import operator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl, lower_constant
from numba.cpython import slicing
from numba.extending import (
    intrinsic,
    lower_builtin,
    models,
    register_model,
    typeof_impl,
)

from arena.compiled.kernel_state import LANES
from arena.compiled.native.memory import (
    LANE,
    VECTOR,
    WORD,
    WORDS,
    card_at,
    implements,
    inlined,
    maker,
    method,
    raise_if,
    refused,
    structure,
    up_to,
)
from arena.compiled.words import Shape, text_code


class TextType(types.Type):
    """A string, held as its `text_code`."""


text = TextType("str")
_ITEM_TYPES = {
    "bool": types.boolean,
    "int": types.int64,
    "float": types.float64,
    "text": text,
    "none": types.none,
}


@register_model(TextType)
class _TextModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, WORD)


@intrinsic
def _code(typing: Any, value: Any) -> Any:
    return types.int64(text), lambda _, __, ___, arguments: arguments[0]


@implements(operator.eq)
def _same_text(a: Any, b: Any) -> Any:
    return (lambda a, b: _code(a) == _code(b)) if a == b == text else None


@implements(operator.ne)
def _other_text(a: Any, b: Any) -> Any:
    return (lambda a, b: _code(a) != _code(b)) if a == b == text else None


@structure(data=WORDS, start=types.int64, step=types.int64, length=types.int64, skip=types.int64)
class Window(types.IterableType):
    """Item `i` is at position `start + i * step` of what `data` points to.

    `source` says what that is: a pile ("cards"), piles ("piles"), seats with the one at `skip`
    left out ("seats"), or a bot's words (their `Shape`).
    """

    def __init__(self, source: str | Shape, *, strided: bool = False) -> None:
        self.source, self.strided = source, strided
        self.shape = source if isinstance(source, Shape) else Shape("int", 1)
        name = source if isinstance(source, str) else f"sequence of {self.item}"
        super().__init__(name + " with a step" * strided)

    @property
    def key(self) -> Any:
        return self.source, self.strided

    @property
    def mangling_args(self) -> Any:
        return "window", (str(self.key),)

    @property
    def item(self) -> Any:
        if self.source == "piles":
            return cards
        return type_of(self.shape._replace(depth=self.shape.depth - 1))

    @property
    def iterator_type(self) -> Any:
        return _WindowIterator(self)


cards, piles, seats = Window("cards"), Window("piles"), Window("seats")
make_cards, make_piles, make_seats = maker(cards), maker(piles), maker(seats)


def type_of(shape: Shape) -> Any:
    return Window(shape) if shape.depth else _ITEM_TYPES[shape.item]


def _whole(builder: Any, data: Any, length: Any) -> Any:
    return cgutils.make_anonymous_struct(builder, [data, WORD(0), WORD(1), length, WORD(0)])


def load(context: Any, builder: Any, shape: Shape, slot: Any) -> Any:
    """The value that `words.put` wrote into a slot."""
    word = builder.load(slot)
    if shape.depth:
        header = builder.gep(slot, [word])
        items = builder.gep(header, [WORD(1)])
        return _whole(builder, items, builder.load(header))
    if shape.item == "none":
        return context.get_dummy_value()
    if shape.item == "bool":
        return builder.trunc(word, cgutils.bool_t)
    return builder.bitcast(word, context.get_value_type(type_of(shape)))


def store(context: Any, builder: Any, shape: Shape, slot: Any, value: Any, kind: Any) -> None:
    value = context.cast(builder, value, kind, type_of(shape))
    word = builder.zext(value, WORD) if shape.item == "bool" else builder.bitcast(value, WORD)
    builder.store(word, slot)


def require_fit(what: str, held: Any, value: Any) -> None:
    """Refuse a write that would change a value, as Numba does in cutting 0.5 down to 0."""
    value = types.unliteral(value.type if isinstance(value, types.Optional) else value)
    if held == types.int64 and value == types.float64:
        raise refused(f"{what} starts as an int and is given a float. Start it as a float: 0.0")
    if held != value and (held, value) != (types.float64, types.int64):
        raise refused(f"{what} starts as {held} and is given {value}. Keep it to one type")


def _item(context: Any, builder: Any, kind: Window, window: Any, index: Any) -> Any:
    position = builder.add(window.start, builder.mul(index, window.step))
    if kind.source == "cards":
        return card_at(builder, window.data, position)
    if kind.source == "piles":
        pile = builder.gep(builder.bitcast(window.data, VECTOR.as_pointer()), [position])
        last = builder.gep(builder.bitcast(pile, LANE.as_pointer()), [WORD(LANES - 1)])
        data = builder.bitcast(pile, WORD.as_pointer())
        return _whole(builder, data, builder.zext(builder.load(last), WORD))
    if kind.source == "seats":
        past = builder.icmp_signed(">=", position, window.skip)
        position = builder.add(position, builder.zext(past, WORD))
    shape = kind.shape._replace(depth=kind.shape.depth - 1)
    return load(context, builder, shape, builder.gep(window.data, [position]))


def _checked(context: Any, builder: Any, window: Any, index: Any) -> Any:
    index = slicing.fix_index(builder, index, window.length)
    raise_if(context, builder, builder.icmp_unsigned(">=", index, window.length))
    return index


@intrinsic
def _get(typing: Any, kind: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        window = context.make_helper(builder, kind, arguments[0])
        index = _checked(context, builder, window, arguments[1])
        return _item(context, builder, kind, window, index)

    return kind.item(kind, types.int64), emit


@intrinsic
def _set(typing: Any, kind: Any, index: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        window = context.make_helper(builder, kind, arguments[0])
        slot = builder.gep(window.data, [_checked(context, builder, window, arguments[1])])
        store(context, builder, kind.shape._replace(depth=0), slot, arguments[2], value)

    return types.none(kind, types.int64, value), emit


@intrinsic
def _slice(typing: Any, kind: Any, cut: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        window = context.make_helper(builder, kind, arguments[0])
        bounds = context.make_helper(builder, cut, arguments[1])
        raise_if(context, builder, builder.icmp_signed("==", bounds.step, WORD(0)))
        slicing.fix_slice(builder, bounds, window.length)
        window.length = slicing.get_slice_length(builder, bounds)
        window.start = builder.add(window.start, builder.mul(bounds.start, window.step))
        window.step = builder.mul(window.step, bounds.step)
        return window._getvalue()

    return Window(kind.source, strided=kind.strided or cut.has_step)(kind, cut), emit


def is_index(kind: Any) -> bool:
    plain = kind.type if isinstance(kind, types.Optional) else kind
    return isinstance(plain, types.Integer | types.Boolean)


@implements(operator.getitem)
def _getitem(window: Any, index: Any) -> Any:
    if not isinstance(window, Window):
        return None
    if is_index(index):
        return lambda window, index: _get(window, index)
    if not isinstance(index, types.SliceType):
        raise refused(f"an index must be an int or a slice, not {index}")
    if window.shape.writable:
        raise refused("a list that the bot changes cannot be sliced")
    return lambda window, index: _slice(window, index)


@implements(operator.setitem)
def _setitem(window: Any, index: Any, value: Any) -> Any:
    if not isinstance(window, Window):
        return None
    if not (window.shape.writable and window.shape.depth == 1 and is_index(index)):
        raise refused("only single items of a list or array that the constructor made can change")
    require_fit("this item", window.item, value)
    return lambda window, index, value: _set(window, index, value)


@implements(len)
def _len(window: Any) -> Any:
    return (lambda window: window._length) if isinstance(window, Window) else None


@implements(bool)
def _bool(window: Any) -> Any:
    if isinstance(window, Window) and not window.shape.array:
        return lambda window: window._length > 0
    return None


@implements(operator.not_)
def _not(window: Any) -> Any:
    return (lambda window: not bool(window)) if isinstance(window, Window) else None


@inlined
def at_most(hand: Any, rank: int) -> Any:
    """How many of these `cards` are no higher than `rank`."""
    in_pile = up_to(hand._data, min(max(rank, 0), LANES - 1))
    return min(max(in_pile - hand._start, 0), hand._length)


@method(Window, "count")
def _count(window: Any, value: Any) -> Any:
    def count(window: Any, value: Any) -> Any:
        found = 0
        for item in window:
            found += item == value
        return found

    if window == cards and isinstance(value, types.Integer):
        return lambda window, value: at_most(window, value) - at_most(window, value - 1)
    return None if window.shape.array else count


@method(Window, "index")
def _index(window: Any, value: Any) -> Any:
    def index(window: Any, value: Any) -> Any:
        for position, item in enumerate(window):
            if item == value:
                return position
        raise ValueError

    return None if window.shape.array else index


class _WindowIterator(types.SimpleIteratorType):
    def __init__(self, window: Window) -> None:
        self.window = window
        super().__init__(f"iterator over {window.key}", window.item)


@register_model(_WindowIterator)
class _WindowIteratorModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        members = [("window", kind.window), ("index", types.EphemeralPointer(types.int64))]
        super().__init__(manager, kind, members)


@lower_builtin("getiter", Window)
def _iterate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    cursor = context.make_helper(builder, signature.return_type)
    cursor.window, cursor.index = arguments[0], cgutils.alloca_once_value(builder, WORD(0))
    return cursor._getvalue()


@lower_builtin("iternext", _WindowIterator)
@iternext_impl(RefType.BORROWED)
def _advance(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    (kind,) = signature.args
    cursor = context.make_helper(builder, kind, arguments[0])
    window = context.make_helper(builder, kind.window, cursor.window)
    index = builder.load(cursor.index)
    more = builder.icmp_signed("<", index, window.length)
    result.set_valid(more)
    with builder.if_then(more):
        result.yield_(_item(context, builder, kind.window, window, index))
        builder.store(cgutils.increment_index(builder, index), cursor.index)


@dataclass(frozen=True)
class Constant:
    """A text or a sequence that is built into the machine code."""

    shape: Shape
    words: tuple[int, ...]

    def __bool__(self) -> bool:
        # Numba asks, to drop the dead branch of `if CONSTANT:`.
        return bool(self.words[1]) if self.shape.depth else self.words != (text_code(""),)

    @classmethod
    def of_text(cls, value: str) -> "Constant":
        return cls(Shape("text"), (text_code(value),))


@typeof_impl.register(Constant)
def _typeof_constant(constant: Constant, context: Any) -> Any:
    return type_of(constant.shape)


@lower_constant(TextType)
def _text_constant(context: Any, builder: Any, kind: Any, constant: Constant) -> Any:
    return WORD(constant.words[0])


@lower_constant(Window)
def _window_constant(context: Any, builder: Any, kind: Any, constant: Constant) -> Any:
    content = cgutils.make_bytearray(np.array(constant.words, np.int64).tobytes())
    table = cgutils.global_constant(builder, "table", content)
    table.align = 8
    return load(context, builder, constant.shape, builder.bitcast(table, WORD.as_pointer()))
