"""Following a game's moves through its rules."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from arena.errors import ArenaError
from arena.games.actions import accepted
from arena.games.interface import Game
from arena.tournament.moves import as_stored


class Step(NamedTuple):
    """An action for each mover; or, with no movers, one action of chance."""

    movers: tuple[int, ...]
    actions: Sequence[Any]


class Cursor:
    """Iterating yields each step while `state` is still the position that it was chosen in.

    `moves` may grow, and iterating again then goes on from where the last pass ended.
    """

    def __init__(self, game: Game, seats: int, moves: Sequence[Any]) -> None:
        self.game = game
        self.state = game.start(seats)
        self._moves = moves
        self.made = 0

    def __iter__(self) -> Iterator[Step]:
        state = self.state
        while self.made < len(self._moves):
            movers = state.movers()
            actions = list(self._moves[self.made : self.made + (len(movers) or 1)])
            yield Step(movers, actions)
            if movers:
                own = [accepted(state, seat, action) for seat, action in zip(movers, actions)]
                if legal := len(own) == len(movers) and None not in own:
                    state.apply(*own)
            else:
                # The game's own object, where the store kept only its plain value.
                possible = [action for action, _ in state.chances()]
                drawn = [action for action in possible if action == actions[0]] or [
                    action for action in possible if as_stored(action) == actions[0]
                ]
                if legal := bool(drawn):
                    state.apply(drawn[0])
            if not legal:
                raise ArenaError(
                    f"move {self.made + 1} of this game does not fit the rules of "
                    f"{self.game.name} as they are now. Run the tournament again with --fresh."
                )
            self.made += len(actions)
