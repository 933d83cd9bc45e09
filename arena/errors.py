"""The error that users see as a message, with no traceback."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NoReturn


class ArenaError(Exception):
    """Bad input, or a run that cannot go on. Its text says where, what, and what to do."""


class Place:
    """Something that was read from a file, and so can be blamed for an error."""

    where: str
    """As `file:line`."""

    def fail(self, message: str) -> NoReturn:
        raise ArenaError(f"{self.where}: {message}") from None

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Give this place to any error raised inside."""
        try:
            yield
        except ArenaError as error:
            self.fail(str(error))


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence to end an error with: the closest choice, or else what there is."""
    import difflib

    known = {choice.casefold(): choice for choice in sorted(choices)}
    word = word.casefold()[:100]
    holding = [name for name in known if len(word) > 2 and word in name]
    if close := difflib.get_close_matches(word, known, n=1) or holding:
        return f'Did you mean "{known[close[0]]}"?'
    if not known:
        return "There are none."
    names = list(known.values())
    return f"Choose from: {', '.join(names[:15])}{', ...' if len(names) > 15 else ''}."
