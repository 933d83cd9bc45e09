"""The compiled mode: whole batches of WAR in machine code.

Only `native` imports Numba, and only for code that is not yet in the cache.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from arena.games.war import War

if TYPE_CHECKING:
    from arena.games.interface import Game
    from arena.plugins.loading import LoadedBot


class NotCompilable(Exception):
    """A bot asks to be compiled but cannot be. The text gives its file, the line and the cause."""


def qualifies(game: Game, bots: Sequence[LoadedBot]) -> bool:
    # A subclass of War may have other rules than the kernel's.
    asked = type(game) is War and all(bot.cls.compiled is True for bot in bots)
    return asked and os.environ.get("NUMBA_DISABLE_JIT", "0").strip() in ("", "0")
