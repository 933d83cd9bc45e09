"""`arena import`: from a course site's download to checked entries in bots/."""

import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from arena.contest.downloads.main_file import KnownCode, bot_among
from arena.contest.downloads.matching import Matcher, Matches
from arena.contest.downloads.reading import Download, opened
from arena.contest.downloads.senders import Attempt, Sender
from arena.contest.downloads.unpacking import unpacked
from arena.contest.enrolling import enrol
from arena.contest.entries import keep_files, put_in_bots
from arena.contest.record import Entrant, Record, Upload, contests_root
from arena.contest.roster import Student, key, read_roster
from arena.contest.sheets import read_bytes, read_sheet
from arena.contest.statuses import Row, row_of
from arena.contest.terms import Terms
from arena.contest.upload_checks import check_uploads
from arena.errors import ArenaError
from arena.locks import locked
from arena.plugins.finding import folded
from arena.results.csv_files import write_rows
from arena.running.runner import Watcher
from arena.text import counted, some_of
from arena.tournament.model import Tournament
from arena.tournament.reading import read_settings, read_tournament


@dataclass
class Imported:
    folder: Path
    rows: list[Row] = field(default_factory=list)
    unmatched: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def import_download(
    download: Path,
    file: str,
    workspace: Path,
    watcher: Watcher,
    *,
    roster: str | None = None,
    dry_run: bool = False,
    latest: bool = False,
) -> Imported:
    t = read_settings(file, workspace)
    zone = t.deadline.tzinfo if t.deadline else None
    students = read_roster(read_sheet(read_bytes(roster), roster), zone) if roster else []
    done = Imported(contests_root(workspace) / t.name)
    with _record_of(done.folder, dry_run) as record:
        # Until the whole download has been read, an error leaves the record as it was.
        with record.db:
            if students:
                done.notices += enrol(record, t, students, is_a_roster=True)
            matcher = Matcher(record.entrants())
            with opened(download, matcher.names_known, matcher.knows, zone) as found:
                matches = _matched(record, t, matcher, found, done)
                entrants = record.entrants()
                terms = Terms(file, workspace, [entrant.bot for entrant in entrants])
                terms.folder = record.folder
                _take_uploads(record, terms, matches, students)
        present = [entrant for entrant in entrants if entrant.number in matches.attempts]
        done.notices += check_uploads(record, terms, present, watcher, only_the_last=latest)
        done.rows = list(_settle(record, terms, matches, latest))
        done.notices += _on_times(terms, record, present)
        if not dry_run:
            done.notices += _enter(record, terms, file)
            write_rows(record.folder / "import.csv", Row._fields, done.rows)
    return done


@contextmanager
def _record_of(folder: Path, dry_run: bool) -> Iterator[Record]:
    if not dry_run:
        busy = f"{folder} is in use by another import, or by a server. Wait for it, or stop it."
        with Record(folder) as record, locked(folder, busy):
            yield record
        return
    with tempfile.TemporaryDirectory(prefix="arena-") as copy:
        if Record.exists(folder):
            with Record(folder) as record:
                record.copy_to(Path(copy))
        with Record(Path(copy)) as record:
            for kept in folder.glob("entries/[!.]*"):
                (link := Path(copy, "entries", kept.name)).parent.mkdir(exist_ok=True)
                link.symlink_to(kept.resolve())
            yield record


def _matched(
    record: Record, t: Tournament, matcher: Matcher, found: Download, done: Imported
) -> Matches:
    if not any(entrant.on_roster for entrant in record.entrants()):
        new = {s.id: _as_a_student(s) for s in found.senders if not matcher.has_a_key_of(s)}
        enrol(record, t, list(new.values()), is_a_roster=False)
        matcher = Matcher(record.entrants())
        done.notices.append(
            "There is no roster, so whoever handed in nothing has no row. Give one with --roster."
        )
    matches = matcher.match(found.senders)
    done.unmatched = [*matches.strangers, *found.strays]
    if not matches.attempts and not matches.doubts:
        raise ArenaError(
            "nothing in the download could be matched to a student, so nothing was changed. It "
            f"holds: {some_of(done.unmatched, 5)}. Give it as the course site gave it, with that "
            "site's roster; or name each file or folder by its student's id."
        )
    return matches


def _as_a_student(sender: Sender) -> Student:
    keys = {each for each in sender.keys if each[0] not in ("mailbox", "alias", "group")}
    email = next((value for kind, value in keys if kind == "email" and "@" in value), "")
    return Student(
        sender.id, sender.name or sender.id, frozenset({*keys, key("id", sender.id)}), email
    )


def _take_uploads(
    record: Record, terms: Terms, matches: Matches, students: Sequence[Student]
) -> None:
    known, uploads = terms.known_code(), record.uploads()
    marked_late = {student.id: student.marked_late for student in students}
    shared = Counter(id(attempt) for attempts in matches.attempts.values() for attempt in attempts)
    for entrant in record.entrants():
        own = uploads[entrant.number]
        for attempt in _in_order(matches.attempts.get(entrant.number, [])):
            if _is_superseded(attempt, own):
                continue
            new = _upload_of(attempt, entrant, len(own) + 1, terms, known)
            if attempt.site == "Moodle":
                new = replace(new, marked_late=marked_late.get(entrant.id))
            if shared[id(attempt)] > 1:
                new = replace(new, team=_team_of(attempt, matches))
            # What the organiser has since put in its place is not undone by the same download.
            known_as = [*own[-1:], *[u for u in own if u.site == new.site][-1:]]
            if old := next((u for u in known_as if _is_the_same(u, new)), None):
                own[old.number - 1] = _handed_in_again(old, new)
                record.save_upload(own[old.number - 1])
            else:
                own.append(replace(new, serial=record.save_upload(new)))


