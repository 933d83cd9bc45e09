"""Every combination of the bots meets once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from arena.tournament.formats.base import Format
from arena.tournament.formats.schedule import Schedule
from arena.tournament.roles import Role, count_every_table, every_table
from arena.tournament.tables import Meeting


@dataclass(frozen=True)
class RoundRobin(Format):
    name = "round_robin"

    def rounds(self, schedule: Schedule) -> Iterator[list[Meeting]]:
        return schedule.one_round(every_table(schedule.roles))

    def count_tables(self, roles: Sequence[Role]) -> int:
        return count_every_table(roles)
