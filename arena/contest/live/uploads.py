"""Taking an upload. It waits in the record, as it came, until a checker has dealt with it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from arena.contest.entries import keep_files, kept_path
from arena.contest.live.refusals import NotAllowed, NotFound, TooLarge, TooMany
from arena.contest.record import Entrant, Record, Upload
from arena.contest.terms import Terms
from arena.dates import moment_text
from arena.decoding import decode_python
from arena.errors import ArenaError
from arena.files import files_of
from arena.plugins.source import PYTHON_ENTRY
from arena.text import clip

SITE = "the server"
MOST_MB, MOST_AN_HOUR, MOST_KEPT_MB = 10, 30, 500
"""The last two are for each entrant."""
MOST_EDITED = 200_000
"""Bytes, for the editor in the page."""
_LONGEST_NAME = 48
_LINES_AROUND = 2


def require_open_to(entrant: Entrant, terms: Terms) -> None:
    if entrant.is_disabled:
        raise NotAllowed("The organiser has disabled your entry.")
    deadline = terms.deadlines.of_entrant(entrant)
    if deadline and datetime.now(UTC) > deadline:
        raise NotAllowed(f"The deadline has passed. It was {moment_text(deadline)}.")


def require_room(uploads: Sequence[Upload]) -> None:
    hour_ago = datetime.now(UTC) - timedelta(hours=1)
    recent = [u.received for u in uploads if u.site == SITE and u.received > hour_ago]
    if len(recent) >= MOST_AN_HOUR:
        wait = (recent[-MOST_AN_HOUR] - hour_ago).total_seconds()
        raise TooMany(f"The limit is {MOST_AN_HOUR} uploads an hour.", wait)
    if sum({u.digest or u.number: u.size for u in uploads}.values()) > MOST_KEPT_MB << 20:
        raise TooLarge(f"Your versions have reached the limit of {MOST_KEPT_MB} MB in all.")


def receive(record: Record, terms: Terms, entrant: Entrant, name: str, data: bytes) -> Upload:
    """It is on the disk when this returns."""
    if len(data) > MOST_MB << 20:
        raise TooLarge(f"The limit for an upload is {MOST_MB} MB.")
    name = re.split(r"[/\\]", name)[-1][-_LONGEST_NAME:].lstrip(".") or PYTHON_ENTRY
    return _queued(record, terms, entrant, data, main=name, size=len(data))


def go_back(record: Record, terms: Terms, entrant: Entrant, number: int) -> Upload:
    """An earlier version comes again as the newest. The games that it had then count again."""
    old = version_of(record, entrant, number)
    if not old.digest:
        raise ArenaError(f"Version {number} holds no bot.")
    return _queued(record, terms, entrant, None, digest=old.digest, main=old.main, size=old.size)


def receive_edit(
    record: Record, terms: Terms, entrant: Entrant, text: str, old: Upload | None
) -> Upload:
    """`text` takes the place of the main file of the `old` version, whose other files stay."""
    data = text.replace("\r\n", "\n").encode(errors="replace")
    if len(data) > MOST_EDITED:
        raise TooLarge(f"The editor takes {MOST_EDITED:,} bytes. Upload a longer bot as a file.")
    if not (old and old.digest and (folder := kept_path(terms.folder, old.digest)).is_dir()):
        return receive(record, terms, entrant, PYTHON_ENTRY, data)
    require_open_to(entrant, terms)
    require_room(record.uploads_of(entrant.number))
    files = {name: Path(file).read_bytes() for name, file in files_of(str(folder))}
    digest = keep_files(terms.folder, files | {PYTHON_ENTRY: data})
    return _queued(record, terms, entrant, None, digest=digest, main=PYTHON_ENTRY, size=old.size)


def _queued(
    record: Record,
    terms: Terms,
    entrant: Entrant,
    data: bytes | None,
    *,
    main: str,
    size: int,
    digest: str = "",
) -> Upload:
    with record.changing():
        require_open_to(entrant, terms)
        require_room(own := record.uploads_of(entrant.number))
        now = datetime.now(UTC)
        new = Upload(0, entrant.number, len(own) + 1, now, digest, size, main, site=SITE, time=now)
        serial = record.save_upload(new)
        record.db.execute("INSERT INTO waiting VALUES (?, ?, ?)", (serial, entrant.number, data))
    return replace(new, serial=serial)


def check_failures_again(record: Record, terms: Terms) -> None:
    """A last upload may pass now, if the game, the library or the limits have changed."""
    with record.changing():
        for entrant in record.entrants():
            own = record.uploads_of(entrant.number)
            if not own or (last := own[-1]).checked_under == terms.of_check(entrant):
                continue
            if last.site == SITE and last.digest and last.problem:
                with suppress(NotAllowed):
                    require_open_to(entrant, terms)
                    record.save_upload(replace(last, problem="", report="", checked_under=None))
                    row = last.serial, entrant.number
                    record.db.execute("INSERT INTO waiting VALUES (?, ?, NULL)", row)


def version_of(record: Record, entrant: Entrant, number: int) -> Upload:
    own = record.uploads_of(entrant.number)
    if not 0 < number <= len(own):
        raise NotFound(f"{entrant.bot} has no version {number}.")
    return own[number - 1]


def state_of(upload: Upload, entrant: Entrant) -> str:
    if upload.number == entrant.playing:
        return "playing"
    if upload.problem:
        return "failed"
    return "checking" if upload.site == SITE and not upload.passed else "replaced"


def code_of(terms: Terms, upload: Upload, name: str = PYTHON_ENTRY) -> str | None:
    """The text of its one file, or of this one in its folder. None if it is too long to show."""
    if not upload.digest:
        return None
    path = kept_path(terms.folder, upload.digest)
    files = dict(files_of(str(path)))
    file = files.get(name if path.is_dir() else "")
    if not file or Path(file).stat().st_size > MOST_EDITED:
        return None
    text = decode_python(Path(file).read_bytes())
    return text and re.sub(r"\r\n?", "\n", text.lstrip("\ufeff"))


class CodeLine(NamedTuple):
    number: int
    text: str
    is_blamed: bool


def failing_lines(terms: Terms, upload: Upload) -> list[CodeLine]:
    """The line that its check names, with those around it."""
    file = r'bots/[^/]+/[^/:"]+(?:/([^:"]+))?'
    place = re.match(rf"\w+: {file}:(\d{{1,9}}):", upload.problem)
    if upload.problem.startswith("timeout"):  # whose line is only in the stack that it printed
        place = re.search(rf'File "{file}", line (\d{{1,9}}) in', upload.report)
    if not (place and (code := code_of(terms, upload, place[1] or PYTHON_ENTRY))):
        return []
    return [
        CodeLine(number, clip(text, 200), number == int(place[2]))
        for number, text in enumerate(code.splitlines(), 1)
        if abs(number - int(place[2])) <= _LINES_AROUND
    ]
