"""Raw memory as Numba sees it: the kernel's state, piles of cards, and structures of pointers."""

# mypy: disable-error-code="misc, untyped-decorator"

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, njit, types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_getattr_generic,
    lower_setattr_generic,
    make_attribute_wrapper,
    models,
    overload,
    overload_method,
    register_model,
)

from arena.compiled.kernel_state import KERNEL_STATE, LANES, PILE, POINTERS

WORD = ir.IntType(64)
LANE = ir.IntType(16)
VECTOR = ir.VectorType(LANE, LANES)
WORDS = types.CPointer(types.int64)
OPTIONS = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True}
OPEN, CLOSE = "\N{LEFT WHITE SQUARE BRACKET}", "\N{RIGHT WHITE SQUARE BRACKET}"

inlined = njit(**OPTIONS)


def stand_in_for(name: str) -> Any:
    """A new function that exists only in compiled code, through `implements`."""

    def stand_in() -> None:
        raise TypeError(f"this {name}() is for compiled code")

    stand_in.__name__ = stand_in.__qualname__ = name
    return stand_in


def implements(function: Callable[..., Any]) -> Any:
    """Decorates a function from argument types to the code for them."""
    return overload(function, jit_options=OPTIONS, strict=False)


def method(owner: type, name: str) -> Any:
    """As `implements`, for a method."""
    return overload_method(owner, name, jit_options=OPTIONS, strict=False)


def refused(cause: str) -> Any:
    """The brackets let the cause be found again in the pages that Numba wraps around it."""
    return TypingError(f"{OPEN}{cause}{CLOSE}")


def raise_if(context: Any, builder: Any, condition: Any) -> None:
    with builder.if_then(condition, likely=False):
        context.call_conv.return_user_exc(builder, ValueError)


def structure(**members: Any) -> Callable[[type], type]:
    """Makes a Numba type a record of these members, which compiled code reads as `x._name`."""

    def register(cls: type) -> type:
        @register_model(cls)
        class _StructModel(models.StructModel):
            def __init__(self, manager: Any, kind: Any) -> None:
                super().__init__(manager, kind, list(members.items()))

        for name in members:
            make_attribute_wrapper(cls, name, f"_{name}")
        return cls

    return register


def maker(kind: Any) -> Any:
    """A compiled function from a tuple of a structure's members to the structure."""

    @intrinsic
    def make(typing: Any, members: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            made = context.make_helper(builder, kind)
            for index, value in enumerate(cgutils.unpack_tuple(builder, arguments[0])):
                made[index] = builder.bitcast(value, made[index].type)
            return made._getvalue()

        return kind(members), emit

    return make


@intrinsic
def offset(typing: Any, pointer: Any, items: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.gep(arguments[0], [arguments[1]])

    return pointer(pointer, types.int64), emit


@intrinsic
def words_at(typing: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], WORD.as_pointer())

    return WORDS(types.int64), emit


class PileType(types.Type):
    pass


pile = PileType("pile")


@register_model(PileType)
class _PileModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, VECTOR)


def _pile_operator(operations: tuple[Callable[..., Any], ...], instruction: str) -> None:
    @intrinsic
    def apply(typing: Any, a: Any, b: Any) -> Any:
        return pile(pile, pile), lambda _, builder, __, both: getattr(builder, instruction)(*both)

    for operation in operations:
        implements(operation)(lambda a, b: (lambda a, b: apply(a, b)) if a == b == pile else None)


_pile_operator((operator.add, operator.iadd), "add")
_pile_operator((operator.sub, operator.isub), "sub")


@intrinsic
def no_cards(typing: Any) -> Any:
    return pile(), lambda *_: VECTOR(None)


@intrinsic
def up_to(typing: Any, cards: Any, rank: Any) -> Any:
    """How many cards of the pile at this address are no higher than `rank`, from 0 to 15."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lanes = builder.bitcast(arguments[0], LANE.as_pointer())
        return builder.zext(builder.load(builder.gep(lanes, [arguments[1]])), WORD)

    return types.int64(cards, types.int64), emit


@inlined
def size(cards: Any) -> Any:
    return up_to(cards, LANES - 1)


def card_at(builder: Any, address: Any, position: Any) -> Any:
    """The card at a position is the number of ranks whose cards all come before it."""
    counts = builder.load(builder.bitcast(address, VECTOR.as_pointer()))
    first = builder.insert_element(VECTOR(None), builder.trunc(position, LANE), WORD(0))
    everywhere = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))
    before = builder.bitcast(builder.icmp_signed("<=", counts, everywhere), ir.IntType(LANES))
    return builder.ctpop(builder.zext(before, WORD))


class KernelStateType(types.Type):
    """A `KERNEL_STATE` by address. Its numbers are attributes, its arrays unchecked pointers."""


state_type = KernelStateType("kernel state")
register_model(KernelStateType)(models.OpaqueModel)


def _field_type(name: str) -> Any:
    if name in POINTERS:
        return types.CPointer(from_dtype(np.dtype(POINTERS[name])))
    if KERNEL_STATE[name].shape:
        return types.CPointer(pile) if KERNEL_STATE[name].base == PILE else WORDS
    return types.int64


def _field_address(context: Any, builder: Any, state: Any, name: str) -> Any:
    assert KERNEL_STATE.fields is not None
    kind = context.get_value_type(_field_type(name))
    address = builder.gep(state, [WORD(KERNEL_STATE.fields[name][1])], inbounds=True)
    return builder.bitcast(address, kind if KERNEL_STATE[name].shape else kind.as_pointer())


@infer_getattr
class _KernelStateFields(AttributeTemplate):
    key = KernelStateType

    def generic_resolve(self, state: Any, name: str) -> Any:
        return _field_type(name)


@lower_getattr_generic(KernelStateType)
def _get_field(context: Any, builder: Any, kind: Any, state: Any, name: str) -> Any:
    address = _field_address(context, builder, state, name)
    return address if KERNEL_STATE[name].shape else builder.load(address)


@lower_setattr_generic(KernelStateType)
def _set_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    builder.store(arguments[1], _field_address(context, builder, arguments[0], name))
