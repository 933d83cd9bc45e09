"""Pointing at the line of a game's own file that is at fault."""

import inspect
import re
from types import CodeType, TracebackType

from arena.errors import ArenaError
from arena.games.interface import Game
from arena.text import clip, printable

MODULE_PREFIX = "_arena_game_"
"""How the module of every Python game file is named."""


def line_in(trace: TracebackType | None, *modules: str) -> str | None:
    """The deepest `file:line` of a traceback in a module whose name starts in one of these ways."""
    where = None
    while trace:
        frame = trace.tb_frame
        if str(frame.f_globals.get("__name__")).startswith(modules) and _is_written(frame.f_code):
            where = f"{frame.f_code.co_filename}:{trace.tb_lineno}"
        trace = trace.tb_next
    return where


def definition(cls: type, method: str = "") -> str | None:
    """The `file:line` where the author defined a method or, if they did not, its class."""
    function = getattr(cls, method, None)
    if inspect.isfunction(function) and function.__module__ != Game.__module__:
        code = function.__code__
        if _is_written(code):
            return f"{code.co_filename}:{code.co_firstlineno}"
    file: str | None = getattr(inspect.getmodule(cls), "__file__", None)
    try:
        return f"{file}:{inspect.findsource(cls)[1] + 1}"
    except (OSError, TypeError):
        return file


def _is_written(code: CodeType) -> bool:
    """False for the methods that `dataclass` makes, which are in no file."""
    return not code.co_filename.startswith("<")


def described(error: BaseException) -> str:
    message = error.msg if isinstance(error, SyntaxError) else str(error)
    message = re.sub(rf"{MODULE_PREFIX}\w+\.", "", message)
    if not isinstance(error, ArenaError):
        message = f"{type(error).__name__}: {message}".removesuffix(": ")
    return printable(clip(message, 300))


def game_file_error(error: BaseException) -> ArenaError | None:
    """The error as its author needs it, if a Python game file's code raised it."""
    where = line_in(error.__traceback__, MODULE_PREFIX)
    return None if where is None else ArenaError(f"{where}: {described(error)}")
