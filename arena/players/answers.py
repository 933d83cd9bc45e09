"""Turning whatever a bot returned into an action, or into a short account of it."""

import operator
import re
import reprlib
from typing import Any

from arena.games.interface import View
from arena.players.player import Fault, NotAnAction
from arena.plugins.explaining import safely
from arena.text import clip, printable

MAX_TEXT = 1000
_MAX_PARTS = 64
PLAIN = frozenset({int, str})
_FRACTIONAL = re.compile(r"""[^'"]*\d\.\d|a (float\d+|Fraction|Decimal)$""")


def all_plain(answers: list[Any]) -> bool:
    return PLAIN.issuperset(map(type, answers))


def as_answer(value: Any) -> Any:
    """An action made of ints, text and tuples; or a Fault as it is; or else a NotAnAction."""
    if type(value) in (Fault, NotAnAction):
        return value
    try:
        return _action(value, iter(range(_MAX_PARTS)))
    except Exception:
        return NotAnAction(shown(value))


def _action(value: Any, parts: Any) -> Any:
    next(parts)
    if isinstance(value, str):
        if len(value) > MAX_TEXT:
            raise ValueError
        return str.__str__(value)
    if isinstance(value, tuple | list):
        return tuple([_action(part, parts) for part in value])
    # NumPy's integers pass. True does not, though it equals 1: it is a mistake for an action.
    if isinstance(value, bool) or (number := operator.index(value)).bit_length() > 64:
        raise ValueError
    return int(number)


def illegal(answer: Any, view: View) -> str:
    number = getattr(view, "round", None)
    when = f" in round {number}" if type(number) is int else ""
    choices = clip(" ".join(map(str, view.legal_actions[:100])), 200)
    return (
        f"played {shown(answer)}{when}, but the legal actions were: {choices}{_cure(answer, view)}"
    )


def _cure(answer: Any, view: View) -> str:
    """For an answer that looks legal, since its text is much like a legal action's."""
    legal = view.legal_actions[:100]
    if isinstance(answer, str):
        mistaken = any(type(action) is int and str(action) == answer for action in legal)
        return ". That is text, not a number: use int()" if mistaken else ""
    # Only its text has come from the bot's process.
    if isinstance(answer, NotAnAction) and _FRACTIONAL.match(answer.shown):
        return ". An action's numbers must be ints, even if a float equals one: use int()"
    return ""


def shown(value: Any) -> str:
    if isinstance(value, NotAnAction):
        return value.shown
    if isinstance(value, int) and value.bit_length() > 64:
        return "a huge number"
    text = safely(
        lambda: reprlib.repr(value) if _is_built_in(value) else f"a {type(value).__name__}"
    )
    return printable(clip(re.sub(r" at 0x[0-9a-f.]+|_arena_bot_\d+\.", "", text), 60))


def _is_built_in(value: Any) -> bool:
    return value is None or isinstance(value, int | float | str | bytes | tuple | list | dict | set)
