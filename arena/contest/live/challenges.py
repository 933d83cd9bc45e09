"""Single games that an entrant asks for. They count for nothing, and are not in the store."""

import json
import secrets
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from arena.contest.grading_games import table_of
from arena.contest.live.refusals import NotFound, TooMany
from arena.contest.record import Record
from arena.plugins.source import Entry
from arena.replays.played import Played
from arena.store.stored_run import StoredTable
from arena.tournament.records import Packed
from arena.tournament.tables import Batch, Table

MOST_AN_HOUR, MOST_WAITING = 30, 3
"""For each entrant. Only their last `_KEPT` are kept."""
_KEPT = 50
_FIRST_DEAL = 10**9
"""Far beyond those that count, so that a log never gives two games one id."""
_COLUMNS = "number, entrant, rival, asked, is_over, problem"


class Challenge(NamedTuple):
    number: int
    entrant: int
    rival: str
    asked: float
    is_over: bool
    problem: str


def ask(record: Record, entrant: int, rival: str) -> int:
    """Returns the challenge's number."""
    with record.changing():
        own, now = challenges_of(record, entrant), time.time()
        if len(recent := [c for c in own if c.asked > now - 3600]) >= MOST_AN_HOUR:
            wait = recent[MOST_AN_HOUR - 1].asked + 3600 - now
            raise TooMany(f"The limit is {MOST_AN_HOUR} challenges an hour.", wait)
        if sum(not challenge.is_over for challenge in own) >= MOST_WAITING:
            raise TooMany(f"{MOST_WAITING} of your challenges are still to be played.", 5)
        old = [(challenge.number,) for challenge in own[_KEPT - 1 :]]
        record.db.executemany("DELETE FROM challenges WHERE number = ?", old)
        query = "INSERT INTO challenges VALUES (NULL, ?, ?, ?, 0, '', NULL, NULL, NULL)"
        return record.db.execute(query, (entrant, rival, now)).lastrowid or 0


def challenges_of(record: Record, entrant: int) -> list[Challenge]:
    """The last first."""
    query = f"SELECT {_COLUMNS} FROM challenges WHERE entrant = ? ORDER BY number DESC"
    return [Challenge(*row) for row in record.db.execute(query, (entrant,))]


def open_challenges(record: Record) -> list[Challenge]:
    query = f"SELECT {_COLUMNS} FROM challenges WHERE NOT is_over"
    return [Challenge(*row) for row in record.db.execute(query)]


def challenge_numbered(record: Record, number: int) -> Challenge:
    query = f"SELECT {_COLUMNS} FROM challenges WHERE number = ?"
    for row in record.db.execute(query, (min(number, 2**62),)).fetchall():
        return Challenge(*row)
    raise NotFound("There is no such challenge.")


def game_between(
    challenge: int, own: Entry, rival: Entry, field: Sequence[Entry], sides: int
) -> Batch | None:
    """On a deal that no other game has, from any seat. None if their roles keep them apart."""
    if not (seated := table_of(own, rival, field, sides)):
        return None
    table = replace(Table.of(seated), deal_key=f"challenge {secrets.token_hex(12)}")
    number = (_FIRST_DEAL + challenge) * table.rotations + secrets.randbelow(table.rotations)
    return Batch(table, number, number + 1)


def call_off(record: Record, number: int, why: str) -> None:
    with record.changing():
        query = "UPDATE challenges SET is_over = 1, problem = ? WHERE number = ?"
        record.db.execute(query, (why, number))


def keep_game(record: Record, number: int, run: int, table: Table, packed: Packed) -> None:
    """`run` is the one whose rules it was played by."""
    game = [run, table.label, [entry.name for entry in table.bots], table.copies, packed[:5]]
    with record.changing():
        query = "UPDATE challenges SET is_over = 1, game = ?, body = ?, moves = ? WHERE number = ?"
        record.db.execute(query, (json.dumps(game), packed.body, packed.moves, number))


def kept_game(record: Record, number: int) -> tuple[int, Played]:
    """With the number of the run whose rules it was played by."""
    query = "SELECT game, body, moves FROM challenges WHERE number = ?"
    ((game, body, moves),) = record.db.execute(query, (number,)).fetchall()
    run, label, names, copies, head = json.loads(game)
    records = Packed._make([*head, body, moves]).unpack()
    table = StoredTable(label, tuple(names), tuple(copies))
    return run, Played.of(table, records, records.start, records.moves[records.start])
