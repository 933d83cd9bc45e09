"""What `arena.run` and `arena.results` give, for a tournament and for a sweep alike."""

from __future__ import annotations

import html
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from arena.analysis.game_rows import games_frame
from arena.games.watchdog import watching_games
from arena.store.database import Store
from arena.store.stored_run import StoredRun
from arena.store.sweeps import StoredPoint
from arena.text import counted, printable, some_of
from arena.tournament.sweeps import label_of, value_text

if TYPE_CHECKING:
    import pandas as pd

_MOST_SHOWN_ROWS, _MOST_SHOWN_FAULTS = 200, 10


@dataclass(frozen=True, eq=False)
class Frames:
    """Each table has the columns of the CSV file of its name, after one for each swept key."""

    leaderboard: pd.DataFrame
    tables: pd.DataFrame = field(repr=False)
    pairs: pd.DataFrame = field(repr=False)
    faults: pd.DataFrame = field(repr=False)
    _points: Sequence[StoredPoint] = field(repr=False)
    """Where its games are stored."""

    @cached_property
    def games(self) -> pd.DataFrame:
        """A row for each seat of each game, as `arena export` has it."""
        return joined(self._points, map(games_frame, self._runs()))

    @cached_property
    def moves(self) -> pd.DataFrame:
        """A row for each move of each seat. `bot` is missing where no bot made the move."""
        from arena.analysis.move_rows import MoveRows

        rows = MoveRows()
        with watching_games():
            counts = list(map(rows.add, self._runs()))
        return _with_keys(rows.frame(), self._points, counts)

    @property
    def _notices(self) -> list[str]:
        """What a reader of the leaderboard must know."""
        return []

    def _runs(self) -> Iterator[StoredRun]:
        for point in self._points:
            with Store(point.folder) as store:
                yield store.run(point.run)

    def __repr__(self) -> str:
        return self.leaderboard.to_string(index=False)

    def _repr_html_(self) -> str:
        shown = self.leaderboard
        shown = shown if any(shown["role"]) else shown.drop(columns="role")
        return as_html(shown, self._first_faults().values())

    def _first_faults(self) -> dict[str, str]:
        """A sentence for each of the first few bots that have any."""
        return {
            str(bot): f"{bot} has {counted(len(its), 'fault')}. The first: {its['detail'].iloc[0]}"
            for bot, its in list(self.faults.groupby("bot"))[:_MOST_SHOWN_FAULTS]
        }


def as_html(table: pd.DataFrame, notes: Iterable[str] = ()) -> str:
    """For a notebook, which would otherwise take text between dollar signs for mathematics."""
    parts = [table.to_html(index=False, max_rows=_MOST_SHOWN_ROWS, na_rep="", border=0)]
    parts += [f"<p>{html.escape(printable(note))}</p>" for note in notes]
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def joined(points: Sequence[StoredPoint], tables: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """One table from one for each point."""
    import pandas as pd

    tables = list(tables)
    whole = pd.concat([t for t in tables if len(t)] or tables[:1], ignore_index=True)
    return _with_keys(whole, points, list(map(len, tables)))


def _with_keys(
    table: pd.DataFrame, points: Sequence[StoredPoint], counts: list[int]
) -> pd.DataFrame:
    """`counts` has the number of each point's rows."""
    import numpy as np

    for at, key in enumerate(points[0].values):
        values: list[Any] = [point.values[key] for point in points]
        kinds = set(map(type, values))
        if kinds <= {int, float} or kinds == {bool}:
            table.insert(at, key, np.repeat(values, counts))
        else:
            table.insert(
                at, key, np.repeat(np.array(list(map(value_text, values)), object), counts)
            )
    return table


def notices_by_point(points: Sequence[StoredPoint], notices: Iterable[Iterable[str]]) -> list[str]:
    """Each notice once, with the points that it holds at."""
    labels: dict[str, list[str]] = {}
    for point, of_point in zip(points, notices):
        for notice in of_point:
            labels.setdefault(notice, []).append(label_of(point.values))
    return [
        f"{'At each point' if len(where) == len(points) > 1 else some_of(where, 4)}: {notice}"
        if points[0].values
        else notice
        for notice, where in labels.items()
    ]
