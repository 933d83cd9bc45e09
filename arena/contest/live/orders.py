"""What the record asks of the engine at this moment."""

import logging
import time
from dataclasses import dataclass
from datetime import UTC, datetime

from arena.contest.deadlines import Deadlines
from arena.contest.entries import put_in_bots
from arena.contest.live.challenges import Challenge, open_challenges
from arena.contest.record import Record
from arena.contest.terms import Terms
from arena.errors import ArenaError
from arena.plugins.finding import folded
from arena.plugins.source import Entry

_SHORTEST_GAP, _LONGEST_GAP = 0.1, 1
"""Seconds between reads. The workers wait during one, so after a slow one the gap is longer."""

log = logging.getLogger("arena")


@dataclass(frozen=True)
class Mode:
    is_paused: bool = False
    final_salt: str = ""
    """Once the last deadline has passed and every upload is checked. A new deadline gives a new
    final, on other deals."""


class Orders:
    def __init__(self, terms: Terms, record: Record) -> None:
        self._terms, self._record = terms, record
        self._next_read = 0.0
        self._closing: datetime | None = None
        self._is_paused = self._is_checking = False
        self._own: list[Entry] = []
        """The organiser's bots."""
        self.entries: list[Entry] = []
        """The entrants' bots, the newest last."""
        self.uploads: dict[str, int] = {}
        """By a bot's name, the number of its upload."""
        self.names: dict[int, str] = {}
        """By an entrant's number, their bot's."""
        self.former_names: set[str] = set()
        """Of entrants' bots that do not play now."""
        self.challenges: list[Challenge] = []
        self.mode = Mode()

    @property
    def field(self) -> list[Entry]:
        return [*self._own, *self.entries]

    def refresh(self) -> None:
        if (started := time.monotonic()) < self._next_read:
            return
        # Taken first: an upload that was in time is in the record soon after, and is then read.
        now = datetime.now(UTC)
        if self._record.has_changed():
            self._read()
        closing = self._closing
        is_closed = closing and (now - closing).total_seconds() > 1 and not self._is_checking
        self.mode = Mode(
            self._is_paused, f"final {closing.timestamp()}" if closing and is_closed else ""
        )
        spent = time.monotonic() - started
        self._next_read = started + spent + min(max(_SHORTEST_GAP, 20 * spent), _LONGEST_GAP)

    def _read(self) -> None:
        record, terms = self._record, self._terms
        # Before the entries are read, which a check changes as it stops waiting.
        self._is_checking = bool(record.db.execute("SELECT 1 FROM waiting LIMIT 1").fetchall())
        facts, playing, t = record.facts(), record.playing(), terms.tournament
        self._is_paused = facts.get("paused") == "yes"
        self._closing = Deadlines.of(t.deadline, facts).last(record.entrants())
        self.challenges = open_challenges(record)
        uploads = {entrant.bot: upload.number for entrant, upload in playing}
        names = {entrant.number: entrant.bot for entrant, _ in playing}
        if (uploads, names) == (self.uploads, self.names) and self._next_read:
            return
        known, ever = {(e.name, e.source.digest): e for e in self.entries}, set(record.bot_names())
        entries = [known.get((e.bot, u.digest)) or terms.entry_of(e, u) for e, u in playing]
        new = [entry for entry in entries if (entry.name, entry.source.digest) not in known]
        try:
            put_in_bots(t.workspace, t.game, new, ever - uploads.keys() - self.former_names)
        except (ArenaError, OSError) as error:  # the games need only the record's own copies
            log.error("bots/ is not up to date: %s", error)
        self.former_names = ever - uploads.keys()
        theirs = set(map(folded, ever))
        self._own = [entry for entry in t.bots if folded(entry.name) not in theirs]
        self.entries = [entry for entry in entries if entry.role or not terms.has_roles]
        self.uploads, self.names = uploads, names
