"""A bot alone against the referee's random moves, on deals that are the same in every run."""

from collections.abc import Iterator
from dataclasses import replace

from arena.games.interface import Game
from arena.players.player import Player
from arena.plugins.source import Entry
from arena.referee.game_in_progress import GameInProgress
from arena.referee.referee import Referee
from arena.tournament.tables import Batch, Table

SEED = 0
STAND_IN = "(referee)"
"""The name of a trial's other seats, which the referee plays at random."""


def trial_table(entry: Entry, seats: int) -> Table:
    stand_in = Entry(STAND_IN, entry.source)
    return Table.of([replace(entry, placeholder="candidate"), *[stand_in] * (seats - 1)])


class Trial(Referee):
    def __init__(self, game: Game, player: Player, seats: int) -> None:
        def player_for(entry: Entry, copy: int, seat: int) -> Player | None:
            # One player will do for every seat: nothing is at stake in these deals.
            return None if entry.name == STAND_IN else player

        table = trial_table(player.entry, seats)
        super().__init__(game, Batch(table, 0, 0), SEED, player_for)
        self.candidate = [entry.name != STAND_IN for entry in self.entries].index(True)

    def games(self, numbers: range) -> Iterator[GameInProgress]:
        """One at a time, so that the caller can stop when it has seen enough."""
        for number in numbers:
            game = self.play_one(self.deal(number, GameInProgress))
            self.end()
            yield game

    def label(self, instance: int) -> str:
        return "trial" if instance < 0 else f"trial game {instance // self.deals.seats}"
