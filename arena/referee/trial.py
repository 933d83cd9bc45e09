"""A bot alone against the referee's random moves, on deals that are the same in every run."""

from collections.abc import Iterator
from dataclasses import replace

from arena.games.interface import Game
from arena.plugins.source import Entry
from arena.referee.game_in_progress import GameInProgress
from arena.referee.referee import STAND_IN, Hire, Referee
from arena.tournament.tables import Batch, Table

SEED = 0


def trial_table(entry: Entry, seats: int) -> Table:
    stand_in = Entry(STAND_IN, entry.source)
    return Table.of([replace(entry, placeholder="candidate"), *[stand_in] * (seats - 1)])


class Trial(Referee):
    def __init__(self, game: Game, entry: Entry, seats: int, hire: Hire) -> None:
        # One player will do for every seat: nothing is at stake in these deals.
        player = hire(entry, 0, 0)
        super().__init__(game, Batch(trial_table(entry, seats), 0, 0), SEED, lambda *_: player)
        self.candidate = [entry.name != STAND_IN for entry in self.entries].index(True)

    def games(self, numbers: range) -> Iterator[GameInProgress]:
        """One at a time, so that the caller can stop when it has seen enough."""
        for number in numbers:
            ended: list[GameInProgress] = []
            self.play([number], ended.append, width=1)
            yield ended[0]

    def label(self, ticket: int) -> str:
        return "trial" if ticket < 0 else f"trial game {ticket // self.deals.seats}"
