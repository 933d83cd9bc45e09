"""Which actions a mover may take, whether its game lists them or not."""

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from arena.errors import ArenaError
from arena.games.blame import MODULE_PREFIX, Problem, line_in, shown
from arena.games.interface import Game, State

MOST_PARTS, DEEPEST, MOST_BITS = 10_000, 32, 64
"""The limits on an action that is not from a list. A character of text counts as a part."""
LIMITS = (
    f"up to {MOST_PARTS:,} numbers and characters, in tuples up to {DEEPEST} deep, with ints of up "
    f"to {MOST_BITS} bits"
)
_OF_A_WRONG_SHAPE = (TypeError, ValueError, LookupError, AttributeError, OverflowError)
"""What `is_legal` raises if it takes, say, text for a number."""
_IN_AN_ANSWER = (int, float, str, tuple, type(None))
"""With None, which a lookup or a match gives for an answer that it does not find."""


@dataclass(frozen=True)
class WithFloats:
    """An answer that holds a float. It equals no action, so that 3.0 does not pass for 3."""

    value: Any


def unwrapped(answer: Any) -> Any:
    return answer.value if type(answer) is WithFloats else answer


def is_plain(action: object) -> bool:
    if isinstance(action, tuple):
        return all(map(is_plain, action))
    if isinstance(action, float):
        return math.isfinite(action)
    return isinstance(action, int | str) and not isinstance(action, bool)


def has_floats(action: object) -> bool:
    return any(map(has_floats, action)) if isinstance(action, tuple) else isinstance(action, float)


def is_within_limits(action: object) -> bool:
    level, parts = [action], 0
    for _ in range(DEEPEST + 1):
        parts += sum(len(part) or 1 if isinstance(part, str) else 1 for part in level)
        if parts > MOST_PARTS + 1 or any(
            isinstance(part, int) and part.bit_length() > MOST_BITS for part in level
        ):
            return False
        if not (level := [inner for part in level if isinstance(part, tuple) for inner in part]):
            return True
    return False


def from_list(answer: Any, legal: Sequence[Any]) -> Any:
    """The game's own object, so that the text "7H" becomes the card again; or else None."""
    action = unwrapped(answer)
    if action not in legal:
        return None
    found = legal[legal.index(action)]
    return found if action is answer or has_floats(found) else None


def accepted(state: State, seat: int, answer: Any) -> Any:
    """The action that an answer stands for, or None if it is not a legal one."""
    if (legal := state.legal_actions(seat)) is not None:
        return from_list(answer, legal)
    action = unwrapped(answer)
    if not (is_within_limits(action) and is_plain(action)):
        return None
    is_legal = _method(state, "is_legal")
    try:
        return action if is_legal(seat, action) else None
    except _OF_A_WRONG_SHAPE as error:
        # No answer can make the game's own object lack an attribute.
        if isinstance(error, AttributeError) and not isinstance(error.obj, _IN_AN_ANSWER):
            raise
        return None


def why_refused(state: State, seat: int, answer: Any) -> str:
    """Where `is_legal` raised, if it did. The error's own text could give a secret away."""
    action = unwrapped(answer)
    if state.legal_actions(seat) is None and is_within_limits(action) and is_plain(action):
        try:
            _method(state, "is_legal")(seat, action)
        except _OF_A_WRONG_SHAPE as error:
            where = os.path.basename(line_in(error.__traceback__, MODULE_PREFIX) or "")
            return f": it raised {type(error).__name__}{where and ' at '}{where}"
    return ""


def random_action(state: State, seat: int, rng: Random) -> Any:
    if (legal := state.legal_actions(seat)) is not None:
        return rng.choice(legal)
    action = _method(state, "random_action")(seat, rng)
    if not (is_within_limits(action) and is_plain(action)):
        kinds = f"an int, a finite float, a str or a tuple of those: {LIMITS}"
        message = f"random_action() gave {shown(action)}, but an action is {kinds}."
        raise Problem(state, "random_action", message)
    if not _method(state, "is_legal")(seat, action):
        message = f"random_action() gave {shown(action)}, which is_legal() refuses."
        raise Problem(state, "is_legal", message)
    return action


def needs_a_list(game: Game, what: str) -> ArenaError:
    return ArenaError(
        f"{game.name} does not list its actions (legal_actions gives None), and {what} needs them "
        "all. Try a version of the game with a short list."
    )


def _method(state: State, name: str) -> Any:
    if not callable(method := getattr(state, name, None)):
        raise Problem(
            state,
            "legal_actions",
            "legal_actions() gives None. Return a list; or, if the actions are too many to list, "
            "define is_legal(self, seat, action) and random_action(self, seat, rng).",
        )
    return method
