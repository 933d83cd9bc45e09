"""Why a bot's process ended, as far as its status and its last words tell."""

import re
import signal

from arena.players.player import PlayerLost
from arena.plugins.limits import Limits
from arena.plugins.source import BotSource
from arena.text import clip, printable


def explain_exit(source: BotSource, limits: Limits, status: int, words: str) -> PlayerLost:
    """`status` is negative for a signal. `words` is the end of what the process printed."""
    where = source.shown
    stack = words.rpartition("(most recent call first)")[2] if "call first)" in words else ""
    if line := re.search(rf'File "{re.escape(source.path)}([^"\n]*)", line (\d+)', stack):
        where = printable(clip(f"{where}{line[1]}:{line[2]}", 200))
    if re.search(r"MemoryError|out of memory|bad_alloc|Cannot allocate memory", words[-3000:]):
        return PlayerLost("memory", f"{where}: used over {limits.memory_mb} MB (memory_mb)")
    if status >= 0:
        return PlayerLost("crash", f"{where}: its process exited with status {status}")
    name = next((each.name for each in signal.Signals if each == -status), -status)
    return PlayerLost("crash", f"{where}: its process was killed by signal {name}")
