"""Which games the store already has, and which are still to play."""

from collections.abc import Callable, Iterable

from arena.plugins.interleaving import Interleaving
from arena.plugins.source import Entry
from arena.running.doubtful_games import doubtful_games
from arena.store.database import Store, StoredTable
from arena.store.fingerprints import settings_fingerprint, table_fingerprint
from arena.tournament.formats.scores import Score, score_of
from arena.tournament.model import Tournament
from arena.tournament.records import Packed
from arena.tournament.tables import Batch, Table
from arena.workers.jobs import Correction


class StoredGames:
    def __init__(
        self,
        store: Store,
        tournament: Tournament,
        seed: int,
        given_up: Iterable[str],
        interleaving: Callable[[Entry], Interleaving],
    ) -> None:
        self._settings = settings_fingerprint(tournament, seed)
        self._store = store
        self._given_up = set(given_up)
        self._interleaving = interleaving
        self._corrections: dict[Batch, Correction] = {}
        self._ids: dict[str, int] = {}
        self._first_parts: dict[tuple[str, int], int] = {}
        """For the rest of a batch, by its table and start: the stored batch that it completes."""

    def _table_id(self, table: Table) -> int:
        if table.label not in self._ids:
            fingerprint = table_fingerprint(self._settings, table, self._given_up)
            self._ids[table.label] = self._store.table_id(table, fingerprint)
        return self._ids[table.label]

    def score(self, meeting: Batch) -> Score:
        table = meeting.table
        stored = StoredTable(table.label, tuple(entry.name for entry in table.bots), table.copies)
        return score_of(meeting, self._store.records(stored))

    def missing(self, batches: Iterable[Batch]) -> list[Batch]:
        """Make live what is stored of these batches, and return the rest."""
        missing = [rest for batch in batches if (rest := self._rest_of(batch))]
        self._store.commit()
        return missing

    def take_corrections(self) -> dict[Batch, Correction]:
        """For those of the missing batches that are stored, but with games that may be wrong."""
        corrections, self._corrections = self._corrections, {}
        return corrections

    def _doubtful(self, table: Table, batch_id: int) -> list[int]:
        records = self._store.packed(batch_id, with_moves=False).unpack()
        return doubtful_games(records, table, list(map(self._interleaving, table.bots)))

    def _rest_of(self, batch: Batch) -> Batch | None:
        table_id = self._table_id(batch.table)
        stored = self._store.starting_at(table_id, batch.start)
        usable = []
        for batch_id, stop, divisible in stored:
            doubtful = self._doubtful(batch.table, batch_id)
            if stop == batch.stop:
                if not doubtful:
                    self._store.revive(batch_id)
                    return None
                self._corrections[batch] = Correction(self._store.packed(batch_id), doubtful)
                return batch
            if divisible and not doubtful:
                usable.append((stop, batch_id))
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
