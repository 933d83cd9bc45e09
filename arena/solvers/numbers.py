"""Numbers that stay exact for as long as they can. A float anywhere marks a result as rounded."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache
from numbers import Integral
from typing import Any, TypeAlias

Number: TypeAlias = Fraction | float
Mix: TypeAlias = tuple[Number, ...]
"""A probability for each legal action, in their order."""

# Beyond this a fraction is unreadable, and each further step makes it slower to work with.
_LARGEST_DENOMINATOR = 10**40


def is_exact(numbers: Iterable[Number]) -> bool:
    return not any(isinstance(number, float) for number in numbers)


def recovered(numbers: Sequence[Any]) -> list[Number]:
    """The fractions that floats such as 0.1 and 1/3 stand for, or all floats if any is not one."""
    exact: list[Number] = []
    for number in numbers:
        if isinstance(number, int | Fraction):
            exact.append(number)
        elif isinstance(number, Integral) or number == int(number):
            exact.append(int(number))
        elif float(fraction := Fraction(float(number)).limit_denominator(10_000)) == number:
            exact.append(fraction)
        elif round(number, 9) == number:
            exact.append(Fraction(str(number)))
        else:
            return [float(number) for number in numbers]
    return exact


def ratio(above: Number, below: Number) -> Number:
    return Fraction(above) / Fraction(below) if is_exact((above, below)) else above / below


def normalised(weights: Sequence[Number]) -> Mix:
    total = sum(weights)
    return tuple([ratio(weight, total) for weight in weights])


def mean(mix: Sequence[Number], values: Iterable[Number]) -> Number:
    total: Number = sum([chance * value for chance, value in zip(mix, values) if chance])
    if isinstance(total, Fraction) and total.denominator > _LARGEST_DENOMINATOR:
        return float(total)
    return total


@cache
def pure(choice: int, choices: int) -> Mix:
    return tuple([int(index == choice) for index in range(choices)])


def stated(error: Number, scale: Number) -> float:
    """A tolerance to quote for a rounded result: a power of ten, with room for the rounding."""
    return float(f"1e{math.ceil(math.log10(max(error, 1e-10 * (scale or 1))))}")


def brief(number: Number) -> str:
    """`-1/18`, or six decimals when the number is rounded or its fraction is long."""
    if not isinstance(number, float) and len(text := str(number)) <= 15:
        return text
    return decimal(number)


def decimal(number: Number) -> str:
    if 0 < abs(float(number)) < 1e-4:
        return f"{float(number):.3g}"
    return f"{float(number) + 0.0:.6f}".rstrip("0").rstrip(".")


def in_full(number: Number) -> str:
    """`-1/18 (-0.055556)`."""
    if isinstance(number, float) or number.denominator == 1:
        return brief(number)
    return f"{number} ({decimal(number)})"
