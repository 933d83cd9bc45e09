"""One game out of a batch's records."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from arena.errors import ArenaError
from arena.games.interface import Outcome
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
        return cls(table, number, names, outcome, faults, moves, int(records.openings[row]))

    @property
    def id(self) -> str:
        return game_id(self.table.label, self.number)

    def stood_in_for(self, actions_made: int) -> set[int]:
        """The seats that the referee plays by then."""
        return {fault.seat for fault in self.faults if fault.move <= actions_made}

    def require_seat(self, seat: int | None) -> None:
        if seat is not None and not 0 <= seat < len(self.names):
            raise ArenaError(f"this game has seats 0 to {len(self.names) - 1}, not {seat}.")
