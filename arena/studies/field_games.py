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
from arena.tournament.openings import period_of
from arena.tournament.records import Records
from arena.tournament.repeats import Repeats
from arena.tournament.tables import Batch, Table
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
        self._had_a_sound_game: set[tuple[str, str]] = set()
        """Each as a table's label and a bot's name."""

    def admit(self, candidates: Sequence[Entry]) -> list[Screening]:
        """Screen the candidates and the field, and drop the tables of rivals that cannot load."""
        entries = [*candidates, *self.field.rivals]
        found = self.session.screen(entries, self.field.fewest_seats)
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
        self,
        meetings: Sequence[Batch],
        measure: Callable[[Records, Batch], Floats],
        repeats: Sequence[Repeats],
    ) -> list[Floats]:
        """For each meeting, `measure` of each of its games in order. Its `repeats` sees them."""
        home = {batch: m for m, whole in enumerate(meetings) for batch in self.session.split(whole)}
        parts: list[dict[int, Floats]] = [{} for _ in meetings]
        for batch, packed in self.session.play(home):
            records = packed.unpack().by_side()
            parts[home[batch]][batch.start] = measure(records, batch)
            repeats[home[batch]].add(records)
            self._note_faults(records, batch)
            self.games += len(batch)
            self.watcher.played(len(batch))
        return [np.concatenate([of_one[start] for start in sorted(of_one)]) for of_one in parts]

    def new_repeats(self) -> Repeats:
        return Repeats(period_of(self.field.settings.openings))

    def candidate_merit(self, records: Records, batch: Batch) -> Floats:
        """A `measure` for tables with one candidate. For each game it gives the merit, and then 1
        if that is a score which a rival's forfeit paid."""
        bot, entry = next(each for each in enumerate(batch.table.bots) if each[1].placeholder)
        paid = (records.windfalls() & (records.bots == bot)).any(axis=1)
        merit = self.merit(records, batch, entry.name)
        return np.column_stack([merit, paid & (self.field.objective == "score")])

    def has_a_failing_candidate(self, table: Table) -> bool:
        """Whether one has faulted in all its games there."""
        names = [entry.name for entry in table.bots if entry.placeholder]
        return any((table.label, name) not in self._had_a_sound_game for name in names)

    def _note_faults(self, records: Records, batch: Batch) -> None:
        faulted = {(f.number, records.bot_of(f)) for f in records.faults}
        games = Counter(bot for _, bot in faulted)
        for bot, entry in enumerate(batch.table.bots):
            if games[bot] < len(records):
                self._had_a_sound_game.add((batch.table.label, entry.name))
        for fault in records.faults:
            entry = batch.table.bots[records.bot_of(fault)]
            self.faults[entry.name] += 1
            if entry.source.path not in self._told:
                self._told.add(entry.source.path)
                self.watcher.notice(
                    f"{entry.source.shown} faulted ({fault.kind}), which loses the game: "
                    f"{fault.detail}"
                )
