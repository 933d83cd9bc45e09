"""The results of a batch, column by column."""

from __future__ import annotations

import json
import struct
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

KEPT_PER_TABLE = 2
"""Games numbered below this keep their moves."""
KEPT_FAULTED_PER_BATCH = 3
FAULT_RULES = 2
"""The version of the rules on interleaving and faults. See `running/doubtful_games.py`."""

_COLUMNS = {"bots": "<u2", "places": "<u2", "scores": "<f8", "winners": "<i2", "rounds": "<i8"}


class SeatFault(NamedTuple):
    number: int
    seat: int
    kind: str
    detail: str
    move: int = 0
    """How many actions the game had seen. From there on, this seat's are the referee's."""


@dataclass
class Records:
    """Row `i` of each column is game `start + i`."""

    start: int
    bots: NDArray[np.uint16]
    """Games by seats: the index, among the table's bots, of the one in that seat."""
    places: NDArray[np.uint16]
    scores: NDArray[np.float64]
    winners: NDArray[np.int16]
    """The winning seat, or -1. After `stop_early`, the first of the seats still in."""
    rounds: NDArray[np.int64]
    reasons: list[str]
    faults: list[SeatFault] = field(default_factory=list)
    moves: dict[int, list[Any]] = field(default_factory=dict)
    """For a few game numbers, every action in order: the movers' by seat, and those of chance."""
    divisible: bool = True
    """False if a game's result may depend on the other games of the batch."""
    fault_rules: int = FAULT_RULES

    def __len__(self) -> int:
        return len(self.reasons)

    @property
    def stop(self) -> int:
        return self.start + len(self)

    def until(self, stop: int) -> Records:
        size = stop - self.start
        columns: dict[str, Any] = {name: getattr(self, name)[:size] for name in _COLUMNS}
        return Records(
            self.start,
            **columns,
            reasons=self.reasons[:size],
            faults=[fault for fault in self.faults if fault.number < stop],
            moves={number: moves for number, moves in self.moves.items() if number < stop},
            fault_rules=self.fault_rules,
        )

    def followed_by(self, later: Records) -> Records:
        columns: dict[str, Any] = {
            name: np.concatenate([getattr(self, name), getattr(later, name)]) for name in _COLUMNS
        }
        return Records(
            self.start,
            **columns,
            reasons=self.reasons + later.reasons,
            faults=self.faults + later.faults,
            moves=self.moves | later.moves,
        )

    def pack(self) -> Packed:
        columns = [_narrowed(getattr(self, name)) for name in _COLUMNS]
        kinds = [column.dtype.str for column in columns]
        notes = json.dumps([kinds, self.reasons, self.faults]).encode()
        head = struct.pack("<III", *self.bots.shape, len(notes))
        body = b"".join([head, notes, *[column.tobytes() for column in columns]])
        body += bytes([self.fault_rules])
        moves = {n: zlib.compress(json.dumps(m).encode(), 1) for n, m in self.moves.items()}
        return Packed(self.start, self.stop, self.divisible, zlib.compress(body, 1), moves)


@dataclass(frozen=True)
class Packed:
    """Records as they travel and as the store keeps them."""

    start: int
    stop: int
    divisible: bool
    body: bytes
    moves: dict[int, bytes]

    def unpack(self) -> Records:
        body = zlib.decompress(self.body)
        games, seats, size = struct.unpack_from("<III", body)
        offset = 12 + size
        kinds, reasons, faults = json.loads(body[12:offset])
        columns: dict[str, Any] = {}
        for (name, wide), kind in zip(_COLUMNS.items(), kinds):
            shape = (games,) if name in ("winners", "rounds") else (games, seats)
            column = np.ndarray(shape, kind, body, offset)
            columns[name] = column.astype(wide)
            offset += column.nbytes
        return Records(
            self.start,
            **columns,
            reasons=reasons,
            faults=[SeatFault(*fault) for fault in faults],
            moves={number: unpack_moves(data) for number, data in self.moves.items()},
            divisible=self.divisible,
            fault_rules=body[offset] if offset < len(body) else 1,
        )


def _narrowed(column: NDArray[Any]) -> NDArray[Any]:
    """The same values in the smallest type that holds them exactly, which halves zlib's work."""
    for kind in ("i1", "<i2"):
        with np.errstate(invalid="ignore"):
            narrow = column.astype(kind)
        if np.array_equal(narrow, column):
            return narrow
    return column


def unpack_moves(data: bytes) -> list[Any]:
    def action(value: Any) -> Any:
        return tuple(map(action, value)) if isinstance(value, list) else value

    moves: Sequence[Any] = json.loads(zlib.decompress(data))
    return list(map(action, moves))
