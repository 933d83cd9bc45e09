"""The results of a batch, column by column."""

from __future__ import annotations

import json
import struct
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.games.sides import Sides
from arena.players.usage import Usage
from arena.tournament.moves import KeptMoves

KEPT_PER_TABLE = 2
"""With `moves: few`, games numbered below this keep their moves."""
KEPT_FAULTED_PER_BATCH = 3
"""Besides the first game of each cause of faults."""
FORFEITS = ("forfeit", "not_played")
"""The reasons of a game that faults ended. In the second, Arena had given up on a bot."""
FAULT_RULES = 2
"""The version of the rules on interleaving and faults. See `running/doubtful_games.py`."""

_BY_SEAT = {"bots": "<u2", "places": "<u2", "scores": "<f8"}
_COLUMNS = _BY_SEAT | {"winners": "<i2", "rounds": "<i8", "digests": "<u8", "openings": "<i8"}
_NOT_IN_FORMAT_1 = ("digests", "openings")
_WITHOUT_LATER_NOTES: list[Any] = [(), (), False]


class SeatFault(NamedTuple):
    number: int
    seat: int
    kind: str
    detail: str
    move: int = 0
    """How many actions the game had seen. From there on, this side's are the referee's."""


def place_in(detail: str) -> str:
    """Where a fault's detail says that it was. Faults of one bot, kind and place have one cause."""
    return detail.partition(": ")[0] if ": " in detail else ""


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
    digests: NDArray[np.uint64]
    """Of each game's moves."""
    openings: NDArray[np.int64]
    """How many of them were its opening's."""
    faults: list[SeatFault] = field(default_factory=list)
    moves: KeptMoves = field(default_factory=KeptMoves)
    usage: list[Usage] = field(default_factory=list)
    """By the table's bots, for the batch as it was played. Empty if it was not measured."""
    divisible: bool = True
    """False if a game's result may depend on the other games of the batch."""
    fault_rules: int = FAULT_RULES
    teams: tuple[int, ...] = ()
    """Each seat's side, if there are teams. A team's seats have one bot and one place."""
    has_roles: bool = False

    def __len__(self) -> int:
        return len(self.reasons)

    @property
    def stop(self) -> int:
        return self.start + len(self)

    @property
    def rotations(self) -> int:
        """The games of one deal."""
        return 1 if self.has_roles else max(self.teams) + 1 if self.teams else self.bots.shape[1]

    def deals(self) -> NDArray[np.int64]:
        """Each game's."""
        return np.arange(self.start, self.stop) // self.rotations

    def bot_of(self, fault: SeatFault) -> int:
        """Its place among the table's bots."""
        return int(self.bots[fault.number - self.start, fault.seat])

    def by_side(self) -> Records:
        """As if each team were one seat. All that is counted or rated comes through here."""
        if not self.teams:
            return self
        members = Sides(self.teams).members
        firsts, side_of = [team[0] for team in members], np.array([*self.teams, -1], np.int16)
        return replace(
            self,
            bots=self.bots[:, firsts],
            places=self.places[:, firsts],
            scores=np.column_stack([self.scores[:, team].mean(axis=1) for team in members]),
            winners=side_of[self.winners],
            faults=[fault._replace(seat=self.teams[fault.seat]) for fault in self.faults],
            teams=(),
        )

    def between(self, start: int, stop: int) -> Records:
        """Those of its games that have these numbers."""
        start, stop = max(start, self.start), min(stop, self.stop)
        if (start, stop) == (self.start, self.stop):
            return self
        rows = slice(start - self.start, stop - self.start)
        columns: dict[str, Any] = {name: getattr(self, name)[rows] for name in _COLUMNS}
        return Records(
            start,
            **columns,
            reasons=self.reasons[rows],
            faults=[fault for fault in self.faults if start <= fault.number < stop],
            moves=KeptMoves({n: m for n, m in self.moves.encoded.items() if start <= n < stop}),
            usage=self.usage,
            fault_rules=self.fault_rules,
            teams=self.teams,
            has_roles=self.has_roles,
        )

    @classmethod
    def joined(cls, parts: Sequence[Records]) -> Records:
        """Each part starts where the one before stops."""
        if len(parts) == 1:
            return parts[0]
        columns: dict[str, Any] = {
            name: np.concatenate([getattr(part, name) for part in parts]) for name in _COLUMNS
        }
        return cls(
            parts[0].start,
            **columns,
            reasons=[reason for part in parts for reason in part.reasons],
            faults=[fault for part in parts for fault in part.faults],
            moves=KeptMoves({n: m for part in parts for n, m in part.moves.encoded.items()}),
            usage=reduce(added_usage, [part.usage for part in parts]),
            teams=parts[0].teams,
            has_roles=parts[0].has_roles,
        )

    def windfalls(self) -> NDArray[np.bool_]:
        """Games by seats: whether the seat's score is what its rivals' forfeits paid."""
        paid = np.zeros(self.bots.shape, bool)
        rows = [fault.number - self.start for fault in self.faults]
        paid[[row for row in rows if self.reasons[row] in FORFEITS]] = True
        paid[rows, [fault.seat for fault in self.faults]] = False
        return paid

    def pack(self) -> Packed:
        columns = [_narrowed(getattr(self, name)) for name in _COLUMNS]
        kinds = [column.dtype.str for column in columns]
        usage = [[round(value, 7) for value in of_bot] for of_bot in self.usage]
        sides = [self.teams, self.has_roles] if self.teams or self.has_roles else []
        notes = json.dumps([kinds, self.reasons, self.faults, usage, *sides]).encode()
        head = struct.pack("<III", *self.bots.shape, len(notes))
        body = b"".join([head, notes, *[column.tobytes() for column in columns]])
        return Packed(
            self.start,
            self.stop,
            self.divisible,
            self.fault_rules,
            len(self.moves) == len(self),
            zlib.compress(body, 1),
            self.moves.pack(self.start, self.stop),
        )


