"""Why a bot's process ended, as far as its status and its last words tell."""

import re
import signal

from arena.players.player import PlayerLost
from arena.players.sandbox.scratch import SCRATCH_MB
from arena.plugins import cures
from arena.plugins.limits import Limits
from arena.plugins.source import BotSource
from arena.text import clip, printable

_LAST_WORDS = 3000
_NO_MEMORY = re.compile(
    r"MemoryError|[Oo]ut of memory|bad_alloc|Cannot allocate memory|not enough memory"
    r"|memory allocation of \d+ bytes failed"
    # The JVM's many ways to say it.
    r"|insufficient memory|Could not (reserve enough space|allocate)|Too small maximum heap"
    r"|os::commit_memory.*failed|Failed to (start|create) .*thread|pthread_create failed"
)
_REFUSED = re.compile(
    r"(?i:permission denied|operation not permitted|cannot fork)|EACCES|EPERM|AccessDenied"
    r"|UnknownHost|EAI_AGAIN|name resolution"
)


def explain_exit(source: BotSource, limits: Limits, status: int, words: str) -> PlayerLost:
    """`status` is negative for a signal. `words` is the end of what the process printed."""
    where = source.shown
    stack = words.rpartition("(most recent call first)")[2] if "call first)" in words else ""
    if line := re.search(rf'File "{re.escape(source.path)}([^"\n]*)", line (\d+)', stack):
        where = printable(clip(f"{where}{line[1]}:{line[2]}", 200))
    if starved := lack_of_memory(where, limits, words):
        return starved
    if source.is_program and "File too large" in words[-_LAST_WORDS:]:
        return PlayerLost("memory", f"{where}: kept over {SCRATCH_MB} MB in its scratch folder")
    cure = _cure(words[-_LAST_WORDS:]) if source.is_program else ""
    if status >= 0:
        return PlayerLost("crash", f"{where}: its process exited with status {status}{cure}")
    name = next((each.name for each in signal.Signals if each == -status), -status)
    return PlayerLost("crash", f"{where}: its process was killed by signal {name}{cure}")


def lack_of_memory(where: str, limits: Limits, words: str) -> PlayerLost | None:
    """Also for a program that wrote something other than JSON: a dying JVM reports on stdout."""
    if _NO_MEMORY.search(words[-_LAST_WORDS:]):
        return PlayerLost("memory", f"{where}: used over {limits.memory_mb} MB (memory_mb)")
    return None


def _cure(words: str) -> str:
    """None of the words themselves, which may differ between equal runs. They are in its log."""
    refusals = [line for line in words.splitlines() if _REFUSED.search(line)]
    if not refusals:
        return ""
    # Node follows its message with the error's fields, of which only the code is a refusal.
    text = "\n".join(refusals[-2:])
    if re.search(r"(?i)socket|connect|UnknownHost|getaddrinfo|name resolution", text):
        return f". {cures.NETWORK}"
    if re.search(r"(?i)fork|spawn|Cannot run program", text):
        return f". {cures.PROCESSES}"
    if re.search(r"(?i)permission denied|EACCES|AccessDenied", text):
        return f". {cures.PROGRAM_FILES}"
    return f". {cures.ANY_REFUSAL}"
