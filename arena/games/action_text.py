"""Actions as people type them: whatever the case, the brackets, the quotes and the commas."""

import ast
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from arena.games.actions import accepted
from arena.games.interface import State
from arena.values import to_number

Words = tuple[str, ...]


def words_of(text: str) -> Words:
    return tuple(re.findall(r"""[^\s,;()\[\]'"\ufeff]+""", unicodedata.normalize("NFKC", text)))


def meanings(text: str, legal: Sequence[Any]) -> list[Any]:
    """The actions that `text` could stand for: exactly, or else but for case and punctuation."""
    exact = [action for action in legal if str(action) == text]
    words = _folded(words_of(text))
    return exact or [a for a in legal if words and _folded(words_of(str(a))) == words]


def leading_action(words: Words, legal: Sequence[Any]) -> tuple[Any, Words] | None:
    """The longest action that the words start with, and the words that are left."""
    found = []
    for index, action in enumerate(legal):
        own = words_of(str(action))
        if own and _folded(own) == _folded(words[: len(own)]):
            found.append((len(own), own == words[: len(own)], -index))
    if not found:
        return None
    length, _, index = max(found)
    return legal[-index], words[length:]


def unlisted_action(text: str, state: State, seat: int) -> Any:
    """For a mover with no list: a Python literal, words with spaces between, or else the text."""
    readings: list[Any] = []
    with suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        readings.append(ast.literal_eval(text))
    readings += [*_readings(words_of(text)), text]
    return next((action for action in readings if accepted(state, seat, action) is not None), None)


def leading_unlisted_action(words: Words, state: State, seat: int) -> tuple[Any, Words] | None:
    """The shortest legal action that the words start with, and the words that are left."""
    for count in range(1, len(words) + 1):
        for action in _readings(words[:count]):
            if accepted(state, seat, action) is not None:
                return action, words[count:]
    return None


def _readings(words: Words) -> list[Any]:
    parts = tuple([word if (number := to_number(word)) is None else number for word in words])
    return [parts[0], words[0], parts] if len(parts) == 1 else [parts]


def _folded(words: Words) -> Words:
    return tuple([word.casefold() for word in words])
