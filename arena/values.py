"""Numbers and switches as people type them, and their use as a constructor's arguments."""

import inspect
import math
import re
from collections.abc import Callable, Collection, Mapping
from typing import Any

from arena.errors import ArenaError, suggestion

_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NUMBER = r"[+-]?(\d+(_\d+)*\.?\d*|\.\d+)([eE][+-]?\d{1,3})?"
# Only where it cannot be a decimal comma: "0,500" is refused.
_GROUPED = r"[+-]?[1-9]\d{0,2}([, \u00a0\u202f]\d{3})+"


def to_switch(text: str) -> bool | None:
    return _SWITCHES.get(text.strip().lower())


def to_number(text: str) -> int | float | None:
    """Read 12, 010, 10_000, 1e4 or 0.5; None for anything else."""
    text = text.strip().replace("\N{MINUS SIGN}", "-")
    if len(text) > 100 or not re.fullmatch(_NUMBER, text):
        return None
    try:
        return int(text)
    except ValueError:
        return float(text) if math.isfinite(float(text)) else None


def to_whole(text: str) -> int | None:
    """As `to_number`, for whole numbers only, which may also be grouped as in 10,000."""
    if len(text) < 100 and re.fullmatch(_GROUPED, text.strip()):
        text = re.sub(r"[,\s]", "", text)
    number = to_number(text)
    return None if number is None or number != int(number) else int(number)


def _to_ratio(text: str) -> float | None:
    """As `to_number`, which may also be a fraction such as 1/3."""
    match list(map(to_number, text.split("/"))):
        case [number]:
            return number
        case [int(above), int(below)] if below:
            return above / below
    return None


class TypedValues(dict[str, Any]):
    """Values read from text. `off` is False and `007` is 7, unless `as_spelt` wants text."""

    def __init__(self, *parts: Mapping[str, Any]) -> None:
        """Later parts take precedence."""
        self.spellings: dict[str, str] = {}
        for part in parts:
            self.update(part)
            self.spellings = {k: text for k, text in self.spellings.items() if k not in part}
            self.spellings |= getattr(part, "spellings", {})


def text_keys(known: Mapping[str, Any]) -> list[str]:
    return [key for key, default in known.items() if isinstance(default, str)]


def as_spelt(values: Mapping[str, Any], keys: Collection[str]) -> dict[str, Any]:
    """The values, with those of `keys` as the text that was typed."""
    spellings = getattr(values, "spellings", {})
    return {k: spellings.get(k, value) if k in keys else value for k, value in values.items()}


def like(default: object, value: Any) -> Any:
    """`value` in the type of `default`, so that "50", 5e1 and 50 are one setting."""
    converted: object
    if isinstance(default, bool):
        converted, wanted = to_switch(str(value)), "true or false"
    elif isinstance(default, int):
        converted, wanted = to_whole(str(value)), "a whole number"
    elif isinstance(default, float):
        number = _to_ratio(str(value))
        converted, wanted = None if number is None else float(number), "a number"
    else:
        return value
    if converted is None:
        raise ValueError(f"must be {wanted}, not {value!r}")
    return converted


def defaults(constructor: Callable[..., object]) -> dict[str, Any]:
    """The keyword arguments that have defaults."""
    if isinstance(constructor, type) and constructor.__init__ is object.__init__:  # type: ignore[misc]
        return {}  # which `inspect` takes a millisecond to find
    parameters = inspect.signature(constructor).parameters.values()
    return {p.name: p.default for p in parameters if p.default is not p.empty}


def settle_options(game: str, known: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """Every option of a game: its default, or the given value in the default's type."""
    options = dict(known)
    for key, value in given.items():
        name = key if key in known else key.strip().lower().replace("-", "_")
        if name not in known:
            raise ArenaError(f'{game} has no option "{key}". {suggestion(key, known)}')
        try:
            options[name] = like(known[name], value)
        except ValueError as error:
            raise ArenaError(f"{game}'s option {name} {error}.") from None
    return options
