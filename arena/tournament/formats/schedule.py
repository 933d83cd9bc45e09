"""One run of a format: who plays, and what has been played so far."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from arena.plugins.source import Entry
from arena.tournament.formats.matches import Match, Pair
from arena.tournament.formats.scores import Score
from arena.tournament.tables import Batch, Table


@dataclass
class Schedule:
    bots: Sequence[Entry]
    absent: Collection[str]
    """The names of the bots that could not load. They never meet anyone."""
    seats: int
    games: int
    objective: str
    seed: int = field(repr=False)
    score: Callable[[Batch], Score]
    """The result of a meeting of an earlier round."""
    matches: list[Match] = field(default_factory=list)
    """A format that has matches adds each one here when it is decided."""
    _played: Counter[str] = field(default_factory=Counter)

    @property
    def present(self) -> list[Entry]:
        return [entry for entry in self.bots if entry.name not in self.absent]

    def meeting(self, seated: Iterable[Entry]) -> Batch:
        """The next games of these bots: a table that meets again continues its numbering."""
        table = Table.of(seated)
        start = self._played[table.label]
        self._played[table.label] += self.games
        return Batch(table, start, start + self.games)

    def one_round(self, tables: Iterable[Sequence[Entry]]) -> Iterator[list[Batch]]:
        """These tables as a round, less any with an absent bot. No round, if none is left."""
        whole = (t for t in tables if not any(entry.name in self.absent for entry in t))
        if meetings := list(map(self.meeting, whole)):
            yield meetings

    def totals(self, pair: Pair, meeting: Batch) -> list[float]:
        """What each of the two bots made in a meeting that has been played."""
        totals = self.score(meeting).on(self.objective)
        return [totals[entry.name] for entry in pair]
