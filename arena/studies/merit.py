"""How well a bot did in each game, as one number for each objective."""

import numpy as np

from arena.analysis.shares import rivals_beaten
from arena.games.interface import Game
from arena.ratings.evidence import Floats
from arena.tournament.records import Records

MEASURES = {"rating": "share of rivals beaten", "score": "mean score", "wins": "win rate"}


def bounds(game: Game, objective: str) -> tuple[float, float]:
    return (float(game.min_score), float(game.max_score)) if objective == "score" else (0.0, 1.0)


def merits(records: Records, bot: int, objective: str) -> Floats:
    """Copies of the bot count as their mean."""
    own, games = records.bots == bot, len(records)
    values: Floats
    if objective == "score":
        values = records.scores[own].reshape(games, -1).mean(axis=1)
    elif objective == "wins":
        values = ((records.winners >= 0) & own[np.arange(games), records.winners]).astype(float)
    else:
        values = rivals_beaten(records, bot)
    return values
