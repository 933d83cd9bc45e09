"""Playing candidates against a field, on the ordinary workers."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from arena.errors import ArenaError
from arena.plugins.source import Entry
from arena.ratings.evidence import Floats
from arena.running.runner import Watcher
from arena.running.session import Session
from arena.studies.field import Field
from arena.studies.merit import merits
from arena.tournament.records import Records
from arena.tournament.tables import Batch
from arena.workers.jobs import Screening


class FieldGames:
    def __init__(self, session: Session, field: Field, watcher: Watcher) -> None:
        self.session = session
        self.field = field
        self.watcher = watcher
        self.games = 0
        self.faults: Counter[str] = Counter()
        """By the bot's name at the table."""
        self._told: set[str] = set()

    def admit(self, candidates: Sequence[Entry]) -> list[Screening]:
        """Screen the candidates and the field, and drop the tables of rivals that cannot load."""
        entries = [*candidates, *self.field.rivals]
        found = self.session.screen(entries, min(each.seats for each in self.field.tables))
        for entry in entries:
            if error := found[entry.name].load_error:
                left = tuple(each for each in self.field.tables if entry not in each.rivals)
                if entry in candidates or not left:
                    raise ArenaError(f"{entry.source.shown} could not load: {error}")
                self.watcher.notice(f"Playing without {entry.name}, which could not load: {error}")
                self.field = replace(self.field, tables=left)
        return [found[entry.name] for entry in candidates]

    def merit(self, records: Records, batch: Batch, name: str) -> Floats:
        names = [entry.name for entry in batch.table.bots]
        return merits(records, names.index(name), self.field.objective)

    def play(
        self, meetings: Sequence[Batch], measure: Callable[[Records, Batch], Floats]
    ) -> list[Floats]:
        """For each meeting, `measure` of each of its games in order."""
        home = {batch: m for m, whole in enumerate(meetings) for batch in self.session.split(whole)}
        values = [np.zeros(len(meeting)) for meeting in meetings]
        for batch, packed in self.session.play(home):
            records, first = packed.unpack(), meetings[home[batch]].start
            values[home[batch]][batch.start - first : batch.stop - first] = measure(records, batch)
            self._note_faults(records, batch)
            self.games += len(batch)
            self.watcher.played(len(batch))
        return values

    def candidate_merit(self, records: Records, batch: Batch) -> Floats:
        """A `measure` for tables with one candidate."""
        name = next(entry.name for entry in batch.table.bots if entry.placeholder)
        return self.merit(records, batch, name)

    def _note_faults(self, records: Records, batch: Batch) -> None:
        for fault in records.faults:
            entry = batch.table.bots[records.bots[fault.number - records.start, fault.seat]]
            self.faults[entry.name] += 1
            if entry.source.path not in self._told:
                self._told.add(entry.source.path)
                self.watcher.notice(
                    f"{entry.source.shown} faulted ({fault.kind}), which loses the game: "
                    f"{fault.detail}"
                )
