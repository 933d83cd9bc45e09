"""A row for each move of each seat: what `moves` holds.

There may be tens of millions, so each column is gathered as an array of small numbers.
"""

from __future__ import annotations

from array import array
from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.errors import ArenaError
from arena.games.interface import Game
from arena.games.matrix import Matrix
from arena.games.matrix.turns import rounds_of
from arena.store.stored_run import StoredRun
from arena.tournament.records import Records
from arena.tournament.steps import Cursor
from arena.tournament.tables import game_id

_NO_BOT = -1


class GameMoves(NamedTuple):
    """One game's rows, column by column."""

    turns: Any
    seats: Any
    positions: Any
    """How many of the game's moves, with those of chance, came before the row's turn."""
    played: Sequence[Any]
    chosen: Sequence[Any]


def moves_by_the_rules(game: Game, seats: int, moves: list[Any]) -> GameMoves:
    turns: list[int] = []
    movers: list[int] = []
    positions: list[int] = []
    actions: list[Any] = []
    cursor, turn = Cursor(game, seats, moves), 0
    for step in cursor:
        if count := len(step.movers):
            turn += 1
            turns += [turn] * count
            movers += step.movers
            positions += [cursor.made] * count
            actions += step.actions
    return GameMoves(turns, movers, positions, actions, actions)


def moves_of_a_matrix(game: Matrix, seats: int, moves: list[Any]) -> GameMoves:
    starts, played, chosen = rounds_of(game, moves)
    rounds, movers = np.divmod(np.arange(len(played)), seats)
    return GameMoves(rounds + 1, movers, np.array(starts, int)[rounds], played, chosen)


class _Numbers(dict[Any, int]):
    """Each value's number, in the order that they first came."""

    def __missing__(self, value: Any) -> int:
        self[value] = len(self)
        return self[value]


class MoveRows:
    def __init__(self) -> None:
        self._ids, self._bots, self._actions = _Numbers(), _Numbers(), _Numbers()
        names = "game_id", "turn", "seat", "bot", "action", "chosen"
        self._columns = {name: array("i") for name in names}

    def add(self, run: StoredRun) -> int:
        """Returns how many rows that made."""
        before = len(self._columns["turn"])
        game = run.rules()
        read: Any = moves_of_a_matrix if type(game) is Matrix else moves_by_the_rules
        for table, records in run.batches(with_moves=True):
            if len(records.moves) < len(records):
                raise ArenaError(
                    f"{run.description.name} did not keep the moves of all its games. Run it again "
                    'with the key "moves: all", which in a dict is "moves": "all".'
                )
            bots = np.array([self._bots[name] for name in table.names])[records.bots]
            stand_ins = _stand_ins(records)
            for row, number in enumerate(range(records.start, records.stop)):
                moves = read(game, bots.shape[1], records.moves[number])
                movers = bots[row][moves.seats]
                movers[: bisect_left(moves.positions, records.openings[row])] = _NO_BOT
                for seats, since in stand_ins.get(number, ()):
                    lost = np.isin(moves.seats, seats) & (np.array(moves.positions) >= since)
                    movers[lost] = _NO_BOT
                self._add_game(game_id(table.label, number), moves, movers)
        return len(self._columns["turn"]) - before

    def _add_game(self, name: str, moves: GameMoves, bots: NDArray[Any]) -> None:
        columns, number_of = self._columns, self._actions.__getitem__
        if len(bots):
            columns["game_id"] += array("i", [self._ids[name]]) * len(bots)
        for column, values in (("turn", moves.turns), ("seat", moves.seats), ("bot", bots)):
            columns[column].frombytes(np.asarray(values, np.intc).tobytes())
        columns["action"].fromlist(list(map(number_of, moves.played)))
        columns["chosen"].fromlist(list(map(number_of, moves.chosen)))

    def frame(self) -> pd.DataFrame:
        """It may be asked for once."""

        def numbers(name: str) -> NDArray[Any]:
            return np.frombuffer(self._columns.pop(name), np.intc)

        found = {
            "game_id": _categories(numbers("game_id"), list(self._ids)),
            "turn": numbers("turn"),
            "seat": numbers("seat"),
            "bot": _categories(numbers("bot"), list(self._bots)),
            "action": _actions(numbers("action"), list(self._actions)),
            "chosen": _actions(numbers("chosen"), list(self._actions)),
        }
        return pd.DataFrame(found, copy=False)


def _stand_ins(records: Records) -> dict[int, list[tuple[list[int], int]]]:
    """By game: each faulted side's seats, and the move from which the referee had them."""
    side_of = records.teams or range(records.bots.shape[1])
    found: dict[int, list[tuple[list[int], int]]] = {}
    for fault in records.faults:
        seats = [seat for seat, side in enumerate(side_of) if side == side_of[fault.seat]]
        found.setdefault(fault.number, []).append((seats, fault.move))
    return found


def _categories(numbers: NDArray[Any], values: list[Any]) -> Any:
    column = pd.Categorical.from_codes(numbers, pd.Index(values, tupleize_cols=False))
    is_text = all(type(value) is str for value in values)
    return column.reorder_categories(sorted(values)) if is_text else column


def _actions(numbers: NDArray[Any], values: list[Any]) -> Any:
    """Numbers stay numbers, so that they can be compared and averaged."""
    are_numbers = all(type(v) is float or (type(v) is int and abs(v) < 2**53) for v in values)
    return np.array(values)[numbers] if values and are_numbers else _categories(numbers, values)
