"""The opponents that a candidate is measured against."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, combinations_with_replacement, product

from arena.errors import ArenaError
from arena.games.sides import sides_at
from arena.plugins.finding import folded
from arena.plugins.source import Entry
from arena.tournament.model import Tournament
from arena.tournament.tables import Table

MAX_TABLES = 10_000
PLACEHOLDER = "(candidate)"
"""No bot can have this name."""


@dataclass(frozen=True)
class OpenTable:
    """A table with sides left for the candidate."""

    rivals: tuple[Entry, ...]
    """One for each of their sides."""
    copies: int = 1
    has_roles: bool = False

    @property
    def sides(self) -> int:
        return len(self.rivals) + self.copies

    @property
    def rotations(self) -> int:
        return 1 if self.has_roles else self.sides

    def filled_by(self, candidate: Entry) -> Table:
        return Table.of([candidate] * self.copies + list(self.rivals))


@dataclass(frozen=True)
class Field:
    settings: Tournament
    """For its game, limits, mode, workers, seed and `rank_by`."""
    tables: tuple[OpenTable, ...]

    @classmethod
    def against(
        cls, settings: Tournament, rivals: Sequence[Entry], own_sides: tuple[int, ...] = ()
    ) -> Field:
        """Every combination of the rivals, with copies only if they are too few for a table.

        `own_sides` is those of the candidate's role.
        """
        settings.game._require_seats(settings.seats)
        groups = [(list(rivals), settings.sides - 1)]
        copies = 1
        if any(entry.sides for entry in rivals):
            by_role = {e.sides: [r for r in rivals if r.sides == e.sides] for e in rivals}
            groups = [(bots, len(held) - (held == own_sides)) for held, bots in by_role.items()]
            copies = 1 if own_sides in by_role else len(own_sides)
        if copies + sum(count for bots, count in groups if bots) != settings.sides:
            raise ArenaError("there is no other bot to play against. Name one with --against.")
        ways = [len(bots) + (count - 1) * (len(bots) < count) for bots, count in groups]
        if math.prod(map(math.comb, ways, [count for _, count in groups])) > MAX_TABLES:
            raise ArenaError(
                f"{len(rivals)} opponents at {settings.seats} seats make over {MAX_TABLES:,} "
                "tables. Name fewer opponents."
            )
        choices = [
            (combinations if len(bots) >= count else combinations_with_replacement)(bots, count)
            for bots, count in groups
        ]
        tables = [OpenTable(sum(each, ()), copies, bool(own_sides)) for each in product(*choices)]
        return cls(settings, tuple(tables))

    @classmethod
    def of(
        cls, tournament: Tournament, names: Sequence[str], own_sides: tuple[int, ...] = ()
    ) -> Field:
        """A tournament without the bots of these names.

        In a lineup the candidate takes the sides of the first that is there, or else one more.
        """
        wanted = [folded(name) for name in names]
        if own_sides or not tournament.format.varies_copies:
            rivals = [entry for entry in tournament.bots if folded(entry.name) not in wanted]
            return cls.against(tournament, rivals, own_sides)
        lineup = {folded(e.name): (e, n) for e, n in zip(tournament.bots, tournament.format.copies)}
        own = next((name for name in wanted if name in lineup), None)
        if tournament.teams and not own:
            raise ArenaError(f"{tournament.file}: its lineup has no team for {names[0]} to take.")
        own_copies = lineup.pop(own)[1] if own else (1,)
        tables = []
        for copies, *counts in product(own_copies, *(counts for _, counts in lineup.values())):
            seated = [e for (e, _), count in zip(lineup.values(), counts) for _ in range(count)]
            if copies and seated:
                tables.append(OpenTable(tuple(seated), copies))
                tournament.game._require_seats(sides_at(tables[-1].sides, tournament.teams).seats)
        if not tables:
            raise ArenaError(f"{tournament.file}: its lineup has no opponent for {names[0]}.")
        return cls(tournament, tuple(tables))

    @property
    def fewest_seats(self) -> int:
        return sides_at(min(table.sides for table in self.tables), self.settings.teams).seats

    @property
    def rivals(self) -> list[Entry]:
        return list({e.name: e for table in self.tables for e in table.rivals}.values())

    @property
    def objective(self) -> str:
        return self.settings.rank_by or self.settings.game.objective


def candidate(entry: Entry, number: int) -> Entry:
    """All candidates meet the same deals. No bot's name has a dot, so this one is free."""
    return replace(entry, name=f"{entry.name}.{number}", placeholder=PLACEHOLDER)