def _team_of(attempt: Attempt, matches: Matches) -> str:
    numbers = [n for n, own in matches.attempts.items() if any(a is attempt for a in own)]
    return " ".join(map(str, sorted(numbers)))


def _in_order(attempts: list[Attempt]) -> list[Attempt]:
    """Those whose order is not known are taken as one, in which two bots are then a doubt."""
    if len(attempts) > 1 and any(attempt.order is None for attempt in attempts):
        members = [
            member.at(f"copy {number}", *member.parts)
            for number, attempt in enumerate(attempts, 1)
            for member in attempt.members
        ]
        return [replace(attempts[-1], members=members, order=None)]
    return sorted(attempts, key=lambda attempt: attempt.order or 0)


def _is_superseded(attempt: Attempt, uploads: list[Upload]) -> bool:
    """Whether a later attempt has been imported already."""
    positions = [u.position for u in uploads if u.site == attempt.site and u.position is not None]
    return attempt.order is not None and attempt.order < max(positions, default=attempt.order)


def _upload_of(
    attempt: Attempt, entrant: Entrant, number: int, terms: Terms, known: KnownCode
) -> Upload:
    upload = Upload(0, entrant.number, number, datetime.now(UTC), site=attempt.site)
    upload = replace(
        upload, time=attempt.time, position=attempt.order, marked_late=attempt.marked_late
    )
    try:
        bot = bot_among(unpacked(attempt.members), known, attempt.earlier)
        return replace(upload, digest=keep_files(terms.folder, bot.files), main=bot.main)
    except ArenaError as error:
        return replace(upload, problem=str(error))


def _is_the_same(old: Upload, new: Upload) -> bool:
    return old.digest == new.digest and bool(new.digest or old.problem == new.problem)


def _handed_in_again(old: Upload, new: Upload) -> Upload:
    """Code that was there in time does not become late by coming again."""
    if old.marked_late is None or (new.position is not None and new.position == old.position):
        old = replace(old, marked_late=new.marked_late)
    if new.position is not None:
        old = replace(old, position=new.position, site=new.site)
    return replace(old, time=old.time or (new.time if old.marked_late is None else None))


def _settle(record: Record, terms: Terms, matches: Matches, latest: bool) -> Iterator[Row]:
    """Choose the upload that plays for each who is in the download."""
    uploads = record.uploads()
    # A site's download has everyone's work, so its doubts replace those of the one before.
    is_whole = any(attempt.site for own in matches.attempts.values() for attempt in own)
    with record.db:
        for before in record.entrants():
            entrant, own = before, uploads[before.number]
            if is_present := entrant.number in matches.attempts:
                usable = (
                    [u for u in own[-1:] if u.digest] if latest else [u for u in own if u.passed]
                )
                entrant = replace(entrant, playing=usable[-1].number if usable else None, doubt="")
            doubt = matches.doubts.get(entrant.number, "" if is_whole else entrant.doubt)
            entrant = replace(entrant, doubt=doubt)
            if entrant != before:
                record.save_entrant(entrant)
            yield row_of(terms, entrant, own, entrant.playing != before.playing, is_present)


def _on_times(terms: Terms, record: Record, present: list[Entrant]) -> list[str]:
    uploads = record.uploads()
    unknown = [e for e in present if terms.lateness(e, uploads[e.number][-1])[0] is None]
    if not unknown:
        return []
    of_moodle = any(uploads[entrant.number][-1].site == "Moodle" for entrant in unknown)
    return [
        f"The download has no time for the work of {counted(len(unknown), 'student')}, so that "
        "could not be held against the deadline."
        + " Moodle's grading worksheet, in English, says who was overdue: give it as --roster."
        * of_moodle
    ]


def _enter(record: Record, terms: Terms, file: str) -> Iterator[str]:
    t, uploads = terms.tournament, record.uploads()
    playing = [
        terms.entry_of(entrant, uploads[entrant.number][entrant.playing - 1])
        for entrant in record.entrants()
        if entrant.playing
    ]
    if moved := put_in_bots(t.workspace, t.game, playing, record.bot_names()):
        yield f"These bots had been changed by hand, and are in replaced/: {some_of(moved, 10)}."
    if terms.says_trusted:
        yield (
            f'Warning: {t.file} says "trusted: true", so arena run would play the entries with no '
            "sandbox. Remove that line."
        )
    in_a_run = {folded(e.name) for e in read_tournament(file, t.workspace, bots_optional=True).bots}
    if in_a_run and (left_out := [e.name for e in playing if folded(e.name) not in in_a_run]):
        yield (
            f'arena run would leave out {some_of(left_out, 5)}. To enter everyone, put "all" '
            f'under "{"roles" if terms.has_roles else "bots"}" in {t.file}.'
        )
