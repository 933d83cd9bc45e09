"""Whether a game keeps the promises of the interface, judged from seeded random play."""

from arena.errors import ArenaError
from arena.games.conformance.playouts import CheckedPlayouts
from arena.games.interface import Game


def check_game(game: Game, seats: int, playouts: int = 20, seed: int = 0) -> list[str]:
    """Each problem found, as `file:line: what is wrong`. None proves only that none showed."""
    return CheckedPlayouts(game, seats, seed, thorough=True).problems_in(playouts)


def require_playable(game: Game, seats: int) -> None:
    """Refuse a Python game file whose mistakes would otherwise surface in the arena's own code."""
    if game._spec is not None and game._spec.source.lower().endswith(".py"):
        problems = CheckedPlayouts(game, seats, 0, thorough=False).problems_in(3)
        if problems:
            raise ArenaError(problems[0])
