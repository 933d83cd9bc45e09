"""Matrix games: every seat picks a strategy at once, for one round or many."""

from arena.games.matrix.history import Profile
from arena.games.matrix.packing import MatrixPacking
from arena.games.matrix.rules import MAX_ROUNDS, Matrix, MatrixState
from arena.games.matrix.view import MatrixView

__all__ = ["MAX_ROUNDS", "Matrix", "MatrixPacking", "MatrixState", "MatrixView", "Profile"]
