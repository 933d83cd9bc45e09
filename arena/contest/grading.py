"""`arena grade`: from the games against the baselines to the grade sheet."""

import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from arena.analysis.csv_files import write_rows
from arena.analysis.shares import Share, share_of
from arena.contest.gradebook import Gradebook
from arena.contest.graded_bots import NOTHING_HANDED_IN, GradedBot, graded_bots
from arena.contest.grading_games import grading_tournament, table_of
from arena.contest.kit import baselines_given_out
from arena.contest.similarity import alike_pairs
from arena.contest.terms import Terms, python_in
from arena.errors import ArenaError
from arena.files import folder_for_bots, replacing
from arena.running.runner import Watcher, played_into
from arena.store.location import grades_root
from arena.store.stored_run import StoredRun, StoredTable
from arena.text import counted, some_of
from arena.tournament.model import Tournament
from arena.tournament.openings import period_of
from arena.tournament.tables import Table, game_id

_COLUMNS = ("id", "name", "bot", "late", "faults", "note", "points")
_FOR_A_BASELINE = ("share", "low", "high", "verdict")
_SIMILAR = (*(f"{column}_{side}" for side in "ab" for column in _COLUMNS[:3]), "alike", "shared")
_LATE = {True: "yes", False: "no", None: ""}
_ROUNDING = 1e-9


@dataclass
class Grade:
    bot: GradedBot
    late: bool | None = None
    shares: dict[str, Share] = field(default_factory=dict)
    """By baseline."""
    faults: int = 0
    forfeits: Counter[str] = field(default_factory=Counter)
    """By baseline: its faults in these games."""
    points: str = ""


@dataclass
class Graded:
    folder: Path
    baselines: list[str]
    grades: list[Grade]
    played: int = 0
    reused: int = 0
    run: int = 0
    similar: int = 0
    notices: list[str] = field(default_factory=list)


def grade(
    file: str,
    workspace: Path,
    watcher: Watcher,
    *,
    run: int | None = None,
    gradebook: tuple[str, str] | None = None,
) -> Graded:
    """`gradebook` is a site's export, and the heading of the column to fill in."""
    with folder_for_bots() as scratch:
        terms, bots = graded_bots(file, workspace, run, scratch)
        t = terms.tournament
        _require_terms(t, bots, bool(gradebook))
        sheet = Gradebook(*gradebook, [bot.entrant for bot in bots]) if gradebook else None
        folder, baselines = grades_root(workspace) / t.name, [e.name for e in t.baselines]
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        done = Graded(folder, baselines, [Grade(bot) for bot in bots])
        games = grading_tournament(t, [bot.entry for bot in bots if bot.entry])
        with played_into(folder, games, watcher) as (store, about, session, done.reused):
            done.played, done.run = session.modes.total(), about.run
            stored = store.run(about.run)
            tables = {table.label: table for table in stored.tables()}
            for each in done.grades:
                _measure(each, terms, stored, tables)
            done.notices += _notices(terms, done.grades)
            _write_grades(done)
            done.similar = _write_similar(terms, bots, folder / "similar.csv")
            # One from an earlier grading would pass for this one's.
            (folder / "gradebook.csv").unlink(missing_ok=True)
            if sheet:
                points = {each.bot.entrant.number: each.points for each in done.grades}
                with replacing(folder / "gradebook.csv") as draft:
                    draft.write_bytes(sheet.filled(points))
                done.notices += sheet.notices
    return done


def _require_terms(t: Tournament, bots: Sequence[GradedBot], needs_points: bool) -> None:
    if not t.baselines:
        raise ArenaError(
            f"{t.file} names no baselines, which are the bots that grades are measured against. "
            "Add a line such as: baselines: [easy, hard]"
        )
    if needs_points and not t.marks:
        raise ArenaError(
            f"{t.file} has no marks, so there are no points for the gradebook. Add a line such "
            f"as: marks: {{{t.baselines[0].name}: {{share: 0.7, points: 40}}}}"
        )
    if not bots:
        raise ArenaError(
            f"there is nobody to grade. Start with: arena import DOWNLOAD --tournament {t.file}"
        )


def _measure(grade: Grade, terms: Terms, run: StoredRun, tables: dict[str, StoredTable]) -> None:
    t, bot, notes = terms.tournament, grade.bot, grade.bot.notes
    if bot.upload:
        grade.late, on_time = terms.lateness(bot.entrant, bot.upload)
        notes += filter(None, [on_time])
    if bot.entry and (why := run.description.unloadable.get(bot.entry.name)):
        grade.faults = 1
        notes += [f"load: {why}"] * (not (bot.upload and bot.upload.problem))
    elif bot.entry:
        for baseline in t.baselines:
            if seated := table_of(bot.entry, baseline, t.baselines, t.sides):
                _count(grade, baseline.name, run, tables[Table.of(seated).label])
            else:
                notes.append(f"the roles give it no table with {baseline.name}")
    if t.marks:
        reached = {name: share.value + _ROUNDING for name, share in grade.shares.items()}
        earned = [mark.points for mark in t.marks if reached.get(mark.baseline, -1) >= mark.share]
        grade.points = f"{sum(earned):.12g}"


