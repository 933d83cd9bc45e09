"""Turning whatever a bot returned into an action, or into a short account of it."""

import math
import operator
import re
import reprlib
from decimal import Decimal
from numbers import Real
from typing import Any

from arena.games.actions import LIMITS, WithFloats, has_floats, is_within_limits, unwrapped
from arena.games.interface import View
from arena.players.player import Fault, NotAnAction
from arena.plugins.explaining import safely
from arena.text import clip, printable

MOST_PARTS = 100_000
"""In any answer, with each character of its text. No game can list an action that is larger."""
_MOST_BITS = 10_000
"""Python refuses to write a much longer number."""
PLAIN = frozenset({int, str})


def all_plain(answers: list[Any]) -> bool:
    return PLAIN.issuperset(map(type, answers))


def as_answer(value: Any) -> Any:
    """An action, which is in a `WithFloats` if it has any; or a Fault; or else a NotAnAction."""
    if type(value) in (Fault, NotAnAction, WithFloats):
        return value
    try:
        action = _action(value, [MOST_PARTS])
        return WithFloats(action) if has_floats(action) else action
    except Exception:
        return NotAnAction(shown(value))


def _action(value: Any, room: list[int]) -> Any:
    room[0] -= 1 + len(value) if isinstance(value, str) else 1
    # True equals 1, but it is a mistake for an action.
    if room[0] < 0 or isinstance(value, bool):
        raise ValueError
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, tuple | list):
        return tuple([_action(part, room) for part in value])
    if hasattr(value, "__index__"):  # as NumPy's integers have
        number = int(operator.index(value))
        room[0] -= number.bit_length() // 64 * 20
        if number.bit_length() > _MOST_BITS:
            raise ValueError
        return number
    if not (isinstance(value, Real | Decimal) and math.isfinite(value)):
        raise ValueError
    return float(value)


def illegal(answer: Any, view: View) -> str:
    number = getattr(view, "round", None)
    played = f"played {shown(answer)}" + (f" in round {number}" if type(number) is int else "")
    if view.legal_actions is not None:
        choices = clip(" ".join(map(str, view.legal_actions[:100])), 200)
        return f"{played}, but the legal actions were: {choices}{_cure(answer, view)}"
    if isinstance(answer, NotAnAction) or not is_within_limits(unwrapped(answer)):
        return f"{played}, but an action is made of ints, finite floats and text: {LIMITS}"
    return f"{played}, which the game's is_legal() does not accept"


def _cure(answer: Any, view: View) -> str:
    """For an answer that looks legal, since its text is much like a legal action's."""
    legal = view.legal_actions[:100]
    if isinstance(answer, str):
        mistaken = any(type(action) is int and str(action) == answer for action in legal)
        return ". That is text, not a number: use int()" if mistaken else ""
    if isinstance(answer, WithFloats) and not any(map(has_floats, legal)):
        return ". An action's numbers must be ints, even if a float equals one: use int()"
    return ""


def shown(value: Any) -> str:
    if isinstance(value := unwrapped(value), NotAnAction):
        return value.shown
    if isinstance(value, int) and value.bit_length() > 64:
        return "a huge number"
    text = safely(
        lambda: reprlib.repr(value) if _is_built_in(value) else f"a {type(value).__name__}"
    )
    return printable(clip(re.sub(r" at 0x[0-9a-f.]+|_arena_bot_\d+\.", "", text), 60))


def _is_built_in(value: Any) -> bool:
    return value is None or isinstance(value, int | float | str | bytes | tuple | list | dict | set)
