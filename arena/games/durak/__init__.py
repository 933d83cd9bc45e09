"""Throw-in Durak for 2 to 6 seats."""

from arena.games.durak.cards import Card
from arena.games.durak.game import Durak
from arena.games.durak.packing import DurakPacking
from arena.games.durak.view import DurakView

__all__ = ["Card", "Durak", "DurakPacking", "DurakView"]
