"""A bot in the caller's own process, for its author's unit tests."""

import os
from collections.abc import Mapping
from typing import Any

from arena.files import CURRENT_FOLDER
from arena.games.catalog import as_game
from arena.games.interface import Game
from arena.plugins.bot import Bot
from arena.plugins.finding import BotFinder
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
    game = as_game(game)
    source = BotFinder(game.name, CURRENT_FOLDER).find_or_read(name).source
    return LoadedBot(source, game, params or {}).make(seeded(seed))
