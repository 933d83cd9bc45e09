"""Sides: what the bots at a table play. A side is one seat, unless the game has teams."""

from __future__ import annotations

import inspect
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from arena.errors import ArenaError, suggestion
from arena.games.blame import definition, described
from arena.games.interface import Game, Outcome, places_by
from arena.text import clip
from arena.values import to_whole


@dataclass(frozen=True)
class Sides:
    of_seat: tuple[int, ...]
    """Each seat's side. Sides are numbered from 0, in the order of their first seats."""

    @classmethod
    def of_teams(cls, teams: Iterable[object]) -> Sides:
        numbers: dict[object, int] = {}
        return cls(tuple([numbers.setdefault(team, len(numbers)) for team in teams]))

    @cached_property
    def seats(self) -> int:
        return len(self.of_seat)

    @cached_property
    def count(self) -> int:
        return max(self.of_seat) + 1

    @cached_property
    def has_teams(self) -> bool:
        return self.count < self.seats

    @cached_property
    def members(self) -> list[list[int]]:
        """Each side's seats."""
        members: list[list[int]] = [[] for _ in range(self.count)]
        for seat, side in enumerate(self.of_seat):
            members[side].append(seat)
        return members

    def team_of(self, seat: int) -> list[int]:
        return self.members[self.of_seat[seat]]

    def by_side(self, outcome: Outcome) -> Outcome:
        """A team has the place of its best seat, and the mean of its seats' scores."""
        if not self.has_teams:
            return outcome
        scores = [math.fsum(outcome.scores[s] for s in team) / len(team) for team in self.members]
        places = places_by([-min(outcome.places[s] for s in team) for team in self.members])
        # Partners who share the first place leave `from_scores` with no winner.
        together = outcome.places.count(1) > 1 and places.count(1) == 1
        winner = places.index(1) if together or outcome.winner is not None else None
        return Outcome(tuple(scores), places, winner, outcome.rounds, outcome.reason)

    def by_seat(self, verdict: Outcome, played: Outcome | None = None) -> Outcome:
        """A verdict on the sides, for their seats. Those keep their own scores from `played`,
        where the verdict has left their side's alone."""
        if not self.has_teams:
            return verdict
        scores = [verdict.scores[side] for side in self.of_seat]
        if played:
            unchanged = [a == b for a, b in zip(verdict.scores, self.by_side(played).scores)]
            scores = [
                own if unchanged[side] else given
                for side, own, given in zip(self.of_seat, played.scores, scores)
            ]
        winner = None if verdict.winner is None else self.members[verdict.winner][0]
        if winner is not None and played and played.winner in self.team_of(winner):
            winner = played.winner
        places = tuple([verdict.places[side] for side in self.of_seat])
        return Outcome(tuple(scores), places, winner, verdict.rounds, verdict.reason)


@cache
def one_seat_each(seats: int) -> Sides:
    return Sides(tuple(range(seats)))


def sides_of(game: Game, seats: int) -> Sides:
    teams, _ = _teams(game, seats)
    return one_seat_each(seats) if teams is None else Sides.of_teams(teams)


def team_labels(game: Game, seats: int) -> Sequence[int | str]:
    """Each seat's team, as the game names it."""
    return _teams(game, seats)[0] or range(seats)


def sides_at(count: int, with_teams: Iterable[Sides]) -> Sides:
    """Those of a table with so many sides, in a tournament whose teams are these."""
    return next((sides for sides in with_teams if sides.count == count), one_seat_each(count))


def why_teams_are_ignored(game: Game, seats: int) -> str | None:
    """A game may use the name `teams` for something else, so this is no error."""
    if why := _teams(game, seats)[1]:
        return (
            f"{definition(type(game), 'teams')}: {why}, so each seat plays for itself. To have "
            "teams, define teams(self, seats) to give each seat's team, as in (0, 1, 0, 1)."
        )
    return None


def _teams(game: Game, seats: int) -> tuple[Sequence[int | str] | None, str]:
    if (declared := getattr(game, "teams", None)) is None:
        return None, ""
    if not inspect.isroutine(declared):
        return None, "teams is not a method"
    try:
        teams = declared(seats)
    except Exception as error:
        return None, f"teams({seats}) raised {described(error)}"
    if teams is None:
        return None, ""
    if isinstance(teams, Sequence) and len(teams) == seats and _are_labels(teams):
        return teams, ""
    return None, f"teams({seats}) gave {clip(repr(teams), 60)}"


def _are_labels(values: Iterable[object]) -> bool:
    return all(isinstance(value, int | str) for value in values)


def role_names(game: Game, seats: int) -> Sequence[str]:
    """A name for each seat; or none, if the game has no `roles` or uses that name otherwise."""
    names = getattr(game, "roles", None)
    fits = isinstance(names, tuple | list) and all(isinstance(name, str) for name in names)
    return names[:seats] if names and fits and len(names) >= seats else ()


def sides_of_role(game: Game, seats: int, role: str) -> tuple[str, tuple[int, ...]]:
    """From a name in `Game.roles`, or a seat's number: the role as it is spelt, and its sides."""
    names, sides = role_names(game, seats), sides_of(game, seats)
    held = [seat for seat, name in enumerate(names) if name.casefold() == role.strip().casefold()]
    if held:
        role = names[held[0]]
    elif (seat := to_whole(role)) is not None:
        if not 0 <= seat < seats:
            raise ArenaError(f"there is no seat {seat}: the seats are 0 to {seats - 1}.")
        role, held = str(seat), [seat]
    elif names:
        raise ArenaError(f'{game.name} has no role "{role}". {suggestion(role, names)}')
    else:
        raise ArenaError(
            f'{game.name} has no role "{role}". Give a seat\'s number, from 0 to {seats - 1}, or '
            f'give the game a name for each of its {seats} seats, as in: roles = ("hider", ...)'
        )
    return role, tuple(sorted({sides.of_seat[seat] for seat in held}))