def _count(grade: Grade, baseline: str, run: StoredRun, table: StoredTable) -> None:
    batches = [records.by_side() for records in run.records(table)]
    own, notes = table.names.index(grade.bot.entrant.bot), grade.bot.notes
    grade.shares[baseline] = share = share_of(batches, own, period_of(run.description.openings))
    for records in batches:
        for fault in records.faults:
            if (who := records.bot_of(fault)) != own:
                grade.forfeits[table.names[who]] += 1
                continue
            if not grade.faults:
                notes.append(
                    f"first fault, in game {game_id(table.label, fault.number)}: {fault.detail}"
                )
            grade.faults += 1
    if share.repeats:
        notes.append(f"the games against {baseline} repeat")
    if faults := grade.forfeits[baseline]:
        notes.append(f"{baseline} had {counted(faults, 'fault')}")


def _notices(terms: Terms, grades: Sequence[Grade]) -> Iterator[str]:
    t = terms.tournament

    def students(chosen: list[Grade]) -> str:
        return some_of([f"{g.bot.entrant.name} ({g.bot.entrant.id})" for g in chosen], 10)

    if without := [g for g in grades if not g.shares and g.bot.notes != [NOTHING_HANDED_IN]]:
        yield f"Look into why these have no bot, which their notes say: {students(without)}."
    if doubtful := [g for g in grades if g.shares and g.bot.has_remarks]:
        yield f"Another bot may have been meant by these. See their notes: {students(doubtful)}."
    for name, faults in sorted(sum((g.forfeits for g in grades), Counter[str]()).items()):
        yield (
            f"The baseline {name} had {counted(faults, 'fault')}, each a win for a student. Mend "
            "it, and grade again."
        )
    if repeating := [g for g in grades if any(share.repeats for share in g.shares.values())]:
        yield (
            f"For {counted(len(repeating), 'student')} the deals repeat the same games, so a share "
            'rests on very few and its interval is wide. To vary them, add or raise "openings".'
        )
    close = [
        g
        for g in grades
        if any(
            (share := g.shares.get(mark.baseline)) and share.low < mark.share < share.high
            for mark in t.marks
        )
    ]
    if close:
        yield (
            f"For {counted(len(close), 'student')} a mark lies within the interval, so more "
            f'"games" could change their points: {students(close)}.'
        )
    if not t.marks:
        yield f'{t.file} has no "marks", so there are no points.'
    if t.seed is not None:
        yield f'{t.file} has a "seed". Whoever knows or guesses it can work out these deals.'
    if terms.says_trusted:
        yield 'Grading is always done in the sandbox, whatever "trusted" says.'


def _write_grades(done: Graded) -> None:
    headings = [*_COLUMNS, *(f"{b}_{column}" for b in done.baselines for column in _FOR_A_BASELINE)]
    rows = []
    for each in done.grades:
        entrant, note = each.bot.entrant, "; ".join(each.bot.notes)
        row = [
            entrant.id,
            entrant.name,
            entrant.bot,
            _LATE[each.late],
            each.faults,
            note,
            each.points,
        ]
        for share in map(each.shares.get, done.baselines):
            row += (
                [*(f"{x:.4f}" for x in share[:3]), share.verdict]
                if share
                else ["", "", "", "no_bot"]
            )
        rows.append(row)
    write_rows(done.folder / "grades.csv", headings, rows)
    (done.folder / "runs").mkdir(exist_ok=True)
    shutil.copyfile(done.folder / "grades.csv", done.folder / "runs" / f"{done.run}.csv")


def _write_similar(terms: Terms, bots: Sequence[GradedBot], path: Path) -> int:
    entered = [bot for bot in bots if bot.entry]
    paths = [bot.entry.source.path for bot in bots if bot.entry]
    given_out = [
        *map(str.encode, terms.starters()),
        *terms.library_code(),
    ]
    given_out += [code for e in baselines_given_out(terms) for code in python_in(e.source.path)]
    rows = []
    for first, second, alike, shared in alike_pairs(paths, given_out):
        pair = entered[first], entered[second]
        teams = [bot.upload and bot.upload.team for bot in pair]
        if not teams[0] or teams[0] != teams[1]:
            names = (text for b in pair for text in (b.entrant.id, b.entrant.name, b.entrant.bot))
            rows.append((*names, f"{alike:.2f}", shared))
    write_rows(path, _SIMILAR, rows)
    return len(rows)
