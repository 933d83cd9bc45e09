"""Where each student stands after an import, in a word and a note."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arena.contest.record import Entrant, Upload
from arena.contest.terms import Terms


class Row(NamedTuple):
    id: str
    name: str
    email: str
    bot: str
    status: str
    """`entered`, `unchanged`, `failed`, `late` or `missing`."""
    note: str


def row_of(
    terms: Terms, entrant: Entrant, uploads: Sequence[Upload], has_changed: bool, is_present: bool
) -> Row:
    playing = entrant.playing_among(uploads)
    is_late, on_time = terms.lateness(entrant, playing) if playing else (False, "")
    notes = list(troubles(entrant, uploads, playing))
    if entrant.doubt or (uploads and not uploads[-1].passed):
        status = "failed"
    elif not playing:
        status = "missing"
    elif has_changed:
        status = "late" if is_late else "entered"
        notes.append(f"from {playing.main}")
    else:
        status = "unchanged"
    if uploads and not is_present:
        notes.append("not in this download")
    note = "; ".join(filter(None, [*notes, on_time]))
    return Row(entrant.id, entrant.name, entrant.email, entrant.bot, status, note)


def troubles(entrant: Entrant, uploads: Sequence[Upload], playing: Upload | None) -> Iterator[str]:
    """Why the bot that plays for them may not be simply the last that they handed in."""
    if entrant.doubt:
        yield entrant.doubt
    if uploads and (last := uploads[-1]).problem:
        yield last.problem.rstrip(".") + f" (from {last.main})" * (
            "no Bot subclass" in last.problem
        )
        if playing:
            yield (
                "it plays all the same"
                if playing == last
                else f"upload {playing.number} of {last.number} plays instead"
            )
    if playing and playing.remarks:
        yield playing.remarks
