"""Writing a run. It adds to the store, and changes nothing that an earlier run counted."""

import json
import sqlite3
import time
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from typing import NamedTuple, Self

from arena.plugins.source import BotSource
from arena.store.database import Store
from arena.store.description import Description, date_text
from arena.store.run_rows import insert_run, update_run
from arena.store.sources import add_source
from arena.store.stored_run import BatchPlace, read_batch
from arena.store.versions import deal_keys, numbered, table_deal_key
from arena.tournament.records import Packed, Records
from arena.tournament.tables import Meeting, Table

_SECONDS_BETWEEN_COMMITS = 0.25
"""A commit waits for the disk, so quick batches share one."""


class TableRow(NamedTuple):
    id: int
    deal_key: str


class BatchRow(NamedTuple):
    id: int
    start: int
    stop: int
    divisible: bool
    fault_rules: int
    has_all_moves: bool


class PlanRow(NamedTuple):
    names: list[str]
    fingerprint: str
    start: int
    stop: int
    swapped: bool


class RunWriter:
    """Use it in a `with`, so that what was played is kept whatever ends the run."""

    def __init__(
        self, store: Store, about: Description, sources: Iterable[BotSource], settings: str
    ) -> None:
        """It gives `about` its number, its date and its bots' versions.

        `sources` are snapshots of the bots, and `settings` is the fingerprint of the settings.
        """
        self._db = store.db
        self._counted: dict[int, list[BatchPlace]] = defaultdict(list)
        self._committed = 0.0
        with self._db:
            self._begin(about, sources, settings if about.fresh else None)
        query = "SELECT coalesce(max(number), 0) FROM runs WHERE fresh_for = ?"
        self._oldest_usable: int = self._db.execute(query, (settings,)).fetchone()[0]

    def _begin(
        self, about: Description, sources: Iterable[BotSource], fresh_for: str | None
    ) -> None:
        self._about = about
        about.run = self._db.execute("SELECT coalesce(max(number), 0) + 1 FROM runs").fetchone()[0]
        about.date = date_text(time.time())
        for source in sources:
            add_source(self._db, source)
        about.bots = numbered(self._db, about.bots)
        insert_run(self._db, about, fresh_for)
        # Bots that go by one placeholder meet the same deals, whatever their versions.
        named = [note for note in about.bots if not note.placeholder]
        self._deal_keys = deal_keys(self._db, named) if about.seed is None else {}

    def begin_next(
        self, about: Description, sources: Iterable[BotSource], without_tables: Iterable[int]
    ) -> None:
        """Go on with a new run under the same settings, which counts this one's other tables."""
        dropped = [place.id for id in without_tables for place in self._counted.pop(id, ())]
        with self.all_or_nothing():
            self._begin(about, sources, None)
            self._db.execute(
                "UPDATE counted SET last_run = ?1 WHERE last_run = ?1 - 1 "
                "AND batch_id NOT IN (SELECT value FROM json_each(?2))",
                (about.run, json.dumps(dropped)),
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        with suppress(sqlite3.Error):  # the error that ended the run is the one to tell
            self._db.commit()

    def commit(self) -> None:
        self._db.commit()
        self._committed = time.monotonic()

    def all_or_nothing(self) -> AbstractContextManager[object]:
        self.commit()
        return self._db

    def finish(self) -> None:
        self._about.finished = True
        update_run(self._db, self._about)
        self.commit()

    def table(self, table: Table, fingerprint: str) -> TableRow:
        """The table under which its games are stored, which is new if none may be used."""
        query = (
            "SELECT id, deal_key, first_run FROM tables WHERE label = ? AND fingerprint = ? "
            "ORDER BY id DESC LIMIT 1"
        )
        names = [entry.name for entry in table.bots]
        if known := self._db.execute(query, (table.label, fingerprint)).fetchone():
            table_id, deal_key, first_run = known
            if first_run >= self._oldest_usable:
                return TableRow(table_id, deal_key)
        else:
            deal_key = table_deal_key([self._deal_keys.get(name, "") for name in names])
        row = table.label, fingerprint, json.dumps(names), json.dumps(table.copies), deal_key
        query = "INSERT INTO tables VALUES (NULL, ?, ?, ?, ?, ?, ?)"
        return TableRow(self._db.execute(query, (*row, self._about.run)).lastrowid or 0, deal_key)

    def holding(self, table_id: int, number: int) -> list[BatchRow]:
        """The stored batches that hold this game, the latest first."""
        query = (
            f"SELECT {', '.join(BatchRow._fields)} FROM batches "
            "WHERE table_id = ?1 AND stop > ?2 AND start <= ?2 ORDER BY id DESC"
        )
        return [BatchRow(*row) for row in self._db.execute(query, (table_id, number))]

    def plan(self, table_id: int, meeting: Meeting) -> None:
        row = table_id, meeting.start, meeting.stop, meeting.swapped
        self._db.execute("INSERT INTO planned VALUES (NULL, ?, ?, ?, ?)", row)

    def planned(self, only_with: str = "") -> list[PlanRow]:
        """In order, all that was given to `plan`, apart from what `--fresh` has set aside."""
        query = (
            "SELECT names, fingerprint, start, stop, swapped FROM tables "
            "CROSS JOIN planned ON tables.id = table_id "
            "WHERE first_run >= ? AND instr(names, ?) ORDER BY planned.id"
        )
        values = self._oldest_usable, json.dumps(only_with) if only_with else "["
        return [
            PlanRow(json.loads(names), *rest) for names, *rest in self._db.execute(query, values)
        ]

    def packed(self, batch_id: int, *, with_moves: bool = False) -> Packed:
        return read_batch(self._db, batch_id, with_moves=with_moves)

    def records(self, table_id: int, start: int, stop: int) -> Iterator[Records]:
        """These games, from the batches that this run has counted."""
        places = self._counted[table_id]
        for index in range(bisect_left(places, (start,)), bisect_left(places, (stop,))):
            yield self.packed(places[index].id).unpack()

    def count(self, table_id: int, place: BatchPlace) -> None:
        """A batch that the run before counted too takes no more room."""
        insort(self._counted[table_id], place)
        values = place.id, self._about.run
        extend = "UPDATE counted SET last_run = ?2 WHERE batch_id = ?1 AND last_run = ?2 - 1"
        if not self._db.execute(extend, values).rowcount:
            self._db.execute("INSERT INTO counted VALUES (?1, ?2, ?2)", values)

    def add(self, table_id: int, packed: Packed) -> None:
        """Store a batch, and count it."""
        query = "INSERT INTO batches VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)"
        batch_id = self._db.execute(query, (table_id, *packed)).lastrowid or 0
        self.count(table_id, BatchPlace(packed.start, packed.stop, batch_id))
        if time.monotonic() - self._committed >= _SECONDS_BETWEEN_COMMITS:
            self.commit()
