"""From an error in the middle of a game to the line of the game's file that is the cause."""

from collections.abc import Sequence
from typing import Any

from arena.errors import ArenaError
from arena.games.blame import BOT_PREFIX, described, game_file_error, line_in
from arena.games.conformance import rules, views
from arena.games.conformance.context import CheckContext
from arena.games.interface import Game, State
from arena.rng import seeded
from arena.text import clip, counted, printable

_LONGEST_ROUTE = 20_000


class GameMistake(ArenaError):
    """The game is at fault, and no bot."""


def as_mistake(
    error: BaseException, game: Game, seats: int, state: State | None, moves: Sequence[Any]
) -> BaseException:
    """The error to raise in its place, which is the same one if the game is not the cause."""
    if isinstance(error, GameMistake) or line_in(error.__traceback__, BOT_PREFIX):
        return error
    cause = game_file_error(error)
    if cause is None and type(error).__module__ == "pyspiel":
        cause = ArenaError(f"{game.name}: {described(error)}")
    if cause is None and state is not None and game._is_a_python_file:
        try:
            require_sound(game, seats, state)
        except Exception as found:
            cause = game_file_error(found)
    if cause is None:
        return error
    route = ", ".join(map(repr, moves))
    if len(route) > _LONGEST_ROUTE:
        route = "... " + route[-_LONGEST_ROUTE:].partition(", ")[2]
    when = f"after {counted(len(moves), 'move')}: {route}" if moves else "before any move"
    return GameMistake(
        f"{clip(str(cause), 1000).rstrip('.')}.\n"
        f"The mistake is the game's, with {counted(seats, 'seat')}, {printable(when)}"
    )


def require_sound(game: Game, seats: int, state: State) -> None:
    """Raises if a bot could not be expected to move here."""
    seen = CheckContext(game, seats, seeded(0))
    rules.check_turn(seen, state)
    views.check_view_offers_actions(seen, state)
    views.check_views_travel(seen, state)
    if state.movers():
        seen.random_move(state)
