"""Pointing at the line of a game's own file that is at fault."""

import re
from types import TracebackType

from arena.errors import ArenaError
from arena.text import clip, printable

MODULE_PREFIX = "_arena_game_"
"""How the module of every Python game file is named."""


def line_in(trace: TracebackType | None, *modules: str) -> str | None:
    """The deepest `file:line` of a traceback in a module whose name starts in one of these ways."""
    where = None
    while trace:
        frame = trace.tb_frame
        if str(frame.f_globals.get("__name__")).startswith(modules):
            where = f"{frame.f_code.co_filename}:{trace.tb_lineno}"
        trace = trace.tb_next
    return where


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
