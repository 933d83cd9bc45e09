"""OpenSpiel's games, named as `openspiel:connect_four`."""

from arena.games.openspiel.finding import find_game
from arena.games.openspiel.packing import SpielPacking

__all__ = ["SpielPacking", "find_game"]
