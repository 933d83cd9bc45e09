"""Tables, and the batches that their games are played in."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from arena.plugins.source import Entry

_LARGEST_BATCH = 8
"""In multiples of a table's first batch."""


@dataclass(frozen=True)
class Table:
    """The different bots that meet, in a fixed order, and how many sides each holds."""

    bots: tuple[Entry, ...]
    copies: tuple[int, ...]
    deal_key: str = ""
    """Gives the table other deals. The store sets it from the bots' versions."""

    @classmethod
    def of(cls, seated: Iterable[Entry]) -> "Table":
        """`seated` holds a bot once for each of its sides."""
        seated = list(seated)
        copies = Counter(entry.name for entry in seated)
        entries = {entry.name: entry for entry in seated}.values()
        bots = sorted(entries, key=lambda entry: entry.placeholder or entry.name)
        return cls(tuple(bots), tuple(copies[entry.name] for entry in bots))

    @cached_property
    def sides(self) -> int:
        return sum(self.copies)

    @cached_property
    def has_roles(self) -> bool:
        return any(entry.sides for entry in self.bots)

    @property
    def rotations(self) -> int:
        """The games of one deal."""
        return 1 if self.has_roles else self.sides

    @cached_property
    def label(self) -> str:
        return label_of([entry.name for entry in self.bots], self.copies)

    @cached_property
    def deal_label(self) -> str:
        """What the deals are drawn from: the label, with placeholders in place of names."""
        label = label_of([entry.placeholder or entry.name for entry in self.bots], self.copies)
        return f"{label}\0{self.deal_key}" if self.deal_key else label


def label_of(names: Iterable[str], copies: Iterable[int]) -> str:
    """Sorted names with their copies: `dummie*3 simple_minded`."""
    return " ".join(f"{name}*{n}" if n > 1 else name for name, n in sorted(zip(names, copies)))


def table_hash(label: str) -> str:
    # Ten digits: with six, two of the 7,140 tables of 120 bots would usually share a hash.
    return hashlib.sha256(label.encode()).hexdigest()[:10]


def game_id(label: str, number: int) -> str:
    return f"{table_hash(label)}-{number}"


@dataclass(frozen=True)
class Meeting:
    """A table's games in one round, from `start` up to `stop`."""

    table: Table
    start: int
    stop: int
    swapped: bool = False
    """If it has half of a deal for two sides: whether it takes the deal's other game instead."""

    def __len__(self) -> int:
        return self.stop - self.start

    def parts(self) -> list["Batch"]:
        start, stop = self.start, self.stop
        edges = [(start, stop)]
        if self.swapped and start % 2:
            edges = [(start - 1, start), (start + 1, stop)]
        elif self.swapped:
            edges = [(start, stop - 1), (stop, stop + 1)]
        return [Batch(self.table, *part) for part in edges if part[0] < part[1]]


@dataclass(frozen=True)
class Batch:
    """The games numbered from `start` up to, but without, `stop` at one table."""

    table: Table
    start: int
    stop: int

    def __len__(self) -> int:
        return self.stop - self.start

    def split(self, first_size: int) -> Iterator["Batch"]:
        """Cut at fixed game numbers, which depend on neither the workers nor the games wanted.

        Sizes double at first: a short run still spreads over the workers, and a long one keeps
        many games in step.
        """
        largest = first_size * _LARGEST_BATCH
        start = self.start
        while start < self.stop:
            if start >= largest:
                edge = (start // largest + 1) * largest
            else:
                edge = first_size << (start // first_size).bit_length()
            yield Batch(self.table, start, min(edge, self.stop))
            start = edge
