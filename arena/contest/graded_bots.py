"""Whom a grade sheet has a row for, and the bot that is graded for each."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from pathlib import Path

from arena.contest.entries import is_an_entry
from arena.contest.record import Entrant, Record, Upload, entrants_in
from arena.contest.statuses import troubles
from arena.contest.terms import Terms, read_terms
from arena.errors import ArenaError
from arena.files import digest_of_files
from arena.plugins.finding import BotFinder, folded
from arena.plugins.source import BotSource, Entry
from arena.store.database import Store
from arena.store.description import BotNote, Description
from arena.store.location import results_root
from arena.store.sources import has_source, restore_source

NOTHING_HANDED_IN = "nothing of theirs was found"


@dataclass
class GradedBot:
    entrant: Entrant
    entry: Entry | None
    upload: Upload | None = None
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.has_remarks = bool(self.notes)
        """From before its games, which add notes of their own."""


def graded_bots(
    file: str, workspace: Path, run: int | None, scratch: Path
) -> tuple[Terms, list[GradedBot]]:
    """With a `run` of the tournament, the bots are as it had them, and are put in `scratch`."""
    terms = read_terms(file, workspace)
    entrants, uploads = entrants_in(terms.folder)
    bots = list(_imported(terms, entrants, uploads) if entrants else _in_the_file(terms))
    if run is not None:
        with Store(results_root(workspace) / terms.tournament.name) as store:
            about = store.description(run)
            bots = [
                _as_in_run(bot, terms, store, about, uploads.get(bot.entrant.number, []), scratch)
                for bot in bots
            ]
    return terms, bots


def _in_the_file(terms: Terms) -> Iterator[GradedBot]:
    """With no roster, each bot that is not a baseline stands for its author."""
    t = terms.tournament
    for number, entry in enumerate((e for e in t.bots if e not in t.baselines), 1):
        name = entry.name
        yield GradedBot(Entrant(number, name, name, name, frozenset([("id", folded(name))])), entry)


def _imported(
    terms: Terms, entrants: list[Entrant], uploads: dict[int, list[Upload]]
) -> Iterator[GradedBot]:
    workspace = terms.tournament.workspace
    finder = BotFinder(terms.tournament.game.name, workspace)
    for entrant in entrants:
        own = uploads[entrant.number]
        upload = entrant.playing_among(own)
        notes = list(troubles(entrant, own, upload)) or [NOTHING_HANDED_IN] * (not own)
        if entrant.is_disabled:
            notes.append("the organiser has disabled them")
        if own and not own[-1].passed and not own[-1].problem:
            notes.append(f"upload {own[-1].number} has not been checked yet")
        for path in finder.paths(entrant.bot)[:1]:
            is_graded = upload and digest_of_files(str(path)) == upload.digest
            if not is_graded and not is_an_entry(workspace, path):
                notes.append(f"{path.name} in bots/ was not imported, and so is not graded")
        yield GradedBot(entrant, terms.entry_of(entrant, upload) if upload else None, upload, notes)


def _note_in(about: Description, entrant: Entrant, terms: Terms) -> BotNote | None:
    """Their bot in the run, which may have had another name then."""
    names = [entrant.bot]
    if Record.exists(terms.folder):
        with Record(terms.folder) as record:
            names += record.bot_names(entrant.number)
    return next((about.bot(name) for name in names if name in about.versions), None)


def _as_in_run(
    bot: GradedBot,
    terms: Terms,
    store: Store,
    about: Description,
    uploads: list[Upload],
    into: Path,
) -> GradedBot:
    name = bot.entrant.bot
    if not (note := _note_in(about, bot.entrant, terms)):
        notes = [f"no bot in run {about.run}"] if uploads or bot.entry else bot.notes
        return GradedBot(bot.entrant, None, None, notes)
    if not has_source(store.db, note.digest):
        raise ArenaError(f"run {about.run} is from Arena 1.0, which did not keep the bots' code.")
    restore_source(store.db, note.digest, path := into / name / Path(note.shown).name)
    source = BotSource(str(path), note.shown, note.digest)
    entry = replace(bot.entry or terms.place_of(name), source=source, params=note.params)
    until = datetime.fromisoformat(about.date) + timedelta(seconds=1)
    same = [u for u in uploads if u.digest == note.digest and u.received <= until]
    return GradedBot(bot.entrant, entry, same[-1] if same else None)
