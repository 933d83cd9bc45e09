"""A bot's exception in words that its author can act on."""

import os
from collections.abc import Callable

from arena.classes.restoring import line_at
from arena.errors import ArenaError
from arena.games.blame import MODULE_PREFIX
from arena.games.library import as_in_the_workspace, is_in_a_library
from arena.plugins.cures import cure_for
from arena.plugins.source import PYTHON_ENTRY, BotSource
from arena.text import clip, printable


def explain(error: BaseException, source: BotSource) -> str:
    """One line: the bot's own file and line, then the error. Equal runs give equal text."""
    import re

    where = f"{source.shown}/{PYTHON_ENTRY}" if source.is_folder else source.shown
    places: list[tuple[str, int | None]] = []
    games_files = set()
    trace = error.__traceback__
    while trace:
        places.append((trace.tb_frame.f_code.co_filename, trace.tb_lineno))
        if str(trace.tb_frame.f_globals.get("__name__")).startswith(MODULE_PREFIX):
            games_files.add(places[-1][0])
        trace = trace.tb_next
    if isinstance(error, SyntaxError):
        places.append((str(error.filename), error.lineno))
    inside = quoted = ""
    for file, line in places:
        if file == source.path or file.startswith(source.path + os.sep):
            where = f"{source.shown}{file.removeprefix(source.path)}:{line}"
            inside, quoted = "", line_at(file, line)
        elif is_in_a_library(file):
            inside = f", in {as_in_the_workspace(file)}:{line}"
        elif file in games_files and not file.startswith("<"):
            inside = f", in the game's {os.path.basename(file)}:{line}"
    message = safely(lambda: error.msg if isinstance(error, SyntaxError) else str(error))[:2000]
    message = as_in_the_workspace(message.replace(source.path, source.shown))
    message = re.sub(
        r"_arena_bot_\d+[._]?|_arena_game_[0-9a-f]+[._]?| at 0x[0-9a-fA-F]+", "", message
    )
    message = re.sub(r"""(?<=['"])/[^'"\n]+/""", ".../", message)
    message = re.sub(r"""(?<![^\s'"(])/(?:[^\s'"/]+/)+""", ".../", message)
    # What tempfile names at random: the bot's own files, and the folders made for it.
    message = re.sub(r"(?<=\.\.\./)(tmp|scratch-|\.?arena-)[a-z0-9_]{8}", r"\1...", message)
    if not isinstance(error, ArenaError):
        message = f"{type(error).__name__}: {message}".removesuffix(": ")
    cure = ". ".join(filter(None, (cure_for(error, source), quoted)))
    return printable(f"{where}{inside}: {clip(message, 300)}{cure and '. '}{cure}")


def own_traceback(error: BaseException, source: BotSource) -> str:
    """The traceback from the bot's first frame on, with its files named as their author knows."""
    import traceback

    trace = error.__traceback__
    while trace and not _is_the_bots(trace.tb_frame.f_code.co_filename, source):
        trace = trace.tb_next
    if isinstance(error, ArenaError) and trace is None:
        return f"{error}\n"
    text = safely(lambda: "".join(traceback.format_exception(type(error), error, trace, limit=-30)))
    return as_in_the_workspace(text.replace(source.path, source.shown))


def _is_the_bots(file: str, source: BotSource) -> bool:
    return file.startswith(source.path) or is_in_a_library(file)


def safely(describe: Callable[[], object]) -> str:
    """Text from a bot's object, whose `__str__` or `__repr__` may itself raise."""
    try:
        return str(describe())
    except BaseException:
        return "(unprintable)"
