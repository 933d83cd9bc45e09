"""Pointing at the line of a game's own file that is at fault."""

import inspect
import re
from types import CodeType, TracebackType

from arena.errors import ArenaError
from arena.games.interface import Game
from arena.games.library import as_in_the_workspace
from arena.text import clip, printable

MODULE_PREFIX = "_arena_game_"
"""How the module of every Python game file is named, and those of its library."""
BOT_PREFIX = "_arena_bot_"
"""The same for bots."""


class Problem(Exception):
    """A broken promise of the interface. `owner.method` is the code to look at."""

    def __init__(self, owner: object, method: str, message: str) -> None:
        super().__init__(message)
        self.owner = owner
        self.method = method


class GameStopped(BaseException):
    """Raised inside a game's code that hangs or ends the process, past its `except Exception`."""


GAME_ERRORS = (Exception, SystemExit, GameStopped)
"""All that may come out of a game's code."""


def shown(value: object) -> str:
    return clip(repr(value), 80)


def line_in(trace: TracebackType | None, *modules: str) -> str | None:
    """The deepest `file:line` of a traceback in a module whose name starts in one of these ways."""
    where = None
    while trace:
        frame = trace.tb_frame
        if str(frame.f_globals.get("__name__")).startswith(modules) and _is_written(frame.f_code):
            where = f"{frame.f_code.co_filename}:{trace.tb_lineno}"
        trace = trace.tb_next
    return where and as_in_the_workspace(where)


def definition(cls: type, method: str = "") -> str | None:
    """The `file:line` where the author defined a method or, if they did not, its class."""
    function = getattr(cls, method, None)
    if inspect.isfunction(function) and function.__module__ != Game.__module__:
        code = function.__code__
        if _is_written(code):
            return as_in_the_workspace(f"{code.co_filename}:{code.co_firstlineno}")
    file: str | None = getattr(inspect.getmodule(cls), "__file__", None)
    file = file and as_in_the_workspace(file)
    try:
        return f"{file}:{inspect.findsource(cls)[1] + 1}"
    except (OSError, TypeError):
        return file


def _is_written(code: CodeType) -> bool:
    """False for the methods that `dataclass` makes, which are in no file."""
    return not code.co_filename.startswith("<")


def described(error: BaseException) -> str:
    message = error.msg if isinstance(error, SyntaxError) else str(error)
    message = re.sub(rf"{MODULE_PREFIX}[0-9a-f]+[._]", "", as_in_the_workspace(message))
    if isinstance(error, SystemExit):
        message = "it calls exit(), which would end the referee. A game ends by its outcome()"
    elif not isinstance(error, ArenaError | Problem | GameStopped):
        message = f"{type(error).__name__}: {message}".removesuffix(": ")
    return printable(clip(message, 500 if isinstance(error, Problem) else 300))


def game_file_error(error: BaseException) -> ArenaError | None:
    """The error as its author needs it, if a Python game file's code is the cause."""
    where = line_in(error.__traceback__, MODULE_PREFIX)
    if isinstance(error, Problem):
        where = definition(type(error.owner), error.method)
    return None if where is None else ArenaError(f"{where}: {described(error)}")
