"""A bot alone against the referee's random moves, on deals that are the same in every run."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from arena.games.interface import Game
from arena.games.sides import sides_of
from arena.players.player import Player
from arena.plugins.interleaving import Interleaving
from arena.plugins.source import Entry
from arena.referee.game_in_progress import GameInProgress
from arena.referee.referee import Findings, Referee
from arena.tournament.openings import Openings
from arena.tournament.tables import Batch, Table

SEED = 0
STAND_IN = "(referee)"
"""The name of a trial's other seats, which the referee plays at random."""


def trial_table(entry: Entry, sides: int) -> Table:
    stand_in = Entry(STAND_IN, entry.source)
    return Table.of([replace(entry, placeholder="candidate"), *[stand_in] * (sides - 1)])


class Trial(Referee):
    def __init__(
        self,
        game: Game,
        player_of: Callable[[int], Player],
        seats: int,
        way: Interleaving,
        openings: Openings | None = None,
    ) -> None:
        """`player_of` gives the bot's player for each member of its team, counted from 0."""

        def player_for(entry: Entry, copy: int, seat: int, alone: bool) -> Player | None:
            # One player will do for every rotation: nothing is at stake in these deals.
            return None if entry.name == STAND_IN else player_of(copy)

        entry, sides = player_of(0).entry, sides_of(game, seats)
        batch, findings = Batch(trial_table(entry, sides.count), 0, 0), Findings({entry.name: way})
        super().__init__(game, sides, batch, SEED, player_for, findings, openings=openings)
        self._seating.begin_again(singly=True)
        self.candidate = [entry.name != STAND_IN for entry in self.entries].index(True)

    def games(self, numbers: range) -> Iterator[GameInProgress]:
        """One at a time, so that the caller can stop when it has seen enough."""
        for number in numbers:
            game = self.play_one(number)
            self.end()
            yield game


def trial_label(seats: int) -> Callable[[int], str]:
    """For a log: from an instance's number to its game."""
    return lambda instance: "trial" if instance < 0 else f"trial game {instance // seats}"
