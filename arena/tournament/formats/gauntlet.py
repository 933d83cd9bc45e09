"""Each challenger meets every combination of the other bots."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from arena.plugins.source import Entry
from arena.text import counted
from arena.tournament.entrants import Entrants, listed
from arena.tournament.formats.base import Format
from arena.tournament.formats.schedule import Schedule
from arena.tournament.keys import Keys
from arena.tournament.roles import Role, count_every_table, every_table, roles_of
from arena.tournament.tables import Meeting


@dataclass(frozen=True)
class Gauntlet(Format):
    name = "gauntlet"
    key = "challengers"
    needs_key = True

    challengers: frozenset[str] = frozenset()

    def rounds(self, schedule: Schedule) -> Iterator[list[Meeting]]:
        return schedule.one_round(
            [challenger, *others]
            for challenger, rivals in self._rivals(schedule.roles)
            for others in every_table(rivals)
        )

    def count_tables(self, roles: Sequence[Role]) -> int:
        return sum(count_every_table(rivals) for _, rivals in self._rivals(roles))

    def _rivals(self, roles: Sequence[Role]) -> Iterator[tuple[Entry, list[Role]]]:
        """Each challenger, with the roles as they are without it and the other challengers."""
        rest = [role.without(self.challengers) for role in roles]
        for own in roles:
            rivals = [replace(r, at_table=r.at_table - (r.name == own.name)) for r in rest]
            yield from ((entry, rivals) for entry in own.bots if entry.name in self.challengers)

    def _settled(self, keys: Keys, sides: int, entrants: Entrants) -> Self:
        node = keys["challengers"]
        named = [entrants.named(item) for item in listed(node, "challengers")]
        settled = replace(self, challengers=frozenset([entry.name for entry in named]))
        entrants.require_roles(node)
        rivals = settled._rivals(roles_of(entrants.entries.values(), sides))
        if not named or not all(count_every_table(roles) for _, roles in rivals):
            others = (
                counted(sides - 1, "other bot")
                + ", in the other seats' roles" * entrants.have_roles
            )
            node.fail(f"a gauntlet needs a challenger and {others}.")
        return settled
