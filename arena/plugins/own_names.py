"""A bot that uses `limits` or `time_left` for an attribute of its own keeps it."""

import dis
from collections.abc import Iterator
from types import CodeType
from typing import NoReturn

from arena.plugins.bot import Bot
from arena.plugins.limits import Limits


class _Unset:
    """Hides an inherited attribute until the instance sets its own."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, bot: object, owner: type) -> NoReturn:
        raise AttributeError(f"{owner.__name__!r} object has no attribute {self._name!r}")


def give_limits(cls: type[Bot], limits: Limits) -> None:
    # Assigning to `self.limits` hides the class's by itself. Only a bot that first asks whether
    # it has the attribute needs Arena's out of the way.
    if not hasattr(cls, "limits") and not _sets_if_absent(cls, "limits"):
        cls.limits = limits
    if cls.time_left is Bot.time_left and _sets_if_absent(cls, "time_left"):
        cls.time_left = _Unset("time_left")  # type: ignore[method-assign, assignment]


def _sets_if_absent(cls: type[Bot], name: str) -> bool:
    codes = [code for code in _code_of(cls) if name in code.co_names or name in code.co_consts]
    asks = any(name in code.co_consts or "AttributeError" in code.co_names for code in codes)
    return asks and any(
        step.opname == "STORE_ATTR" and step.argval == name
        for code in codes
        for step in dis.get_instructions(code)
    )


def _code_of(cls: type) -> Iterator[CodeType]:
    for base in cls.__mro__:
        for member in vars(base).values() if base not in Bot.__mro__ else ():
            if isinstance(code := getattr(member, "__code__", None), CodeType):
                yield code
