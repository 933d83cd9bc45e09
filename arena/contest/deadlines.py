"""The deadline: the file's, unless the organiser has since moved it on the server."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from arena.contest.record import Entrant, Record


@dataclass(frozen=True)
class Deadlines:
    in_the_file: datetime | None
    general: datetime | None

    @classmethod
    def of(cls, in_the_file: datetime | None, facts: Mapping[str, str]) -> Self:
        """An edit to the file's deadline undoes a move."""
        if facts.get("deadline_moved_from") != _text(in_the_file):
            return cls(in_the_file, in_the_file)
        return cls(
            in_the_file, datetime.fromisoformat(text) if (text := facts["deadline"]) else None
        )

    def move(self, record: Record, to: datetime | None) -> None:
        record.set_facts(deadline_moved_from=_text(self.in_the_file), deadline=_text(to))

    def of_entrant(self, entrant: Entrant) -> datetime | None:
        if entrant.deadline and self.general != self.in_the_file:
            return self.general and max(entrant.deadline, self.general)
        return entrant.deadline or self.general

    def last(self, entrants: Iterable[Entrant]) -> datetime | None:
        """When the last extension ends."""
        extensions = [e.deadline for e in entrants if e.deadline and not e.is_disabled]
        return self.general and max([self.general, *extensions])


def _text(moment: datetime | None) -> str:
    return moment.isoformat() if moment else ""
