"""One run of a format: who plays, and what has been played so far."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from arena.plugins.source import Entry
from arena.rng import seeded
from arena.tournament.formats.first_seats import share_out
from arena.tournament.formats.matches import Match, Pair
from arena.tournament.formats.scores import score_of
from arena.tournament.records import Records
from arena.tournament.roles import Role, filled, roles_of
from arena.tournament.tables import Meeting, Table


class PastGames(Protocol):
    """What a format may ask of the store."""

    def records(self, meeting: Meeting) -> Iterable[Records]:
        """The games of a meeting of an earlier round, by side."""

    def planned(self, bots: Sequence[Entry]) -> list[Meeting]:
        """In order, what earlier runs gave to `plan`, as far as it is between these versions of
        the bots and under the present settings."""

    def plan(self, meetings: Sequence[Meeting]) -> None: ...


@dataclass
class Schedule:
    bots: Sequence[Entry]
    absent: Collection[str]
    """The names of the bots that could not load. They never meet anyone."""
    sides: int
    games: int
    objective: str
    seed: int = field(repr=False)
    past: PastGames
    opening_lines: int = 1
    matches: list[Match] = field(default_factory=list)
    """A format that has matches adds each one here when it is decided."""
    games_to_come: int = 0
    """How many the rounds after this one will have, as far as the format says."""
    _next_game: Counter[str] = field(default_factory=Counter)
    """By the table's label."""
    _swapped: set[str] = field(default_factory=set)
    """The tables whose last deal lacks its first game, and not its second."""
    _first_seats: Counter[str] = field(default_factory=Counter)
    """How many more each bot has had than second seats."""

    @property
    def present(self) -> list[Entry]:
        return [entry for entry in self.bots if entry.name not in self.absent]

    @property
    def roles(self) -> list[Role]:
        return roles_of(self.bots, self.sides)

    def meetings(self, tables: Iterable[Iterable[Entry]]) -> list[Meeting]:
        """The next games of a round's tables. One that meets again continues its numbering."""
        meetings = []
        for table in map(Table.of, map(filled, tables)):
            start = self._next_game[table.label]
            if self.games % 2 == 0 and table.label in self._swapped:
                # `games` was odd in an earlier run of a ladder. That deal stays half played.
                self._swapped.remove(table.label)
                self._next_game[table.label] = start = start + 1
            self._next_game[table.label] += self.games
            meetings.append(Meeting(table, start, start + self.games))
        return self._with_first_seats_shared(meetings) if self.games % 2 else meetings

    def go_on_after(self, earlier: Iterable[Meeting]) -> None:
        """Take up the numbering where the meetings of earlier runs left it."""
        for meeting in earlier:
            self._next_game[meeting.table.label] = meeting.stop
            self._note_first_seat(meeting)

    def forget(self, labels: Iterable[str]) -> None:
        """These tables have other versions of their bots now, and start again from game 0."""
        for label in labels:
            del self._next_game[label]
            self._swapped.discard(label)

    def _with_first_seats_shared(self, meetings: list[Meeting]) -> list[Meeting]:
        """A meeting that completes a deal has no choice: it plays the game that is left."""
        duels = [index for index, meeting in enumerate(meetings) if _is_duel(meeting)]
        # A deal that this round both begins and completes is even already.
        counts = Counter((meetings[i].table.label, _half_deal(meetings[i])) for i in duels)
        duels = [i for i in duels if counts[meetings[i].table.label, _half_deal(meetings[i])] == 1]
        for index in duels:
            if (meeting := meetings[index]).start % 2:
                meetings[index] = replace(meeting, swapped=meeting.table.label in self._swapped)
                self._note_first_seat(meetings[index])
        free = [index for index in duels if meetings[index].start % 2 == 0]
        pairs = [_names(meetings[index]) for index in free]
        rng = seeded(f"first seats {self.seed} {self._next_game.total()}")
        for index, pair, first in zip(free, pairs, share_out(pairs, self._first_seats, rng)):
            meetings[index] = replace(meetings[index], swapped=first != pair[0])
            self._note_first_seat(meetings[index])
        return meetings

    def _note_first_seat(self, meeting: Meeting) -> None:
        if len(meeting) % 2 and _is_duel(meeting):
            names, number = _names(meeting), meeting.start % 2 ^ meeting.swapped
            self._first_seats[names[number]] += 1
            self._first_seats[names[1 - number]] -= 1
            self._swapped.discard(meeting.table.label)
            if meeting.swapped and meeting.stop % 2:
                self._swapped.add(meeting.table.label)

    def one_round(self, tables: Iterable[Sequence[Entry]]) -> Iterator[list[Meeting]]:
        """These tables as a round, less any with an absent bot. No round, if none is left."""
        whole = (t for t in tables if not any(entry.name in self.absent for entry in t))
        if meetings := self.meetings(whole):
            yield meetings

    def totals(self, pair: Pair, meeting: Meeting) -> list[float]:
        """What each of the two bots made in a meeting that has been played."""
        totals = score_of(meeting, self.past.records(meeting)).on(self.objective)
        return [totals[entry.name] for entry in pair]


def _is_duel(meeting: Meeting) -> bool:
    """Whether it is of two bots that take turns in the first seat."""
    return meeting.table.copies == (1, 1) and meeting.table.rotations == 2


def _names(meeting: Meeting) -> tuple[str, str]:
    first, second = meeting.table.bots
    return first.name, second.name


def _half_deal(meeting: Meeting) -> int:
    return (meeting.start if meeting.start % 2 else meeting.stop) // 2
