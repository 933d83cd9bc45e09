"""Whom a grade sheet has a row for, and the bot that is graded for each."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from pathlib import Path

from arena.contest.entries import is_an_entry
from arena.contest.record import Entrant, Upload, contests_root, entrants_in
from arena.contest.statuses import troubles
from arena.contest.terms import Terms
from arena.errors import ArenaError
from arena.files import digest_of_files
from arena.plugins.finding import BotFinder, folded
from arena.plugins.source import BotSource, Entry
from arena.store.database import Store
from arena.store.description import Description
from arena.store.location import results_root
from arena.store.sources import has_source, restore_source
from arena.tournament.reading import read_settings

NOTHING_HANDED_IN = "nothing was handed in"


@dataclass
class GradedBot:
    entrant: Entrant
    entry: Entry | None
    upload: Upload | None = None
    notes: list[str] = field(default_factory=list)


def graded_bots(
    file: str, workspace: Path, run: int | None, scratch: Path
) -> tuple[Terms, list[GradedBot]]:
    """With a `run` of the tournament, the bots are as it had them, and are put in `scratch`."""
    folder = contests_root(workspace) / read_settings(file, workspace).name
    entrants, uploads = entrants_in(folder)
    terms = Terms(file, workspace, [entrant.bot for entrant in entrants])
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
        upload = own[entrant.playing - 1] if entrant.playing else None
        notes = list(troubles(entrant, own, upload)) or [NOTHING_HANDED_IN] * (not own)
        for path in finder.paths(entrant.bot)[:1]:
            is_graded = upload and digest_of_files(str(path)) == upload.digest
            if not is_graded and not is_an_entry(workspace, path):
                notes.append(f"{path.name} in bots/ was not imported, and so is not graded")
        yield GradedBot(entrant, terms.entry_of(entrant, upload) if upload else None, upload, notes)


def _as_in_run(
    bot: GradedBot,
    terms: Terms,
    store: Store,
    about: Description,
    uploads: list[Upload],
    into: Path,
) -> GradedBot:
    name = bot.entrant.bot
    if name not in about.versions:
        notes = [f"no bot in run {about.run}"] if uploads or bot.entry else bot.notes
        return GradedBot(bot.entrant, None, None, notes)
    note = about.bot(name)
    if not has_source(store.db, note.digest):
        raise ArenaError(f"run {about.run} is from Arena 1.0, which did not keep the bots' code.")
    restore_source(store.db, note.digest, path := into / name / Path(note.shown).name)
    source = BotSource(str(path), note.shown, note.digest)
    entry = replace(bot.entry or terms.place_of(name), source=source, params=note.params)
    until = datetime.fromisoformat(about.date) + timedelta(seconds=1)
    same = [u for u in uploads if u.digest == note.digest and u.received <= until]
    return GradedBot(bot.entrant, entry, same[-1] if same else None)
