"""`arena publish`: a public folder, written afresh from what anyone may see, and private ones."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from arena.analysis.csv_files import write_csvs, write_history
from arena.analysis.history import history_of
from arena.analysis.notices import fit_for_the_public
from arena.analysis.standings import Results, summarise
from arena.contest.private_folders import PrivateFolders
from arena.contest.record import Entrant, contests_root, entrants_in
from arena.contest.roster import letters_of, name_forms
from arena.errors import ArenaError
from arena.games import library
from arena.locks import locked
from arena.plugins.finding import folded
from arena.report.writing import write_report
from arena.store.location import is_of_grades, open_results, results_root
from arena.text import some_of

_MARK = ".arena-published"
"""Beside the two folders, so that publishing again replaces only what it made."""
_PARTS = ("public", "private")


@dataclass(frozen=True)
class Published:
    run: int
    private_folders: int
    notices: list[str]


def publish(name: str, workspace: Path, target: Path) -> Published:
    """Of the last run that finished."""
    _require_fit(target, workspace)
    with open_results(name, workspace) as store:
        if is_of_grades(store.folder):
            raise ArenaError(f"{name} holds the games behind the grades, which are not published.")
        if not (finished := store.run_numbers(only_finished=True)):
            raise ArenaError(f"no run of {store.folder.name} has finished. Run it first.")
        run = store.run(finished[-1])
        about, results = run.description, summarise(run)
        history = history_of(store, results)
        entrants, uploads = entrants_in(contests_root(workspace) / about.name)
        _refuse_real_names({*history["bot"]} - {*about.baselines}, entrants)
        owners: dict[str, Entrant | None] = {entrant.bot: entrant for entrant in entrants}
        owners = owners or {name: None for name in about.versions if name not in about.baselines}
        target.mkdir(parents=True, exist_ok=True)
        with (
            locked(target, f"{target} is being written by another publish."),
            tempfile.TemporaryDirectory(prefix=".new-", dir=target) as holder,
        ):
            public, private = (Path(holder, part) for part in _PARTS)
            public.mkdir()
            private.mkdir(mode=0o700)
            write_csvs(shown := for_everyone(results), public, public / "leaderboard.csv")
            write_history(history, public)
            notices = write_report(run, shown, history, public)
            folders = PrivateFolders(run, results)
            for bot, entrant in owners.items():
                folders.write(
                    private / bot, bot, entrant, uploads[entrant.number] if entrant else []
                )
            (target / _MARK).touch()
            for part in _PARTS:
                if (target / part).exists():
                    (target / part).rename(Path(holder, f"old {part}"))
                Path(holder, part).rename(target / part)
    played = {note.name: note.digest for note in about.bots}
    present = {e.bot: e.playing_among(uploads[e.number]) for e in entrants}
    if changed := [bot for bot, u in present.items() if played.get(bot) != (u and u.digest)]:
        notices.append(
            f"Run {about.run} does not have the present entries of {some_of(changed, 5)}. Run the "
            "tournament again, and publish that."
        )
    return Published(about.run, len(owners), notices)


def for_everyone(results: Results) -> Results:
    """A fault's detail may quote code."""
    details = replace(results._details, notices=fit_for_the_public(results._details.notices))
    return replace(results, faults=results.faults.assign(detail=""), _details=details)


def _require_fit(target: Path, workspace: Path) -> None:
    for folder in (results_root(workspace), workspace / library.NAME, workspace / "bots"):
        if target.resolve().is_relative_to(folder.resolve()):
            raise ArenaError(
                f"{target} is in {folder.name}/, where others could read the private folders. "
                "Choose another place."
            )
    if target.exists() and not target.is_dir():
        raise ArenaError(f"{target} is a file. Give a folder.")
    for part in _PARTS:
        if (
            (target / part).exists()
            and any((target / part).iterdir())
            and not (target / _MARK).exists()
        ):
            raise ArenaError(
                f"{target / part} is there already, and not from publish. Choose another place."
            )


def _refuse_real_names(bots: set[str], entrants: Sequence[Entrant]) -> None:
    """A bot that was entered by hand may still have the name of its author's file."""
    aliases = {folded(entrant.bot) for entrant in entrants}
    real = {form for e in entrants if len(e.name.split()) > 1 for form in name_forms(e.name)}
    real |= {letters_of(entrant.id) for entrant in entrants if len(entrant.id) > 4}
    for bot in sorted(bots):
        if folded(bot) not in aliases and letters_of(bot) in real:
            raise ArenaError(
                f'the bot "{bot}" has a student\'s name or id, which would be published. Remove it '
                "from bots/, run the tournament, and prune the runs that had it."
            )
