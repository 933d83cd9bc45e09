"""A person in a seat: told what its seat may know, and asked for its moves."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

from arena.games.action_text import meanings, unlisted_action
from arena.games.actions import random_action
from arena.games.pictures import Part, with_last_move
from arena.referee.game_in_progress import GameInProgress
from arena.replays.displays import Display
from arena.replays.drawing import as_text
from arena.replays.narration import told, worded
from arena.rng import seeded
from arena.text import clip
from arena.tournament.steps import Cursor

_MOST_TOLD = 40
_LEAVING = ("quit", "exit", "q")


class Left(Exception):
    """The person has left the game."""


class Person:
    """`read` raises EOFError when input ends."""

    def __init__(
        self,
        played: GameInProgress,
        names: Sequence[str],
        seat: int,
        read: Callable[[str], str],
        write: Callable[[str], None],
    ) -> None:
        self._names = names
        self._seat = seat
        self._read = read
        self._write = write
        self._display = Display(played.game, len(names))
        self._cursor = Cursor(played.game, len(names), played.moves)

    def catch_up(self) -> None:
        """Tell the moves since the last time, as far as they were public, and the position."""
        display, cursor, seat = self._display, self._cursor, self._seat
        lines: deque[str] = deque(maxlen=_MOST_TOLD + len(self._names))
        before: list[Part] = []
        for step in cursor:
            lines += told(cursor.game, cursor.state, step, self._names, seat).splitlines()
            if step.movers:
                before = display.seen(cursor.state, seat)
        cut = ["..."] if len(lines) == lines.maxlen else []
        position = as_text(with_last_move(display.seen(cursor.state, seat), before))
        self._write("\n".join([*cut, *lines, "", position]))

    def choose(self) -> Any:
        self.catch_up()
        state, seat = self._cursor.state, self._seat
        if (legal := state.legal_actions(seat)) is None:
            wanted = f"a move such as {worded(random_action(state, seat, seeded(0)))}"
            self._write(f"Type {wanted}")
        else:
            wanted = f"one of: {', '.join(map(worded, legal))}"
            self._write(f"Moves: {wanted.removeprefix('one of: ')}")
        while True:
            try:
                text = self._read("Your move: ").strip()
            except EOFError:
                raise Left from None
            if legal is not None and len(meant := meanings(text, legal)) == 1:
                return meant[0]
            if text.casefold() in _LEAVING:
                raise Left
            if legal is None and (action := unlisted_action(text, state, seat)) is not None:
                return action
            mistake = f'"{clip(text, 40)}" is not a legal move. ' if text else ""
            self._write(f"{mistake}Type {wanted} (or quit).")
