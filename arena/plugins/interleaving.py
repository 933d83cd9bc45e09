"""Whether one process may play several of a bot's games at once."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from arena.decoding import compilable
from arena.files import files_of
from arena.games.importing import routes_into
from arena.games.library import NAME as LIBRARY
from arena.games.library import copy_of
from arena.plugins.bot import Bot
from arena.plugins.loading import LoadedBot
from arena.plugins.source import BotSource
from arena.text import clip, printable

MOST_AT_ONCE = 256
_BY_PROMISE = "Or, if it keeps no notes anywhere but on self, put games_at_once = 256 in its class."


@dataclass(frozen=True)
class Interleaving:
    games_at_once: int = MOST_AT_ONCE
    why: str = ""
    cure: str = ""
    """How to get more games at once, if it gets only one."""
    draws: bool = False
    """Whether it may use the global generators of `random` or NumPy."""
    mixes_games: bool = False
    """Whether interleaving could change its moves, beyond giving it other random numbers."""
    uses_files: bool = False
    """Whether it uses files or the like, which only the sandbox keeps apart for each bot."""
    is_promised: bool = False
    """Whether its class sets `games_at_once`, although its code shows that it may share notes."""
    keeps_notes: bool = False
    """Whether it changes something that outlasts a game."""

    @property
    def alone(self) -> bool:
        return self.games_at_once == 1

    @classmethod
    def from_reply(cls, reply: Any) -> Self:
        """From a bot's process, which could have written anything."""
        given = reply if isinstance(reply, dict) else {}
        count = given.get("games_at_once")
        return cls(
            min(count, MOST_AT_ONCE) if type(count) is int and count > 0 else 1,
            printable(clip(str(given.get("why", "")), 400)),
            printable(clip(str(given.get("cure", "")), 400)),
            given.get("draws") is not False,
            given.get("mixes_games") is not False,
            given.get("uses_files") is True,
            given.get("is_promised") is True,
            given.get("keeps_notes") is True,
        )


def judge(bot: LoadedBot, source: BotSource) -> Interleaving:
    """For a bot that has just been loaded in this process."""
    from arena.plugins.sharing import find_sharing  # only a few of a run's processes need it

    found = find_sharing(bot, source)
    kinds = {each.kind for each in found}
    draws = bool(kinds & {"random", "seeding", "unknown"})
    alone = Interleaving(1, "", "", draws, bool(kinds - {"random"}), "resources" in kinds)
    promised = bot.cls.games_at_once
    if _reads_time_left(bot, source):
        # Only a game that is alone in its process can be told its time exactly.
        why = "it reads self.time_left(), and gets a clock to itself"
        return replace(alone, why=why, cure="A bot that thinks for long loses no speed by it.")
    if type(promised) is int and promised > 0:
        why = f"its class sets games_at_once = {promised}"
        if promised == 1:
            return replace(alone, why=why, cure="Remove that line, or raise the number.")
        return Interleaving(min(promised, MOST_AT_ONCE), why, "", draws, is_promised=bool(found))
    if found:
        first = found[0]
        # A beginner whose notes do mix would take the promise for a cure.
        promise = _BY_PROMISE if kinds <= {"random", "unknown"} else ""
        cure = f"{first.cure.rstrip('.')}. {promise}".strip()
        why = f"{first.what} ({first.where})"
        return replace(alone, why=why, cure=cure, keeps_notes=first.kind == "notes")
    return Interleaving(why="it keeps its notes only on self")


def _reads_time_left(bot: LoadedBot, source: BotSource) -> bool:
    if getattr(bot.cls, "time_left", None) is not Bot.time_left:
        return False
    code = _code_in(source.path)
    if (library := copy_of(bot.game._library_digest)) and any(
        name in code for name in (*routes_into("", library), LIBRARY)
    ):
        code += _code_in(library)
    return "time_left" in code


def _code_in(path: str) -> str:
    files = [Path(file) for name, file in files_of(path) if name.endswith(".py") or not name]
    return "".join([str(compilable(f.read_bytes())) for f in files if not f.is_symlink()])
