"""Reading the games that one run counted."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from arena.errors import ArenaError
from arena.games import library
from arena.games.interface import Game
from arena.store.description import Description
from arena.store.sources import restore_source
from arena.tournament.records import Packed, Records


@dataclass(frozen=True)
class StoredTable:
    label: str
    names: tuple[str, ...]
    """In the order that `Records.bots` counts."""
    copies: tuple[int, ...]
    deal_key: str = ""

    @property
    def sides(self) -> int:
        return sum(self.copies)


class BatchPlace(NamedTuple):
    start: int
    stop: int
    id: int


class StoredRun:
    """The batches that it had counted when this was made. A stored batch never changes."""

    def __init__(
        self, db: sqlite3.Connection, folder: Path, description: Description, only_with: str = ""
    ) -> None:
        self.folder = folder
        self.description = description
        self._db = db
        query = (
            "SELECT label, names, copies, deal_key, start, stop, batch_id FROM counted "
            "JOIN batches ON batches.id = batch_id JOIN tables ON tables.id = table_id "
            "WHERE last_run >= ?1 AND counted.first_run <= ?1 AND instr(names, ?2)"
        )
        places: dict[tuple[str, ...], list[BatchPlace]] = defaultdict(list)
        for row in db.execute(
            query, (description.run, json.dumps(only_with) if only_with else "[")
        ):
            places[row[:4]].append(BatchPlace(*row[4:]))
        self._places = {
            StoredTable(label, tuple(json.loads(names)), tuple(json.loads(copies)), key): sorted(of)
            for (label, names, copies, key), of in places.items()
        }

    def rules(self) -> Game:
        """The game as the run had it, with its library."""
        about = self.description
        if digest := about.game.library:
            library.provide(digest, partial(restore_source, self._db, digest))
        game = about.game.load()
        if game.version != about.game_version:
            raise ArenaError(
                f"{about.name} was played by version {about.game_version} of the rules of "
                f"{game.name}, which are now at version {game.version}. Run the tournament again."
            )
        return game

    def tables(self) -> list[StoredTable]:
        """By number of sides, then by label."""
        return sorted(self._places, key=lambda table: (table.sides, table.label))

    def batch_ids(self, table: StoredTable) -> tuple[int, ...]:
        """A batch that was stored later has a higher one."""
        return tuple([place.id for place in self._places[table]])

    def records(self, table: StoredTable, *, with_moves: bool = False) -> Iterator[Records]:
        """A table's batches in order, one in memory at a time."""
        for place in self._places[table]:
            yield read_batch(self._db, place.id, with_moves=with_moves).unpack()

    def batches(self, *, with_moves: bool = False) -> Iterator[tuple[StoredTable, Records]]:
        for table in self.tables():
            for records in self.records(table, with_moves=with_moves):
                yield table, records

    def batch_of(self, table: StoredTable, number: int) -> Records | None:
        """The batch that holds a game, with its moves."""
        for place in self._places[table]:
            if place.start <= number < place.stop:
                return read_batch(self._db, place.id, with_moves=True).unpack()
        return None


def read_batch(db: sqlite3.Connection, batch_id: int, *, with_moves: bool = False) -> Packed:
    columns = ", ".join(Packed._fields if with_moves else Packed._fields[:-1])
    rows = db.execute(f"SELECT {columns} FROM batches WHERE id = ?", (batch_id,)).fetchall()
    if not rows:
        raise ArenaError("the run was pruned while it was being read.")
    return Packed(*rows[0])


def count_games(db: sqlite3.Connection, run: int) -> int:
    query = (
        "SELECT total(stop - start) FROM counted JOIN batches ON batches.id = batch_id "
        "WHERE last_run >= ?1 AND first_run <= ?1"
    )
    return int(db.execute(query, (run,)).fetchall()[0][0])
