"""A bot under `--debug`: in the command's own process, so that prints and debuggers work."""

import sys
from bdb import BdbQuit
from collections.abc import Callable, Iterable
from contextlib import chdir
from tempfile import TemporaryDirectory
from typing import Any, NoReturn, TypeVar

from arena.errors import ArenaError
from arena.games.actions import from_list, has_floats
from arena.games.interface import Game, View
from arena.players.answers import illegal
from arena.players.in_process import InProcessPlayer
from arena.plugins.explaining import own_traceback
from arena.plugins.limits import Limits
from arena.plugins.source import Entry
from arena.text import printable

T = TypeVar("T")


class BotFailed(Exception):
    """The bot raised or moved illegally, and the details are already on stderr."""


class DebuggedPlayer(InProcessPlayer):
    """Its first fault raises `BotFailed`."""

    def __init__(self, entry: Entry, game: Game, limits: Limits) -> None:
        if entry.source.is_program:
            raise ArenaError(f"{entry.source.shown}: --debug is for Python bots. Log to stderr.")
        super().__init__(entry, game, limits)

    def act(self, instances: list[int], views: Iterable[View]) -> list[Any]:
        views = list(views)
        actions = []
        for answer, view in zip(super().act(instances, views), views):
            # Whether an action that is from no list is legal, only the state can say.
            legal = view.legal_actions
            if (action := answer if legal is None else from_list(answer, legal)) is None:
                self.refuse(answer, view)
            actions.append(answer if has_floats(action) else action)
        return actions

    def refuse(self, answer: Any, view: View) -> NoReturn:
        print(f"{self.entry.source.shown}: {illegal(answer, view)}\n{view}", file=sys.stderr)
        raise BotFailed

    def _call(self, method: Callable[..., T], *arguments: Any) -> T:
        # As in a run, a relative path finds none of the bot's files.
        with TemporaryDirectory(prefix="arena-") as scratch, chdir(scratch):
            return method(*arguments)

    def _on_error(self, error: BaseException) -> None:
        if isinstance(error, BdbQuit | KeyboardInterrupt):
            raise KeyboardInterrupt from None
        sys.stderr.write(printable(own_traceback(error, self.entry.source), lines=True))
        raise BotFailed from None
