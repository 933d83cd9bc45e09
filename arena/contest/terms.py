"""A contest's tournament file, read together with its entrants."""

import hashlib
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from arena.contest.deadlines import Deadlines
from arena.contest.downloads.main_file import KnownCode
from arena.contest.entries import is_an_entry, kept_source
from arena.contest.record import Entrant, Record, Upload, contests_root
from arena.contest.starting import starter_text, starter_texts
from arena.dates import moment_text
from arena.files import files_of
from arena.games.library import copy_of
from arena.games.sides import sides_of
from arena.plugins.finding import folded
from arena.plugins.source import BotSource, Entry
from arena.store.fingerprints import settings_fingerprint
from arena.tournament.model import Tournament
from arena.tournament.reading import OpenTournament

_NEWCOMER = "(newcomer)"
"""Shows which role someone gets whom the file does not name."""
_NO_FILES = BotSource("", "", "")


class Terms:
    """Its tournament is never trusted, and its bots are only those of the organiser."""

    def __init__(self, file: OpenTournament, record: Record | None) -> None:
        self.file = file
        names = [entrant.bot for entrant in record.entrants()] if record else []
        read = file.with_any_field([Entry(name, _NO_FILES) for name in (*names, _NEWCOMER)])
        self.deadlines = Deadlines.of(read.deadline, record.facts() if record else {})
        self.says_trusted = read.trusted
        self._places = {folded(e.name): e for e in read.bots if e.source is _NO_FILES}
        own = tuple([entry for entry in read.bots if entry.source is not _NO_FILES])
        self.tournament: Tournament = replace(read, bots=own, trusted=False)
        self.folder = record.folder if record else folder_of(file)
        self._settings = settings_fingerprint(self.tournament, 0), read.seats

    @property
    def places(self) -> list[Entry]:
        """Of the organiser's bots and the entrants', for their roles."""
        return [*self.tournament.bots, *self._places.values()]

    @property
    def has_roles(self) -> bool:
        return any(entry.role for entry in self.places)

    def place_of(self, name: str = _NEWCOMER) -> Entry:
        """With the params and the role that the file gives that name, but no files."""
        place = self._places.get(folded(name)) or self._places.get(_NEWCOMER)
        return replace(place, name=name) if place else Entry(name, _NO_FILES)

    def entry_of(self, entrant: Entrant, upload: Upload) -> Entry:
        source = kept_source(self.folder, upload.digest, self.tournament.game, entrant.bot)
        return replace(self.place_of(entrant.bot), source=source)

    def of_check(self, entrant: Entrant) -> str:
        """A hash of all that the check of one of their uploads depends on."""
        place = self.place_of(entrant.bot)
        text = repr((self._settings, sorted(place.params.items()), place.sides))
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    def starter_for(self, place: Entry) -> str:
        t = self.tournament
        seat = sides_of(t.game, t.seats).members[place.sides[0]][0] if place.sides else None
        return starter_text("MyBot", t.game, t.seats, seat)

    def starters(self) -> list[str]:
        return starter_texts(self.tournament.game, self.tournament.seats)

    def library_code(self) -> list[bytes]:
        library = copy_of(self.tournament.game._library_digest)
        return python_in(library) if library else []

    def known_code(self, *, starter_may_play: bool = False) -> KnownCode:
        t = self.tournament
        own = [e.source.path for e in t.bots if not is_an_entry(t.workspace, Path(e.source.path))]
        examples = [code for path in own for code in python_in(path)]
        return KnownCode(
            self.starters(), examples, self.library_code(), starter_may_play=starter_may_play
        )

    def lateness(self, entrant: Entrant, upload: Upload) -> tuple[bool | None, str]:
        """Whether it came after their deadline, or None if that is not known; and a note on it."""
        deadline = self.deadlines.of_entrant(entrant)
        if deadline and upload.time:
            return upload.time > deadline, _after(upload.time, deadline)
        if (
            deadline
            and upload.received <= deadline
            and (entrant.deadline or not upload.marked_late)
        ):
            return False, ""
        if upload.marked_late and entrant.deadline:
            return (
                True,
                f"{upload.site} marks it late but gives no time: check it against the extension",
            )
        if upload.marked_late is None and not deadline:
            return False, ""
        return upload.marked_late, f"{upload.site} marks it late" * bool(upload.marked_late)


def folder_of(file: OpenTournament) -> Path:
    return contests_root(file.settings.workspace) / file.settings.name


def read_terms(path: str, workspace: Path) -> Terms:
    """With the contest's record, if it has one."""
    if not Record.exists(folder := folder_of(file := OpenTournament(path, workspace))):
        return Terms(file, None)
    with Record(folder) as record:
        return Terms(file, record)


def _after(time: datetime, deadline: datetime) -> str:
    when = moment_text(time.astimezone(deadline.tzinfo).replace(microsecond=0))
    return f"handed in late, at {when}" if time > deadline else ""


def python_in(path: str) -> list[bytes]:
    files = (Path(file) for name, file in files_of(path) if not name or name.endswith(".py"))
    return [file.read_bytes() for file in files if not file.is_symlink()]