class Packed(NamedTuple):
    """Records as they travel and as the store keeps them."""

    start: int
    stop: int
    divisible: bool
    fault_rules: int
    has_all_moves: bool
    body: bytes
    moves: bytes = b""

    def unpack(self) -> Records:
        body = zlib.decompress(self.body)
        games, seats, size = struct.unpack_from("<III", body)
        offset = 12 + size
        # What Arena 1.0 packed has no usage, and fewer columns.
        kinds, reasons, faults, *later = json.loads(body[12:offset])
        usage, teams, has_roles = later + _WITHOUT_LATER_NOTES[len(later) :]
        columns: dict[str, Any] = {n: np.zeros(games, _COLUMNS[n]) for n in _NOT_IN_FORMAT_1}
        for (name, wide), kind in zip(_COLUMNS.items(), kinds):
            column = np.ndarray((games, seats) if name in _BY_SEAT else games, kind, body, offset)
            columns[name] = column.astype(wide)
            offset += column.nbytes
        return Records(
            self.start,
            **columns,
            reasons=reasons,
            faults=[SeatFault(*fault) for fault in faults],
            moves=KeptMoves.unpack(self.moves, self.start, self.stop),
            usage=[Usage(*of_bot) for of_bot in usage],
            divisible=bool(self.divisible),
            fault_rules=self.fault_rules,
            teams=tuple(teams),
            has_roles=has_roles,
        )


def added_usage(first: list[Usage], second: list[Usage]) -> list[Usage]:
    return [a.plus(b) for a, b in zip_longest(first, second, fillvalue=Usage())]


def _narrowed(column: NDArray[Any]) -> NDArray[Any]:
    """The same values in the smallest type that holds them exactly, which halves zlib's work."""
    for kind in ("i1", "<i2"):
        with np.errstate(invalid="ignore"):
            narrow = column.astype(kind)
        if np.array_equal(narrow, column):
            return narrow
    return column
