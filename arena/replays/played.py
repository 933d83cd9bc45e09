"""One game out of a batch's records."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from arena.errors import ArenaError
from arena.games.interface import Game, Outcome
from arena.games.sides import Sides, one_seat_each
from arena.replays.verdicts import verdict
from arena.tournament.tables import game_id

if TYPE_CHECKING:
    from arena.store.stored_run import StoredTable
    from arena.tournament.records import Records, SeatFault


@dataclass(frozen=True)
class Played:
    table: StoredTable
    number: int
    names: Sequence[str]
    """By seat."""
    outcome: Outcome
    faults: Sequence[SeatFault]
    moves: Sequence[Any]
    opening: int = 0
    """How many of the moves were its opening's, which no bot chose."""
    teams: tuple[int, ...] = ()
    own_seat: int | None = None
    """That of the bot whose author is to see it."""

    @classmethod
    def of(cls, table: StoredTable, records: Records, number: int, moves: Sequence[Any]) -> Played:
        row = number - records.start
        winner = int(records.winners[row])
        outcome = Outcome(
            tuple(records.scores[row].tolist()),
            tuple(records.places[row].tolist()),
            None if winner < 0 else winner,
            int(records.rounds[row]),
            records.reasons[row],
        )
        names = [table.names[bot] for bot in records.bots[row]]
        faults = [fault for fault in records.faults if fault.number == number]
        opening = int(records.openings[row])
        return cls(table, number, names, outcome, faults, moves, opening, records.teams)

    @property
    def id(self) -> str:
        return game_id(self.table.label, self.number)

    @property
    def sides(self) -> Sides:
        return Sides(self.teams) if self.teams else one_seat_each(len(self.names))

    def verdict(self, game: Game, on_the_table: Outcome | None = None) -> str:
        kinds = {fault.seat: fault.kind for fault in self.faults}
        return verdict(game, self.sides, self.names, self.outcome, kinds, on_the_table)

    def told_to(self, bot: str | None) -> Played:
        """Without the details of other bots' faults, which may quote their code."""
        faults = [f if self.names[f.seat] == bot else f._replace(detail="") for f in self.faults]
        seat = self.names.index(bot) if bot in self.names else None
        return replace(self, faults=faults, own_seat=seat)

    def stood_in_for(self, actions_made: int) -> set[int]:
        """The seats that the referee plays by then."""
        lost = [fault.seat for fault in self.faults if fault.move <= actions_made]
        return {member for seat in lost for member in self.sides.team_of(seat)}

    def require_seat(self, seat: int | None) -> None:
        if seat is not None and not 0 <= seat < len(self.names):
            raise ArenaError(f"this game has seats 0 to {len(self.names) - 1}, not {seat}.")
