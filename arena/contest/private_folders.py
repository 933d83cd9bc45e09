"""A folder for each entrant, with what concerns their own bot and nothing of anyone else's."""

import shutil
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from arena.analysis import columns
from arena.analysis.csv_files import write_rows, write_table
from arena.analysis.rivals import Rival, rivals_by_bot
from arena.analysis.standings import Results
from arena.contest.record import Entrant, Upload
from arena.replays.losses import lost_games
from arena.replays.selection import within_budget
from arena.report.sections import fault_lists
from arena.report.writing import write_page
from arena.store.stored_run import StoredRun, StoredTable
from arena.text import printable
from arena.tournament.tables import table_hash

MOST_LOST_GAMES = 10
_LOG_CHARACTERS = 5000
"""In the page. The whole log lies beside it."""


class PrivateFolders:
    def __init__(self, run: StoredRun, results: Results) -> None:
        self._run, self._results, self._game = run, results, run.rules()
        self._rivals = rivals_by_bot(results)
        self._rows: dict[Any, Any] = {row.bot: row for row in results.leaderboard.itertuples()}
        self._ranked = Counter(row.role for row in self._rows.values() if row.games)
        self._faults = dict(iter(results.faults.groupby("bot")))
        self._tables: dict[str, list[StoredTable]] = defaultdict(list)
        for table in run.tables():
            for name in table.names:
                self._tables[name].append(table)

    def write(
        self, folder: Path, bot: str, entrant: Entrant | None, uploads: Sequence[Upload]
    ) -> None:
        folder.mkdir(parents=True)
        about, row = self._run.description, self._rows.get(bot)
        rivals = self._rivals.get(bot, [])
        faults = self._faults.get(bot, self._results.faults[:0])
        write_table(faults, columns.FAULTS, folder / "faults.csv")
        write_rows(
            folder / "results.csv",
            Rival._fields,
            [(r.opponent, *(f"{n:g}" for n in r[1:])) for r in rivals],
        )
        check = printable(_check_text(entrant, uploads), lines=True)
        (folder / "check.txt").write_text(f"{check}\n", encoding="utf-8")
        log = self._run.folder / "logs" / f"{bot}.log"
        if has_a_log := bool(row) and log.exists():
            shutil.copyfile(log, folder / "log.txt")
        lost = islice(lost_games(self._run, bot, self._by_interest(bot, rivals)), MOST_LOST_GAMES)
        digest = about.bot(bot).digest if row else None
        write_page(
            "entrant.html",
            folder / "index.html",
            about=about,
            bot=bot,
            row=row if row and row.games else None,
            ranked=self._ranked,
            check=check,
            has_failed=bool(uploads and uploads[-1].problem),
            played=next((u.number for u in reversed(uploads) if u.digest == digest), None),
            last=len(uploads),
            rivals=rivals,
            faults=fault_lists(faults),
            log=log.read_text("utf-8", "replace")[:_LOG_CHARACTERS] if has_a_log else "",
            replays=within_budget(self._game, lost),
        )

    def _by_interest(self, bot: str, rivals: list[Rival]) -> list[StoredTable]:
        """Those with its faults first, then those of the rivals that it did worst against."""
        ids = self._faults[bot]["game_id"] if bot in self._faults else ()
        faulted = {game.partition("-")[0] for game in ids}
        shares = {rival.opponent: rival.share for rival in rivals}
        return sorted(
            self._tables[bot],
            key=lambda t: (
                table_hash(t.label) not in faulted,
                min(shares.get(n, 1) for n in t.names),
            ),
        )


def _check_text(entrant: Entrant | None, uploads: Sequence[Upload]) -> str:
    if not entrant:
        return "This bot was not imported, so no check of it was kept."
    lines = []
    if entrant.doubt:  # which may name another student
        lines.append("It was not clear which work is yours. Please tell the organiser.")
    if not uploads:
        return "\n".join(lines) or "Nothing was found that you had handed in."
    last = uploads[-1]
    if last.main:
        lines.append(f"Your bot was taken from {last.main}{last.remarks and '; '}{last.remarks}.")
    return "\n".join([*lines, last.report or f"No bot could be taken from it: {last.problem}."])
