"""A table for each way to choose how many seats each bot holds."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Self

from arena.documents import Node
from arena.games.interface import Game
from arena.games.sides import sides_of
from arena.plugins.source import Entry
from arena.tournament.entrants import Entrants, copies
from arena.tournament.formats.base import Format
from arena.tournament.formats.schedule import Schedule
from arena.tournament.keys import Keys
from arena.tournament.roles import Role, filled
from arena.tournament.tables import Meeting


@dataclass(frozen=True)
class Lineup(Format):
    name = "lineup"
    key = "lineup"
    needs_key = True
    varies_copies = True
    cure_for_too_many_tables = "Try fewer counts."

    copies: tuple[tuple[int, ...], ...] = ()
    seats_in_teams: tuple[int, ...] = ()
    """The tables' numbers of seats, if `copies` counts teams."""

    def rounds(self, schedule: Schedule) -> Iterator[list[Meeting]]:
        return schedule.one_round(
            [entry for entry, count in zip(schedule.bots, counts) for _ in range(count)]
            for counts in product(*self.copies)
        )

    def count_tables(self, roles: Sequence[Role]) -> int:
        return math.prod(map(len, self.copies))

    def seat_counts(self, seats: int) -> list[int]:
        return list(self.seats_in_teams) or self._totals()

    def _totals(self) -> list[int]:
        sizes = {0}
        for counts in self.copies:
            sizes = {size + count for size in sizes for count in counts}
        return sorted(sizes)

    def seats_for_roles(self, keys: Keys, game: Game, seats: int) -> int:
        counts = [copies(value, game.max_seats) for _, value in keys["lineup"].pairs("lineup")]
        return max(sum(map(max, counts)), game.min_seats)

    def enter_bots(
        self, keys: Keys, game: Game, seats: int, entrants: Entrants
    ) -> tuple[Self, tuple[Entry, ...]]:
        node = keys["lineup"]
        if "seats" in keys:
            keys["seats"].fail('a lineup\'s copies set its seats. Remove "seats".')
        lineup = {}
        for key, value in node.pairs("lineup"):
            if (entry := entrants.named(key)) in lineup:
                key.fail(f'"{entry.name}" is in the lineup twice. Keep one.')
            lineup[entry] = copies(value, game.max_seats)
        settled = replace(self, copies=tuple(lineup.values()))._in_teams(node, game)
        if entrants.have_roles:
            entrants.require_roles(node)
            settled._require_roles_filled(node, list(lineup), game)
        return settled, tuple(lineup)

    def _in_teams(self, node: Node, game: Game) -> Self:
        """The file's copies count seats; or teams, if they are too few to be seats."""
        totals, fewest = self._totals(), sides_of(game, game.min_seats)
        if fewest.has_teams and totals == [fewest.count]:
            return replace(self, seats_in_teams=(game.min_seats,))
        with node.blamed():
            game._require_seats(totals[0])
            game._require_seats(totals[-1])
        tables = [sides_of(game, seats) for seats in totals]
        if not any(sides.has_teams for sides in tables):
            return self
        size, *other_sizes = {len(team) for sides in tables for team in sides.members}
        if not other_sizes and not any(n % size for counts in self.copies for n in counts):
            teams = tuple([tuple([n // size for n in counts]) for counts in self.copies])
        elif sorted(self.copies) == sorted((len(team),) for team in tables[0].members):
            teams = ((1,),) * len(self.copies)
        else:
            sizes = " and ".join(str(len(team)) for team in tables[-1].members[:4])
            node.fail(
                f"one bot fills a whole team, and at {totals[-1]} seats the teams have {sizes} "
                "seats. Give each bot as many seats as its teams have, with teams of one size at "
                "every table."
            )
        return replace(self, copies=teams, seats_in_teams=tuple(totals))

    def _require_roles_filled(self, node: Node, bots: list[Entry], game: Game) -> None:
        sides = sides_of(game, self.seat_counts(0)[-1]).count
        for counts in product(*self.copies):
            seated = filled(entry for entry, count in zip(bots, counts) for _ in range(count))
            held = Counter(entry.sides for entry in seated)
            if len(seated) != sides or any(count != len(of) for of, count in held.items()):
                node.fail(
                    "with roles, a lineup must fill each role's seats exactly, at every table."
                )
