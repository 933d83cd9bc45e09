"""A bot in the caller's own process, for its author's unit tests."""

import inspect
import os
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

from arena.errors import ArenaError
from arena.files import CURRENT_FOLDER
from arena.games.catalog import as_game
from arena.games.interface import Game
from arena.plugins.bot import Bot
from arena.plugins.clock import OwnClock
from arena.plugins.finding import BotFinder
from arena.plugins.limits import Limits
from arena.plugins.loading import LoadedBot
from arena.rng import seeded


def load_bot(
    name: str | os.PathLike[str],
    game: Game | str,
    *,
    seed: int = 0,
    params: Mapping[str, Any] | None = None,
) -> Bot:
    """One seeded instance of a bot, by name or path. Its code runs here, with no sandbox."""
    if isinstance(name, type):
        raise ArenaError(
            f"load_bot takes a name or a path. To try a class here, call {name.__name__}(), "
            "and set its game and rng."
        )
    game = as_game(game)
    source = BotFinder(game.name, CURRENT_FOLDER).find_or_read(name).source
    loaded = LoadedBot(source, game, params or {})
    _keep_time(loaded.cls)
    return loaded.make(seeded(seed))


def _keep_time(cls: type[Bot]) -> None:
    """No referee makes the calls, so the methods start `time_left` counting by themselves."""
    clock, depth = OwnClock(Limits()), 0

    def timed(method: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(method)
        def call(*arguments: Any, **keywords: Any) -> Any:
            nonlocal depth
            if not depth:
                clock.start_call(0)
            depth += 1
            try:
                return method(*arguments, **keywords)
            finally:
                depth -= 1
                if not depth:
                    clock.end_call(is_move=False)

        return call

    for name in ("__init__", "act", "finish", "policy"):
        if inspect.isfunction(method := inspect.getattr_static(cls, name, None)):
            setattr(cls, name, timed(method))
