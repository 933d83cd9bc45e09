"""Writing ended games into a batch's records."""

import numpy as np

from arena.games.sides import Sides
from arena.referee.game_in_progress import GameInProgress
from arena.tournament.moves import digest_of, encode_moves
from arena.tournament.records import (
    KEPT_FAULTED_PER_BATCH,
    KEPT_PER_TABLE,
    Records,
    SeatFault,
    place_in,
)
from arena.tournament.tables import Batch


class Scoresheet:
    """A game that is entered again replaces its earlier entry."""

    def __init__(
        self, batch: Batch, sides: Sides, records: Records | None = None, keep_moves: bool = False
    ) -> None:
        games, shape = len(batch), (len(batch), sides.seats)
        self._records = records or Records(
            batch.start,
            bots=np.zeros(shape, np.uint16),
            places=np.zeros(shape, np.uint16),
            scores=np.zeros(shape),
            winners=np.zeros(games, np.int16),
            rounds=np.zeros(games, np.int64),
            reasons=[""] * games,
            digests=np.zeros(games, np.uint64),
            openings=np.zeros(games, np.int64),
            teams=sides.of_seat if sides.has_teams else (),
            has_roles=batch.table.has_roles,
        )
        self._keep_moves = keep_moves
        self._faults: dict[int, list[SeatFault]] = {}
        for fault in self._records.faults:
            self._faults.setdefault(fault.number, []).append(fault)

    def enter(self, game: GameInProgress) -> None:
        records, outcome, number = self._records, game.outcome, game.number
        assert outcome is not None
        row = number - records.start
        records.bots[row] = game.bots
        records.places[row] = outcome.places
        records.scores[row] = outcome.scores
        records.winners[row] = -1 if outcome.winner is None else outcome.winner
        records.rounds[row] = outcome.rounds
        records.openings[row] = game.opening
        records.reasons[row] = str(outcome.reason)
        kept, moves = records.moves.encoded, encode_moves(game.moves)
        records.digests[row] = digest_of(moves)
        self._faults.pop(number, None)
        kept.pop(number, None)
        if game.faults:
            faults = [(seat, game.faults[seat]) for seat in sorted(game.faulted_at)]
            self._faults[number] = [
                SeatFault(number, s, f.kind, f.detail, game.faulted_at[s]) for s, f in faults
            ]
        if self._keep_moves or game.faults or number < KEPT_PER_TABLE:
            kept[number] = moves

    def records(self) -> Records:
        records = self._records
        records.faults = [f for number in sorted(self._faults) for f in self._faults[number]]
        if not self._keep_moves:
            firsts = {
                (records.bot_of(f), f.kind, place_in(f.detail)): f.number
                for f in reversed(records.faults)
            }
            faulted = sorted(n for n in records.moves.encoded if n >= KEPT_PER_TABLE)
            for surplus in set(faulted[KEPT_FAULTED_PER_BATCH:]).difference(firsts.values()):
                del records.moves.encoded[surplus]
        return records
