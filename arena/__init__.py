"""Bot tournaments: strategy files in, a TrueSkill leaderboard out.

`__all__` is the whole public API. Names load on first use, because every bot's process imports
this module and must not pay for pandas or SciPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from arena.version import __version__

if TYPE_CHECKING:
    from arena.errors import ArenaError
    from arena.games.catalog import load_game
    from arena.games.interface import Action, Game, Outcome, State, View
    from arena.games.war import WarView
    from arena.plugins.bot import Bot
    from arena.plugins.testing import load_bot

_HOMES = {
    "Action": "games.interface",
    "ArenaError": "errors",
    "Bot": "plugins.bot",
    "Game": "games.interface",
    "Outcome": "games.interface",
    "State": "games.interface",
    "View": "games.interface",
    "WarView": "games.war",
    "load_bot": "plugins.testing",
    "load_game": "games.catalog",
}

__all__ = [
    "Action",
    "ArenaError",
    "Bot",
    "Game",
    "Outcome",
    "State",
    "View",
    "WarView",
    "__version__",
    "load_bot",
    "load_game",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'arena' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"arena.{_HOMES[name]}"), name)
        return value
