"""What every layout of a download is read into."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from pathlib import Path

from arena.contest.downloads.members import Member
from arena.contest.roster import Key


@dataclass(frozen=True)
class Attempt:
    """What a student handed in at one time."""

    site: str
    """Empty for files that the organiser has named."""
    members: list[Member]
    """By their paths within it."""
    time: datetime | None = None
    order: float | None = None
    """Higher for a student's later attempt at the same site."""
    marked_late: bool | None = None
    sender: str = ""
    """As `Sender.id`, and the next as `Sender.shown`. Matching fills them in."""
    shown: str = ""
    earlier: frozenset[str] = frozenset()
    """The members that came with an earlier attempt. A bot among the others goes before theirs."""


@dataclass
class Sender:
    """Someone as the download names them."""

    shown: str
    """A file or folder of theirs."""
    keys: list[Key]
    """The first is the site's own for them."""
    id: str
    name: str = ""
    attempts: list[Attempt] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    """Of a name that a person gave, in which any student may be mentioned."""


@dataclass(frozen=True)
class Folder:
    """One folder of the download."""

    name: str
    inside: dict[str, list[Member]]
    """By the name of each file or folder in it: the members, with paths that start at that name."""
    on_disk: Path | None
    names_known: Collection[str]
    """The values of the roster's keys."""
    zone: tzinfo | None

    def matching(self, pattern: re.Pattern[str]) -> Iterator[tuple[re.Match[str], list[Member]]]:
        for name, members in self.inside.items():
            if match := pattern.fullmatch(name):
                yield match, members


Found = tuple[list[Sender], Collection[str]]
"""The senders, and the names in the folder that they account for."""
