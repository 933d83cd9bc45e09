"""The ladder: round by round it pairs bots of about equal skill, where a game tells most.

Its meetings are stored in the order that they were planned. A run first goes through the stored
ones that are between its own versions of the bots, and then plans more. So stopping a run, or
raising the budget, leads to the same games as one unbroken run would have.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Self

from arena.games.interface import Game
from arena.rng import seeded
from arena.tournament.formats.base import Format
from arena.tournament.formats.ladder_pairing import Pairing
from arena.tournament.formats.schedule import Schedule
from arena.tournament.keys import Keys
from arena.tournament.roles import Role, count_every_table
from arena.tournament.tables import Meeting

MAX_BUDGET = 2_000_000
FIRST_GAMES = 20
"""What a new bot gets even if the budget is spent, unless that is more than the others had."""
_GROWTH = 0.15
"""A round adds about this share to the games so far, so that the skills are seldom fitted."""
_CATCHING_UP = 0.75
"""A bot with less than this share of the usual number of games has rounds to itself."""


@dataclass(frozen=True)
class Ladder(Format):
    name = "ladder"
    key = "budget"
    needs_key = True
    ranked_by = "rating"
    caution = "On a ladder each bot meets its near equals, so the share that it won says little."
    cure_for_too_many_tables = 'Lower "budget".'
    cure_for_separate_groups = 'More tables would join them: raise "budget".'

    budget: int = 0

    @classmethod
    def read(cls, keys: Keys) -> Self:
        return cls(keys["budget"].whole("budget", 1, MAX_BUDGET))

    def usual_games(self, sides: int) -> int:
        return sides

    def count_tables(self, roles: Sequence[Role]) -> int:
        at_table = sum(role.at_table for role in roles)
        return min(count_every_table(roles), -(-self.budget // at_table))

    def notices(self, game: Game, rank_by: str | None) -> Iterator[str]:
        if rank_by in ("score", "wins"):
            yield (
                f"On a ladder each bot meets its near equals, so rank_by: {rank_by} does not rank "
                'them fairly. Rank by rating, or use "format: balanced".'
            )
        elif rank_by is None and game.objective == "score":
            yield (
                f"A ladder ranks by who finishes ahead, but {game.name} is played for score. To "
                'rank by mean score, use "format: balanced".'
            )

    def rounds(self, schedule: Schedule) -> Iterator[list[Meeting]]:
        bots = sorted(schedule.present, key=lambda entry: entry.name)
        roles = [role.without(schedule.absent) for role in schedule.roles]
        if not count_every_table(roles):
            return
        share = self.budget * schedule.sides // len(bots)
        spending = _Spending(self.budget, max(min(FIRST_GAMES, share - schedule.games), 1))
        pairing = Pairing(bots, roles, schedule.opening_lines)
        planned = schedule.past.planned(bots)
        schedule.go_on_after(planned)
        while True:
            if meetings := list(filter(spending.allows, planned)):
                schedule.games_to_come = max(self.budget - spending.total, 0)
                yield meetings
            games = [spending.games[entry.name] for entry in bots]
            spent = spending.total >= self.budget
            least = spending.first_games if spent else _CATCHING_UP * median(games) - schedule.games
            behind = [bot for bot, count in enumerate(games) if count < least]
            if spent and not behind:
                return
            for meeting in meetings:
                pairing.add(meeting.table, schedule.past.records(meeting))
            rng = seeded(f"ladder {schedule.seed} {spending.total}")
            turns = [max(int(_GROWTH * count / schedule.games), 1) for count in games]
            if behind:
                tables = pairing.tables_for([b for b in behind for _ in range(turns[b])], rng)
            else:
                tables = pairing.tables_for_all(min(turns), games, schedule.games, rng)
            planned = schedule.meetings([bots[bot] for bot in table] for table in tables)
            schedule.past.plan(planned)


class _Spending:
    def __init__(self, budget: int, first_games: int) -> None:
        self._budget = budget
        self.first_games = first_games
        self.total = 0
        self.games: Counter[str] = Counter()

    def allows(self, meeting: Meeting) -> bool:
        """If so, the meeting is counted."""
        names = [entry.name for entry in meeting.table.bots]
        if self.total >= self._budget and all(self.games[n] >= self.first_games for n in names):
            return False
        self.total += len(meeting)
        self.games.update(dict.fromkeys(names, len(meeting)))
        return True
