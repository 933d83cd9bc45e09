"""Which games the store already has, and which are still to play."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from arena.plugins.interleaving import Interleaving
from arena.plugins.source import Entry
from arena.running.doubtful_games import doubtful_games
from arena.store.fingerprints import table_fingerprint
from arena.store.run_writer import BatchRow, RunWriter, TableRow
from arena.store.stored_run import BatchPlace
from arena.tournament.model import Tournament
from arena.tournament.records import FAULT_RULES, Packed, Records
from arena.tournament.roles import filled
from arena.tournament.tables import Batch, Meeting, Table
from arena.workers.jobs import Correction


@dataclass
class Missing:
    batches: list[Batch] = field(default_factory=list)
    corrections: dict[Batch, Correction] = field(default_factory=dict)
    """For those of the batches that are stored, but with games that may be wrong."""
    without_moves: int = 0
    """How many of the games are stored, but without the moves that are now asked for."""

    def games_in(self, batch: Batch) -> int:
        return len(self.corrections[batch].numbers if batch in self.corrections else batch)


class StoredGames:
    """Implements `PastGames`."""

    def __init__(
        self,
        writer: RunWriter,
        tournament: Tournament,
        settings: str,
        given_up: Collection[str],
        interleaving: Callable[[Entry], Interleaving],
    ) -> None:
        """`settings` is their fingerprint."""
        self._writer = writer
        self._settings = settings
        self._given_up = given_up
        self._interleaving = interleaving
        self._needs_all_moves = tournament.moves == "all"
        self._game = tournament.game
        self._rows: dict[str, TableRow] = {}
        self._first_parts: dict[tuple[str, int], tuple[int, int]] = {}
        """For the rest of a batch, by its table and start: the stored batch that it completes, and
        where the whole starts."""

    def _row(self, table: Table) -> TableRow:
        if table.label not in self._rows:
            fingerprint = table_fingerprint(self._settings, table, self._given_up)
            self._rows[table.label] = self._writer.table(table, fingerprint)
        return self._rows[table.label]

    def records(self, meeting: Meeting) -> Iterator[Records]:
        for part in meeting.parts():
            stored = self._writer.records(self._row(part.table).id, part.start, part.stop)
            yield from map(Records.by_side, stored)

    def plan(self, meetings: Sequence[Meeting]) -> None:
        """All of them or none, since a part of a round would lead a ladder to other games."""
        with self._writer.all_or_nothing():
            for meeting in meetings:
                self._writer.plan(self._row(meeting.table).id, meeting)

    def planned(self, bots: Sequence[Entry], only_with: str = "") -> list[Meeting]:
        entries, meetings = {entry.name: entry for entry in bots}, []
        for row in self._writer.planned(only_with):
            if entries.keys() >= set(row.names):
                table = Table.of(filled(entries[name] for name in row.names))
                if row.fingerprint == table_fingerprint(self._settings, table, self._given_up):
                    meetings.append(Meeting(table, row.start, row.stop, bool(row.swapped)))
        return meetings

    def forget(self, labels: Collection[str]) -> list[int]:
        """For tables whose bots have changed. Returns the ids that they had."""
        self._first_parts = {
            key: at for key, at in self._first_parts.items() if key[0] not in labels
        }
        return [self._rows.pop(label).id for label in labels if label in self._rows]

    def dealt(self, meeting: Meeting) -> list[Batch]:
        """The meeting's games, with the deals that its table has in this store."""
        if key := self._row(meeting.table).deal_key:
            meeting = replace(meeting, table=replace(meeting.table, deal_key=key))
        return meeting.parts()

    def missing(self, batches: Iterable[Batch]) -> Missing:
        """Count what is stored of these batches for this run, and return the rest."""
        missing = Missing()
        for batch in batches:
            if rest := self._rest_of(batch, missing):
                missing.batches.append(rest)
        self._writer.commit()
        return missing

    def _doubtful(self, table: Table, stored: BatchRow) -> list[int]:
        if stored.fault_rules >= FAULT_RULES:
            return []
        records = self._writer.packed(stored.id).unpack()
        return doubtful_games(records, self._game, table, list(map(self._interleaving, table.bots)))

    def _rest_of(self, batch: Batch, missing: Missing) -> Batch | None:
        writer, table_id = self._writer, self._row(batch.table).id
        candidates = writer.holding(table_id, batch.start)
        if self._needs_all_moves and candidates:
            stored_until = min(max(stored.stop for stored in candidates), batch.stop)
            if not (candidates := [stored for stored in candidates if stored.has_all_moves]):
                missing.without_moves += stored_until - batch.start
        edges = batch.start, batch.stop
        if same := next((s for s in candidates if (s.start, s.stop) == edges), None):
            if doubtful := self._doubtful(batch.table, same):
                packed = writer.packed(same.id, with_moves=True)
                missing.corrections[batch] = Correction(packed, doubtful)
                return batch
            writer.count(table_id, BatchPlace(same.start, same.stop, same.id))
            return None
        usable = [s for s in candidates if s.divisible and not self._doubtful(batch.table, s)]
        if not usable:
            return batch
        longest = max(usable, key=lambda stored: stored.stop)
        if longest.stop >= batch.stop:
            records = writer.packed(longest.id, with_moves=True).unpack()
            writer.add(table_id, records.between(*edges).pack())
            return None
        self._first_parts[batch.table.label, longest.stop] = longest.id, batch.start
        return Batch(batch.table, longest.stop, batch.stop)

    def enter(self, batch: Batch, packed: Packed) -> Batch | None:
        """Store what `missing` asked for. Returns a batch to play, if this cannot stand."""
        if first_part := self._first_parts.pop((batch.table.label, batch.start), None):
            first_id, start = first_part
            if not packed.divisible:
                return Batch(batch.table, start, batch.stop)
            first = self._writer.packed(first_id, with_moves=True).unpack()
            packed = Records.joined([first.between(start, batch.start), packed.unpack()]).pack()
        self._writer.add(self._row(batch.table).id, packed)
        return None
