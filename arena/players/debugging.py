"""A bot in the calling process, with no sandbox or clock, so that prints and debuggers work."""

import sys
from bdb import BdbQuit
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from random import Random
from tempfile import TemporaryDirectory

from arena.errors import ArenaError
from arena.games.interface import Action, Game, Outcome, View
from arena.players.answers import as_answer, illegal
from arena.players.instances import seed_globals
from arena.plugins.loading import LoadedBot, own_traceback
from arena.plugins.source import Entry
from arena.text import printable


class BotFailed(Exception):
    """The bot raised or moved illegally, and the details are already on stderr."""


class DebuggedBot:
    def __init__(self, entry: Entry, game: Game, rng: Random) -> None:
        self.source = entry.source
        if self.source.is_program:
            raise ArenaError(f"{self.source.shown}: --debug is for Python bots. Log to stderr.")
        seed_globals(0)
        with self._traced():
            self.bot = LoadedBot(self.source, game, entry.params).make(rng)

    def act(self, view: View) -> Action:
        with self._traced():
            answer = as_answer(self.bot.act(view))
        if answer not in view.legal_actions:
            print(f"{self.source.shown}: {illegal(answer, view)}\n{view}", file=sys.stderr)
            raise BotFailed
        action: Action = view.legal_actions[view.legal_actions.index(answer)]
        return action

    def finish(self, outcome: Outcome) -> None:
        with self._traced():
            self.bot.finish(outcome)

    @contextmanager
    def _traced(self) -> Iterator[None]:
        try:
            # As in a run, a relative path finds none of the bot's files.
            with TemporaryDirectory(prefix="arena-") as scratch, chdir(scratch):
                yield
        except BdbQuit:
            raise KeyboardInterrupt from None
        except (Exception, SystemExit) as error:
            sys.stderr.write(printable(own_traceback(error, self.source), lines=True))
            raise BotFailed from None
