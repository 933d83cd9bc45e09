"""The standings as the engine last published them. The site reads these, and sums no games."""

from __future__ import annotations

import json
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from arena.analysis import columns
from arena.analysis.csv_files import table_text
from arena.analysis.notices import fit_for_the_public
from arena.contest.record import Record
from arena.files import replacing

if TYPE_CHECKING:
    from arena.analysis.standings import Results

FILE_NAME = "board.json"
_PERIOD_SECONDS = 600
"""A version's rating is kept once for each such time in which it changed."""


@dataclass(frozen=True)
class Board:
    phase: str = "starting"
    """Then `playing`, `resting`, `paused`, `playing_final`, `final` or `stopped`."""
    run: int = 0
    games: int = 0
    rows: list[dict[str, Any]] = field(default_factory=list)
    """With the leaderboard's columns."""
    csv: str = ",".join(columns.LEADERBOARD) + "\n"
    uploads: dict[str, int] = field(default_factory=dict)
    """For each entrant's bot, the number of the upload that these results are of."""
    rank_by: str = "rating"
    is_of_the_final: bool = False
    notices: list[str] = field(default_factory=list)
    progress: str = ""
    errors: list[str] = field(default_factory=list)
    """For the organiser only, since they may quote the game's code."""
    advice: str = ""
    """For the organiser too."""

    @property
    def by_score(self) -> bool:
        return self.rank_by == "score"

    def with_results(self, results: Results, uploads: Mapping[str, int]) -> Board:
        details, board = results._details, results.leaderboard
        return replace(
            self,
            run=details.description.run,
            games=details.games,
            rows=json.loads(board.to_json(orient="records")),
            csv=table_text(board, columns.LEADERBOARD),
            uploads=dict(uploads),
            rank_by=details.description.rank_by,
            is_of_the_final=bool(details.description.deal_salt),
            notices=fit_for_the_public(details.notices),
        )

    def row_of(self, bot: str) -> dict[str, Any] | None:
        return next((row for row in self.rows if row["bot"] == bot), None)


def read_board(folder: Path) -> Board:
    """It is only a copy of what the store holds, so one that is missing or damaged is empty."""
    try:
        return Board(**json.loads((folder / FILE_NAME).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return Board()


def write_board(folder: Path, board: Board) -> None:
    with replacing(folder / FILE_NAME) as draft:
        draft.write_text(json.dumps(asdict(board)), encoding="utf-8")


class RatingPoint(NamedTuple):
    time: float
    upload: int
    rating: float
    """Or the mean score, where bots are ranked by that."""


def note_ratings(record: Record, before: Board, now: Board) -> None:
    def values(board: Board) -> set[tuple[str, int, float]]:
        column = "mean_score" if board.by_score else "rating"
        rated = (row for row in board.rows if row["games"])
        return {(r["bot"], board.uploads.get(r["bot"], 0), round(r[column], 2)) for r in rated}

    moment = time.time()
    rows = [
        (bot, moment // _PERIOD_SECONDS, upload, moment, value)
        for bot, upload, value in values(now) - values(before)
    ]
    if rows:
        with record.changing():
            record.db.executemany("REPLACE INTO ratings VALUES (?, ?, ?, ?, ?)", rows)


def ratings_of(record: Record, bot: str) -> list[RatingPoint]:
    query = "SELECT time, upload, rating FROM ratings WHERE bot = ? ORDER BY time"
    return [RatingPoint(*row) for row in record.db.execute(query, (bot,))]
