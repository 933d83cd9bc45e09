"""WAR with Auction Rounds (Rosenthal and Sattizahn, 2017)."""

from arena.games.war.packing import WarPacking
from arena.games.war.rules import FULL_HAND, WAR_COST, War, WarState
from arena.games.war.view import WarView

__all__ = ["FULL_HAND", "WAR_COST", "War", "WarPacking", "WarState", "WarView"]
