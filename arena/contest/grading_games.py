"""The games behind the grades: every student meets each baseline, all on the same deals."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from arena.errors import ArenaError
from arena.games.sides import sides_of
from arena.plugins.source import Entry
from arena.tournament.formats.gauntlet import Gauntlet
from arena.tournament.formats.schedule import Schedule
from arena.tournament.model import Tournament
from arena.tournament.roles import filled
from arena.tournament.tables import Meeting

_PLACEHOLDER = "(student)"
"""No bot can have this name, and no other command draws deals for it."""
_GAMES_ON_A_LADDER = 100
"""There `games` is only the size of one meeting."""


@dataclass(frozen=True)
class _AgainstBaselines(Gauntlet):
    def rounds(self, schedule: Schedule) -> Iterator[list[Meeting]]:
        baselines = [entry for entry in schedule.bots if not entry.placeholder]
        if broken := [entry.name for entry in baselines if entry.name in schedule.absent]:
            raise ArenaError(
                f"the baseline {broken[0]} could not load, so nobody was graded. To see why: "
                f"arena check {broken[0]} --tournament FILE"
            )
        return schedule.one_round(
            seated
            for student in schedule.bots
            for baseline in (baselines if student.placeholder else ())
            if (seated := table_of(student, baseline, baselines, schedule.sides))
        )


def table_of(
    student: Entry, baseline: Entry, baselines: Sequence[Entry], sides: int
) -> list[Entry]:
    """Empty if their roles keep them from meeting. A third role goes to its first baseline."""
    if not student.sides and not baseline.sides:
        return [student, *[baseline] * (sides - 1)]
    if not student.sides or student.sides == baseline.sides:
        return []
    by_role = {entry.sides: entry for entry in (*reversed(baselines), student, baseline)}
    seated = filled(by_role.values())
    return seated if len(seated) == sides else []


def grading_tournament(t: Tournament, students: Sequence[Entry]) -> Tournament:
    games = max(t.games, _GAMES_ON_A_LADDER) if t.format.name == "ladder" else t.games
    rotations = 1 if any(e.sides for e in t.baselines) else sides_of(t.game, t.seats).count
    return replace(
        t,
        bots=(*t.baselines, *(replace(entry, placeholder=_PLACEHOLDER) for entry in students)),
        format=_AgainstBaselines(frozenset([entry.name for entry in students])),
        games=-(-games // rotations) * rotations,
        moves="all",
        stop_early=False,
        new_processes=True,
        notices=(),
    )
