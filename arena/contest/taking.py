"""Adding a download's attempts to the record, as far as they are new."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

from arena.contest.downloads.main_file import KnownCode, bot_among
from arena.contest.downloads.matching import Matches
from arena.contest.downloads.members import Member
from arena.contest.downloads.senders import Attempt
from arena.contest.downloads.unpacking import unpacked
from arena.contest.entries import keep_files
from arena.contest.record import Record, Upload
from arena.contest.roster import Student
from arena.contest.terms import Terms
from arena.errors import ArenaError

_OF_ANOTHER = "it was another student's, and had been matched to them by mistake"


def take_uploads(
    record: Record, terms: Terms, matches: Matches, students: Sequence[Student]
) -> None:
    known, uploads = terms.known_code(), record.uploads()
    marked_late = {student.id: student.marked_late for student in students}
    for entrant in record.entrants():
        own = uploads[entrant.number]
        for at, old in enumerate(own):
            owners = matches.owners.get((old.site, old.sender))
            if old.site and owners and entrant.number not in owners:
                own[at] = replace(
                    old, digest="", main="", remarks="", problem=_OF_ANOTHER, report=""
                )
                record.save_upload(own[at])
        for attempt in _in_order(matches.attempts.get(entrant.number, [])):
            if _is_superseded(attempt, own):
                continue
            team = sorted(matches.teams[attempt.shown]) if attempt.site else []
            new = Upload(
                0,
                entrant.number,
                len(own) + 1,
                datetime.now(UTC),
                site=attempt.site,
                sender=attempt.sender,
                time=attempt.time,
                position=attempt.order,
                marked_late=marked_late.get(entrant.id)
                if attempt.site == "Moodle"
                else attempt.marked_late,
                team=" ".join(map(str, team)) if len(team) > 1 else "",
            )
            _add(record, own, with_its_bot(new, attempt.members, terms, known, attempt.earlier))


def with_its_bot(
    upload: Upload,
    members: list[Member],
    terms: Terms,
    known: KnownCode,
    earlier: frozenset[str] = frozenset(),
) -> Upload:
    """With the digest of the bot among these files, which is now kept; or else with the problem."""
    try:
        bot = bot_among(unpacked(members), known, earlier)
        digest, size = keep_files(terms.folder, bot.files), sum(map(len, bot.files.values()))
    except ArenaError as error:
        return replace(upload, problem=str(error), size=0)
    return replace(upload, digest=digest, size=size, main=bot.main, remarks="; ".join(bot.remarks))


def _add(record: Record, own: list[Upload], new: Upload) -> None:
    # What the organiser has since put in its place is not undone by the same download.
    known_as = [*own[-1:], *[u for u in own if u.site == new.site][-1:]]
    if old := next((u for u in known_as if _is_the_same(u, new)), None):
        own[old.number - 1] = _handed_in_again(old, new)
        record.save_upload(own[old.number - 1])
        return
    if own and own[-1].problem and not new.site:
        # The organiser has settled a doubt or mended a file, which came when the original did.
        new = replace(new, time=own[-1].time, marked_late=own[-1].marked_late)
    own.append(replace(new, serial=record.save_upload(new)))


def _in_order(attempts: list[Attempt]) -> list[Attempt]:
    """Those whose order is not known are taken as one, in which two bots are then a doubt."""
    if len(attempts) > 1 and any(attempt.order is None for attempt in attempts):
        members = [
            member.at(
                *[f"copy {number}"] * bool(attempt.site or len(attempt.members) > 1), *member.parts
            )
            for number, attempt in enumerate(attempts, 1)
            for member in attempt.members
        ]
        return [replace(attempts[-1], members=members, order=None)]
    return sorted(attempts, key=lambda attempt: attempt.order or 0)


def _is_superseded(attempt: Attempt, uploads: list[Upload]) -> bool:
    """Whether a later attempt has been imported already."""
    own = (u for u in uploads if (u.site, u.sender) == (attempt.site, attempt.sender))
    positions = [upload.position for upload in own if upload.position is not None]
    return attempt.order is not None and attempt.order < max(positions, default=attempt.order)


def _is_the_same(old: Upload, new: Upload) -> bool:
    return old.digest == new.digest and bool(new.digest or old.problem == new.problem)


def _handed_in_again(old: Upload, new: Upload) -> Upload:
    """Code that was there in time does not become late by coming again."""
    if old.marked_late is None or new.marked_late is False:
        old = replace(old, marked_late=new.marked_late)
    if new.position is not None:
        old = replace(old, position=new.position, site=new.site, sender=new.sender)
    return replace(old, time=old.time or (new.time if old.marked_late is None else None))
