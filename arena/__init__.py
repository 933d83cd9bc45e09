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
    from arena.games.durak import Card, DurakView
    from arena.games.interface import Action, Game, Outcome, State, View
    from arena.games.matrix import MatrixView
    from arena.games.war import WarView
    from arena.plugins.bot import Bot
    from arena.plugins.testing import load_bot
    from arena.rl.environment import rl_env
    from arena.running.api import results, run
    from arena.solvers.solving import solve
    from arena.studies.api import compare, evolve, tune
    from arena.studies.exploiting import exploit

_HOMES = {
    "Action": "games.interface",
    "ArenaError": "errors",
    "Bot": "plugins.bot",
    "Card": "games.durak",
    "DurakView": "games.durak",
    "Game": "games.interface",
    "MatrixView": "games.matrix",
    "Outcome": "games.interface",
    "State": "games.interface",
    "View": "games.interface",
    "WarView": "games.war",
    "compare": "studies.api",
    "evolve": "studies.api",
    "exploit": "studies.exploiting",
    "load_bot": "plugins.testing",
    "load_game": "games.catalog",
    "results": "running.api",
    "rl_env": "rl.environment",
    "run": "running.api",
    "solve": "solvers.solving",
    "tune": "studies.api",
}

__all__ = [
    "Action",
    "ArenaError",
    "Bot",
    "Card",
    "DurakView",
    "Game",
    "MatrixView",
    "Outcome",
    "State",
    "View",
    "WarView",
    "__version__",
    "compare",
    "evolve",
    "exploit",
    "load_bot",
    "load_game",
    "results",
    "rl_env",
    "run",
    "solve",
    "tune",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'arena' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"arena.{_HOMES[name]}"), name)
        return value
