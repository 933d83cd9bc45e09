"""Which games the store already has, and which are still to play."""

import hashlib
from collections.abc import Iterable

from arena.games.catalog import spec_of
from arena.store.database import Store
from arena.tournament.model import Tournament
from arena.tournament.records import Packed
from arena.tournament.tables import Batch, Table

REFEREE_VERSION = 1
"""Raise it with any change to seeding or to verdicts that makes stored games stale."""


class StoredGames:
    def __init__(
        self, store: Store, tournament: Tournament, seed: int, benched: Iterable[str]
    ) -> None:
        t, spec = tournament, spec_of(tournament.game)
        rules = (spec.source, spec.text, sorted(t.game.options.items()), t.game.version)
        shared = (REFEREE_VERSION, rules, seed, t.stop_early, t.trusted, t.limits)
        self._shared = hashlib.sha256(repr(shared).encode()).hexdigest()
        self._store = store
        self._benched = set(benched)
        self._ids: dict[str, int] = {}
        self._first_parts: dict[tuple[str, int], int] = {}
        """For the rest of a batch, by its table and start: the stored batch that it completes."""

    def _table_id(self, table: Table) -> int:
        if table.label not in self._ids:
            bots = [(entry.fingerprint, entry.name in self._benched) for entry in table.bots]
            fingerprint = hashlib.sha256(repr((self._shared, bots)).encode()).hexdigest()
            self._ids[table.label] = self._store.table_id(table, fingerprint)
        return self._ids[table.label]

    def missing(self, batch: Batch) -> Batch | None:
        """Make live what is stored of this batch, and return the rest."""
        table_id = self._table_id(batch.table)
        stored = self._store.starting_at(table_id, batch.start)
        for batch_id, stop, _ in stored:
            if stop == batch.stop:
                self._store.revive(batch_id)
                return None
        usable = [(stop, batch_id) for batch_id, stop, divisible in stored if divisible]
        if not usable:
            return batch
        stop, batch_id = max(usable)
        if stop > batch.stop:
            self._store.add(
                table_id, self._store.packed(batch_id).unpack().until(batch.stop).pack()
            )
            return None
        self._first_parts[batch.table.label, stop] = batch_id
        return Batch(batch.table, stop, batch.stop)

    def enter(self, batch: Batch, packed: Packed) -> Batch | None:
        """Store what `missing` asked for. Returns a batch to play, if this cannot stand."""
        if first_id := self._first_parts.pop((batch.table.label, batch.start), None):
            first = self._store.packed(first_id)
            if not packed.divisible:
                return Batch(batch.table, first.start, batch.stop)
            packed = first.unpack().followed_by(packed.unpack()).pack()
        self._store.add(self._table_id(batch.table), packed)
        self._store.commit()
        return None
