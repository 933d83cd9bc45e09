"""A run's results as tables."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from arena.analysis import columns
from arena.analysis.columns import frame
from arena.analysis.frames import Frames
from arena.analysis.means import Means
from arena.analysis.notices import notices_of
from arena.analysis.totals import Tallied, Totals
from arena.games.interface import places_by
from arena.ratings.evidence import Floats, Ratings
from arena.store.description import Description
from arena.store.stored_run import StoredRun
from arena.store.sweeps import StoredPoint
from arena.tournament.formats.matches import match_points
from arena.tournament.openings import period_of

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Details:
    """What the report and the terminal show besides the four public tables."""

    description: Description
    games: int
    seat_wins: pd.DataFrame
    """A row for each size of table and each of its seats: `seats, seat, games, wins`. Repeated
    deals are left out."""
    covariance: pd.DataFrame
    """Of the mean scores or the wins, if the ranking is by those, and otherwise of `mu`. The rated
    bots' names are its index and its columns."""
    pair_evidence: pd.DataFrame
    """As `Results.pairs`, but without repeated deals."""
    duels: dict[tuple[str, str], tuple[float, float]]
    """As `Totals.duels`."""
    notices: list[str]
    times: pd.DataFrame
    """The rows of times.csv."""


@dataclass(frozen=True, eq=False, repr=False)
class Results(Frames):
    """One tournament's."""

    _details: Details

    @property
    def _notices(self) -> list[str]:
        return self._details.notices


def summarise(run: StoredRun, known: dict[tuple[int, ...], Tallied] | None = None) -> Results:
    """Read the run's games once, a few batches at a time.

    `known` is for a run that goes on. It keeps the tables' tallies from one call to the next.
    """
    import pandas as pd

    description = run.description
    tables = run.tables()
    lines = period_of(description.openings)
    method, rank_by = description.ratings, description.rank_by
    totals = Totals(tables, method, rank_by, lines, description.has_self_play)
    kept = {}
    for table in tables:
        key = () if known is None else run.batch_ids(table)
        tallied = (known and known.get(key)) or totals.tallied(table, partial(run.records, table))
        totals.add(tallied)
        kept[key] = tallied
    if known is not None:
        known.clear()
        known |= kept
    ratings = totals.ratings()
    scores = totals.mean_scores(ratings)
    covariance = scores.covariance if description.rank_by == "score" else ratings.covariance
    if description.rank_by == "wins":
        covariance = totals.covariance_of_wins(ratings)
    faults = [(name, "", "load", why) for name, why in sorted(description.unloadable.items())]
    faults += totals.fault_rows
    seat_wins = [
        (seats, seat, totals.games_by_size[seats], wins)
        for seats, by_seat in totals.seat_wins.items()
        for seat, wins in enumerate(by_seat)
    ]
    standings = _standings(description, totals, ratings, scores, Counter(row[0] for row in faults))
    times = [(name, *totals.usage[name].milliseconds()) for name in sorted(description.versions)]
    return Results(
        frame(columns.LEADERBOARD, standings),
        frame(columns.TABLES, totals.table_rows),
        frame(columns.PAIRS, sorted(_pair_rows(totals, totals.pairs))),
        frame(columns.FAULTS, faults),
        [StoredPoint({}, run.folder.absolute(), description.run)],
        Details(
            description,
            totals.reasons.total(),
            frame(columns.SEAT_WINS, seat_wins),
            pd.DataFrame(covariance, index=totals.names, columns=totals.names),
            frame(columns.PAIRS, sorted(_pair_rows(totals, totals.pair_evidence))),
            totals.duels,
            notices_of(description, totals, len(tables)),
            frame(columns.TIMES, times),
        ),
    )


def _pair_rows(totals: Totals, by_pair: Floats) -> Iterator[tuple[Any, ...]]:
    for first, second, counts in zip(totals.first, totals.second, by_pair.tolist()):
        yield totals.names[first], totals.names[second], *counts
        yield totals.names[second], totals.names[first], *reversed(counts)


def _standings(
    description: Description, totals: Totals, ratings: Ratings, scores: Means, faults: Counter[str]
) -> list[tuple[Any, ...]]:
    reached = match_points(description.matches)
    rows, merits = [], []
    for bot, (name, deviation) in enumerate(zip(totals.names, ratings.sigma)):
        # From the figures as shown, so that the columns add up and equal rows share a rank.
        mu, sigma = round(ratings.mu[bot], 4), round(deviation, 4)
        rating = round(mu - 3 * sigma, 4)
        games, wins, draws = totals.games[bot], totals.wins[bot], totals.draws[bot]
        score = scores.values[bot]
        record = games, wins, draws, games - wins - draws, wins / games, score, faults[name]
        rows.append((name, rating, mu, sigma, *record, scores.low[bot], scores.high[bot]))
        merit = {"score": float(f"{score:.12g}"), "wins": wins, "matches": reached.get(name, 0)}
        merits.append((merit.get(description.rank_by, rating), rating))
    roles = {note.name: note.role for note in description.bots}
    ranked: list[tuple[Any, ...]] = []
    for role in description.roles:
        own = [bot for bot, name in enumerate(totals.names) if roles.get(name, "") == role]
        ranks = places_by([merits[bot] for bot in own])
        ranked += sorted((rank, *rows[bot], role) for rank, bot in zip(ranks, own))
    idle = roles.keys() | description.unloadable
    unrated = sorted(idle - {*totals.names}, key=lambda n: (n in description.unloadable, n))
    nan = math.nan
    no_games = nan, nan, nan, 0, 0, 0, 0, nan, nan
    return ranked + [(None, n, *no_games, faults[n], nan, nan, roles.get(n, "")) for n in unrated]
