"""Whether a game keeps the promises of the interface, judged from seeded random play."""

from arena.errors import ArenaError
from arena.games.conformance.context import CheckContext
from arena.games.conformance.playouts import TELLING, CheckedPlayouts
from arena.games.interface import Game
from arena.rng import seeded


def check_game(game: Game, seats: int, playouts: int = 20, seed: int = 0) -> list[str]:
    """Each problem found, as `file:line: what is wrong`. None proves only that none showed."""
    return CheckedPlayouts(game, seats, seed, thorough=True).problems_in(playouts)


def require_playable(game: Game, seats: int) -> None:
    """Refuse a Python game file whose mistakes would otherwise surface in the arena's own code."""
    if game._is_a_python_file:
        problems = CheckedPlayouts(game, seats, 0, thorough=False).problems_in(3)
        if problems:
            raise ArenaError(problems[0])


def warning_about(game: Game, seats: int) -> str | None:
    """For a game that can be played, but that `arena check` would plainly not pass."""
    if not game._is_a_python_file:
        return None
    problems = CheckedPlayouts(game, seats, 0, thorough=False, also=TELLING).problems_in(3)
    if not problems:
        return None
    first = problems[0].partition(" Seen after ")[0]
    return f"{first} Run arena check on the game's file, which may find more."


def has_unlisted_actions(game: Game, seats: int) -> bool:
    """As far as the start of one random game shows."""
    seen, state = CheckContext(game, seats, seeded(0)), game.start(seats)
    for _ in range(200 if game._is_a_python_file else 0):
        if any(state.legal_actions(seat) is None for seat in state.movers()):
            return True
        if state.outcome() is None:
            state.apply(*seen.random_move(state))
    return False
