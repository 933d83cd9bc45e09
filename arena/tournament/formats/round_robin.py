"""Every combination of the bots meets once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

from arena.tournament.formats.base import Format
from arena.tournament.formats.schedule import Schedule
from arena.tournament.keys import Keys
from arena.tournament.roles import Role, count_every_table, every_table
from arena.tournament.tables import Meeting


@dataclass(frozen=True)
class RoundRobin(Format):
    name = "round_robin"
    key = "self_play"

    self_play: bool = False

    @classmethod
    def read(cls, keys: Keys) -> Self:
        self_play = "self_play" in keys and keys["self_play"].switch("self_play")
        if self_play and "roles" in keys:
            keys["self_play"].fail(
                "with roles, a bot keeps to its own seats and cannot fill a table. To meet itself, "
                "enter it in each role, as in: {name: mine, as: mine_2}"
            )
        return cls(self_play)

    def rounds(self, schedule: Schedule) -> Iterator[list[Meeting]]:
        own = [[bot] * r.at_table for r in schedule.roles for bot in r.bots if self._is_new(r)]
        return schedule.one_round(chain(every_table(schedule.roles), own))

    def count_tables(self, roles: Sequence[Role]) -> int:
        return count_every_table(roles) + sum(len(r.bots) for r in roles if self._is_new(r))

    def _is_new(self, role: Role) -> bool:
        """Whether to add a table of one bot's copies. With one seat, that is there already."""
        return self.self_play and role.at_table > 1

    def can_seat(self, bots: int, sides: int) -> bool:
        return bots >= sides or (self.self_play and bots == 1)

    def settings(self) -> dict[str, Any]:
        return {"self_play": True} if self.self_play else {}
