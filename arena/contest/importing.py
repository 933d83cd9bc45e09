"""`arena import`: from a course site's download to checked entries in bots/."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from arena.analysis.csv_files import write_rows
from arena.contest.downloads.matching import Matcher, Matches
from arena.contest.downloads.reading import Download, opened
from arena.contest.downloads.senders import Sender
from arena.contest.enrolling import enrol
from arena.contest.entries import put_in_bots
from arena.contest.record import Entrant, Record
from arena.contest.roster import Student, key, read_roster
from arena.contest.sheets import read_bytes, read_sheet
from arena.contest.statuses import Row, row_of
from arena.contest.taking import take_uploads
from arena.contest.terms import Terms, folder_of
from arena.contest.upload_checks import check_uploads
from arena.errors import ArenaError
from arena.locks import locked
from arena.plugins.finding import folded
from arena.running.runner import Watcher
from arena.text import counted, some_of
from arena.tournament.model import Tournament
from arena.tournament.reading import OpenTournament, read_tournament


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
    t = (opened_file := OpenTournament(file, workspace)).settings
    zone = t.deadline.tzinfo if t.deadline else None
    students = read_roster(read_sheet(read_bytes(roster), roster), zone) if roster else []
    done = Imported(folder_of(opened_file))
    with _record_of(done.folder, dry_run) as record:
        # Until the whole download has been read, an error leaves the record as it was.
        with record.db:
            if students:
                done.notices += enrol(record, t, students, is_a_roster=True)
            matcher = Matcher(record.entrants())
            with opened(download, matcher.names_known, matcher.knows, zone) as found:
                matches = _matched(record, t, matcher, found, done)
                entrants = record.entrants()
                terms = Terms(opened_file, record)
                take_uploads(record, terms, matches, students)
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


def _settle(record: Record, terms: Terms, matches: Matches, latest: bool) -> Iterator[Row]:
    """Choose the upload that plays for each who is in the download."""
    uploads = record.uploads()
    # A site's download has everyone's work, so its doubts replace those of the one before.
    is_whole = any(attempt.site for own in matches.attempts.values() for attempt in own)
    with record.db:
        for before in record.entrants():
            entrant, own = before, uploads[before.number]
            is_present = entrant.number in matches.attempts
            if is_present or ((playing := entrant.playing_among(own)) and not playing.digest):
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
        + " Moodle tells it only for submitted work, in an English worksheet given as --roster."
        * of_moodle
    ]


def _enter(record: Record, terms: Terms, file: str) -> Iterator[str]:
    t, playing = terms.tournament, [terms.entry_of(*pair) for pair in record.playing()]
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
