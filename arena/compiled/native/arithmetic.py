"""Operators and `math`, made to give the answers of Python or else to raise."""

# mypy: disable-error-code="misc, untyped-decorator"

import math
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from arena.compiled.native.memory import WORD, implements, inlined, raise_if, refused, stand_in_for
from arena.compiled.words import LARGEST

_DOUBLE = ir.DoubleType()


@intrinsic
def operand(typing: Any, kind: Any) -> Any:
    """A value as arithmetic takes it: True is 1, and None raises."""
    plain = types.unliteral(kind.type if isinstance(kind, types.Optional) else kind)
    if isinstance(plain, types.Boolean | types.Integer):
        plain = types.int64

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        context.nrt.incref(builder, plain, arguments[0])
        return arguments[0]

    return plain(plain), emit


@intrinsic
def check_size(typing: Any, kind: Any) -> Any:
    """Raise for a whole number beyond `LARGEST`, long before a sum could overflow."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        if kind == types.int64:
            shifted = builder.add(arguments[0], WORD(LARGEST))
            raise_if(context, builder, builder.icmp_unsigned(">=", shifted, WORD(2 * LARGEST)))

    return types.none(kind), emit


@intrinsic
def _check_product(typing: Any, a: Any, b: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        if a == b == types.int64:
            overflowed = builder.extract_value(builder.smul_with_overflow(*arguments), 1)
            raise_if(context, builder, overflowed)

    return types.none(a, b), emit


@inlined
def _check_right_shift(a: int, b: int) -> None:
    if not 0 <= b < 64:
        raise ValueError


@inlined
def _check_left_shift(a: int, b: int) -> None:
    if not 0 <= b < 64 or (a << b) >> b != a:
        raise ValueError


def _with_inplace(checks: dict[str, Any]) -> dict[Any, Any]:
    return {
        getattr(operator, prefix + name): check
        for name, check in checks.items()
        for prefix in ("", "i")
    }


OPERATORS = _with_inplace(
    dict.fromkeys(("add", "sub", "truediv", "floordiv", "mod", "pow"))
    | {"mul": _check_product, "lshift": _check_left_shift, "rshift": _check_right_shift}
)
"""The binary operators that need `operand` and `check_size`, each with a check to run before."""


def _from_libm(name: str) -> Any:
    """The C function that Python calls. Where Python would raise, its result is not finite."""

    @intrinsic
    def call(typing: Any, numbers: Any) -> Any:
        if not all(isinstance(kind, types.Number) for kind in numbers):
            return None

        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            values = cgutils.unpack_tuple(builder, arguments[0])
            prototype = ir.FunctionType(_DOUBLE, [_DOUBLE] * len(values))
            function = cgutils.get_or_insert_function(builder.module, prototype, name)
            if name != "sqrt":
                # Or LLVM would turn pow(x, 0.5) into sqrt(x), which can differ in the last bit.
                function.attributes.add("nobuiltin")
            result = builder.call(function, values)
            difference = builder.fsub(result, result)
            raise_if(context, builder, builder.fcmp_unordered("uno", difference, difference))
            return result

        return types.float64(types.UniTuple(types.float64, len(numbers))), emit

    return call


def _of_one(name: str) -> Any:
    function = _from_libm(name)
    return inlined(lambda x: function((operand(x),)))


_pow, _log = _from_libm("pow"), _of_one("log")


power, _logarithm = stand_in_for("pow"), stand_in_for("log")


@implements(power)
def _power(a: Any, b: Any) -> Any:
    def whole(a: int, b: int) -> int:
        if not 0 <= b < 64 or abs(_pow((a, b))) >= LARGEST:
            raise ValueError
        result = 1
        for _ in range(b):
            result *= a
        return result

    return whole if a == b == types.int64 else lambda a, b: _pow((a, b))


@implements(_logarithm)
def _logarithm_of(x: Any, base: Any = None) -> Any:
    if base is None:
        return lambda x, base=None: _log(x)
    return lambda x, base=None: _log(x) / _log(base)


@intrinsic
def _rint(typing: Any, x: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.call(builder.module.declare_intrinsic("llvm.rint", [_DOUBLE]), arguments)

    return types.float64(types.float64), emit


def _to_whole(rounding: Callable[[Any], Any]) -> Any:
    stand_in = stand_in_for("int")

    def convert(x: Any, *more: Any) -> Any:
        number = float(operand(x))
        if not -LARGEST < number < LARGEST:
            raise ValueError
        return int(rounding(number))

    @implements(stand_in)
    def _(x: Any, *more: Any) -> Any:
        if any(len(group) if isinstance(group, types.BaseTuple) else 1 for group in more):
            raise refused("round() and int() are compiled with one argument only")
        return convert

    return stand_in


_LIBM = ("sqrt", "exp", "expm1", "log2", "log10", "log1p", "sin", "cos", "tan", "atan", "tanh")

FUNCTIONS: dict[Any, Any] = {
    **{getattr(math, name): _of_one(name) for name in _LIBM},
    **{function: function for function in (math.fabs, math.isfinite, math.isinf, math.isnan)},
    **{function: _to_whole(function) for function in (math.floor, math.ceil, math.trunc, int)},
    round: _to_whole(_rint),
    math.log: _logarithm,
    math.pow: inlined(lambda x, y: _pow((operand(x), operand(y)))),
    pow: inlined(lambda x, y: power(operand(x), operand(y))),
    abs: inlined(lambda x: abs(operand(x))),
    float: inlined(lambda x: float(operand(x))),
}
"""The numeric functions that a bot may call, each with what is compiled in its place."""
