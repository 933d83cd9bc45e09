"""The class that every Python bot extends."""

from collections.abc import Mapping
from random import Random
from typing import Any, ClassVar, Literal

from arena.games.interface import Action, Game, Outcome
from arena.plugins import clock
from arena.plugins.limits import Limits


class Bot:
    """One instance plays one seat of one game. A tournament's `params` go to the constructor.

    A bot may also define `policy(view)`, a mapping from actions to the probabilities with which
    `act` plays them; `arena exploit` is then exact.
    """

    game: Game
    """The rules and their options. Set before the constructor runs."""
    rng: Random
    """This seat's own seeded generator. Set before the constructor runs."""
    limits: Limits
    """The tournament's limits. Set before `prepare` runs."""

    games_at_once: ClassVar[int | None] = None
    """How many games one process may play at a time. None leaves Arena to judge from the code."""
    compiled: ClassVar[bool] = False
    """True lets trusted runs compile `act` into the game's kernel."""
    tunable: ClassVar[Mapping[str, tuple[float, float]]] = {}
    """The params that `arena tune` may vary, each with its lowest and highest value."""

    @classmethod
    def prepare(cls, game: Game) -> None:
        """Slow set-up. It runs once in each process, under the load limit."""

    def act(self, view: Any) -> Action:
        """Return one of `view.legal_actions`."""
        raise NotImplementedError(f"{type(self).__name__} has no act(self, view) method")

    def finish(self, outcome: Outcome) -> None:
        """Called when the game has ended."""

    def time_left(self, of: Literal["move", "game"] = "move") -> float:
        """The seconds that this call may still use, or with "game", that this seat has left."""
        move, game = clock.current.left()
        if of not in ("move", "game"):
            raise ValueError(f'time_left takes "game" or nothing, not {of!r}')
        return max(game if of == "game" else min(move, game), 0.0)
