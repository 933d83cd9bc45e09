"""Stepping back and forth through a game's pages at a terminal."""

from collections.abc import Callable, Iterator
from itertools import islice

from arena.values import to_whole

_PROMPT = "[Enter] next, b back, a number, e end, q quit: "


def step_through(
    pages: Iterator[str], read: Callable[[str], str], write: Callable[[str], None]
) -> None:
    """Ends on `q`, at the end of input, or on stepping past the last page."""
    made, at = [next(pages)], 0
    while True:
        write(f"\n{made[at]}")
        try:
            typed = read(_PROMPT).strip().casefold()
        except EOFError:
            return
        if typed in ("q", "quit"):
            return
        if typed in ("e", "end"):
            made += pages
        goals = {"": at + 1, "n": at + 1, "b": at - 1, "back": at - 1}
        goals |= dict.fromkeys(("e", "end"), len(made) - 1)
        number = to_whole(typed)
        goal = goals.get(typed, at) if number is None else min(number, 10**9) - 1
        made += islice(pages, max(goal + 1 - len(made), 0))
        if goal == len(made) and number is None:
            return
        at = max(min(goal, len(made) - 1), 0)
