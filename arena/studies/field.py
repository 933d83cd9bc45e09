"""The opponents that a candidate is measured against."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, combinations_with_replacement, product

from arena.errors import ArenaError
from arena.plugins.finding import folded
from arena.plugins.source import Entry
from arena.tournament.model import Tournament
from arena.tournament.tables import Table

MAX_TABLES = 10_000
PLACEHOLDER = "(candidate)"
"""No bot can have this name."""


@dataclass(frozen=True)
class OpenTable:
    """A table with seats left for the candidate."""

    rivals: tuple[Entry, ...]
    """One for each of their seats."""
    copies: int = 1

    @property
    def seats(self) -> int:
        return len(self.rivals) + self.copies

    def filled_by(self, candidate: Entry) -> Table:
        return Table.of([candidate] * self.copies + list(self.rivals))


@dataclass(frozen=True)
class Field:
    settings: Tournament
    """For its game, limits, mode, workers, seed and `rank_by`."""
    tables: tuple[OpenTable, ...]

    @classmethod
    def against(cls, settings: Tournament, rivals: Sequence[Entry]) -> Field:
        """Every combination of the rivals, with copies only if they are too few for a table."""
        settings.game._require_seats(settings.seats)
        others = settings.seats - 1
        if others and not rivals:
            raise ArenaError("there is no other bot to play against. Name one with --against.")
        enough = len(rivals) >= others
        if math.comb(len(rivals) + (0 if enough else others - 1), others) > MAX_TABLES:
            raise ArenaError(
                f"{len(rivals)} opponents at {settings.seats} seats make over {MAX_TABLES:,} "
                "tables. Name fewer opponents."
            )
        choose = combinations if enough else combinations_with_replacement
        return cls(settings, tuple(map(OpenTable, choose(rivals, others))))

    @classmethod
    def of(cls, tournament: Tournament, names: Sequence[str]) -> Field:
        """A tournament without the bots of these names.

        In a lineup the candidate takes the seats of the first that is there, or else one more.
        """
        wanted = [folded(name) for name in names]
        if not tournament.format.varies_copies:
            rivals = [entry for entry in tournament.bots if folded(entry.name) not in wanted]
            return cls.against(tournament, rivals)
        lineup = {folded(e.name): (e, n) for e, n in zip(tournament.bots, tournament.format.copies)}
        own = next((name for name in wanted if name in lineup), None)
        own_copies = lineup.pop(own)[1] if own else (1,)
        tables = []
        for copies, *counts in product(own_copies, *(counts for _, counts in lineup.values())):
            seated = [e for (e, _), count in zip(lineup.values(), counts) for _ in range(count)]
            if copies and seated:
                tables.append(OpenTable(tuple(seated), copies))
                tournament.game._require_seats(tables[-1].seats)
        if not tables:
            raise ArenaError(f"{tournament.file}: its lineup has no opponent for {names[0]}.")
        return cls(tournament, tuple(tables))

    @property
    def rivals(self) -> list[Entry]:
        return list({e.name: e for table in self.tables for e in table.rivals}.values())

    @property
    def objective(self) -> str:
        return self.settings.rank_by or self.settings.game.objective


def candidate(entry: Entry, number: int) -> Entry:
    """All candidates meet the same deals. No bot's name has a dot, so this one is free."""
    return replace(entry, name=f"{entry.name}.{number}", placeholder=PLACEHOLDER)
