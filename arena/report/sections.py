"""The report's smaller parts, shaped for its template."""

from __future__ import annotations

import json
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from arena.analysis.intervals import Z95, wilson
from arena.games.sides import Sides, sides_at
from arena.report.certainty import Merits
from arena.report.charts import Chart, Curve, Interval, Intervals, Plot
from arena.report.rank_history import RankHistory
from arena.store.description import Description
from arena.text import clip
from arena.tournament.formats.matches import Match, match_points
from arena.tournament.records import place_in

if TYPE_CHECKING:
    import pandas as pd

    from arena.analysis.standings import Details, Results

_MOST_SIZES = 3
_MOST_SEAT_ROWS = 10
_MOST_CAUSES, _MOST_FOR_A_BOT = 1000, 30


def standings_columns(rank_by: str, decimals: int) -> list[tuple[str, str, str]]:
    """Each with its heading and format. The one ranked by leads, so that a phone shows it."""
    specs = dict.fromkeys(("rating", "mu", "sigma"), f"z.{decimals}f")
    specs |= dict.fromkeys(("games", "wins", "draws", "losses"), ",")
    specs |= {"win_rate": ".1%", "mean_score": "z.3f", "faults": ","}
    leading = {"score": "mean_score", "wins": "wins"}.get(rank_by)
    return [
        (
            name,
            name if name in ("mu", "sigma") else name.replace("_", " ").capitalize(),
            specs[name],
        )
        for name in sorted(specs, key=lambda name: name != leading)
    ]


def close_groups(merits: Merits) -> list[list[str]]:
    """Runs of the ranking in which no bot can be told from the next."""
    groups = [merits.names[:1]]
    for name, close in zip(merits.names[1:], merits.close_to_next()):
        if close:
            groups[-1].append(name)
        else:
            groups.append([name])
    return [group for group in groups if len(group) > 1]


def skills(rated: pd.DataFrame, decimals: int) -> Intervals:
    return Intervals(
        [
            Interval(name, mid, mid - off, mid + off, f"{mid:z.{decimals}f} ± {off:.{decimals}f}")
            for name, mid, off in zip(rated["bot"], rated["mu"], Z95 * rated["sigma"])
        ]
    )


def mean_scores(rated: pd.DataFrame) -> Intervals:
    rows = rated[["bot", "mean_score", "score_low", "score_high"]].to_numpy()
    return Intervals([Interval(bot, mid, low, high, f"{mid:z.3f}") for bot, mid, low, high in rows])


class RoleResults(NamedTuple):
    """Without roles, one of these has all the bots."""

    name: str
    standings: list[Any]
    skills: Intervals
    scores: Intervals | None
    ranks: RankHistory


def by_role(results: Results, history: pd.DataFrame, decimals: int) -> Iterator[RoleResults]:
    about = results._details.description
    for role in about.roles:
        rows = results.leaderboard[results.leaderboard["role"] == role]
        rated = rows[rows["games"] > 0]
        scores = mean_scores(rated) if about.rank_by == "score" else None
        ranks = RankHistory(history[history["bot"].isin(rows["bot"])] if role else history)
        yield RoleResults(role, list(rows.itertuples()), skills(rated, decimals), scores, ranks)


class SeatChart(NamedTuple):
    seats: int
    games: int
    rows: Intervals | None
    plot: Plot | None


def seat_charts(details: Details) -> Iterator[SeatChart]:
    """Of many sizes of table, the smallest, the middle one and the largest."""
    seat_wins = details.seat_wins
    sizes = sorted(set(seat_wins["seats"]))
    if len(sizes) > _MOST_SIZES:
        sizes = [sizes[0], sizes[len(sizes) // 2], sizes[-1]]
    for size in sizes:
        rows = seat_wins[seat_wins["seats"] == size]
        games = int(rows["games"].iloc[0])
        sides = sides_at(size, (Sides(tuple(teams)) for teams in details.description.teams))
        labels = [f"seat{'s' * (len(of) > 1)} {' + '.join(map(str, of))}" for of in sides.members]
        roles = {side: note.role for note in details.description.bots for side in note.sides}
        labels = [
            f"{roles[side]}, {label}" if not roles.get(side, "0").isdigit() else label
            for side, label in enumerate(labels)
        ]
        bars = [
            Interval(label, wins / games, *wilson(wins, games), f"{wins / games:.1%}")
            for label, wins in zip(labels, rows["wins"])
        ]
        if size <= _MOST_SEAT_ROWS:
            yield SeatChart(sides.seats, games, Intervals(bars, percent=True), None)
        else:
            _, rates, low, high, _ = zip(*bars)
            chart = Chart(
                "Win rate by seat", "seat", [Curve("", range(size), rates, low, high)], True
            )
            yield SeatChart(sides.seats, games, None, Plot(chart))


class Cause(NamedTuple):
    """The faults of one bot, kind and place."""

    kind: str
    detail: str
    """The first one's."""
    times: int
    other_details: int
    first_game: str


class BotFaults(NamedTuple):
    bot: str
    kinds: Counter[str]
    causes: list[Cause]
    unlisted: int


def fault_lists(faults: pd.DataFrame) -> list[BotFaults]:
    if faults.empty:
        return []
    places = faults["detail"].map(place_in).rename("place")
    alike = faults.groupby(["bot", "kind", places], sort=False).agg(
        detail=("detail", "first"),
        times=("detail", "size"),
        details=("detail", "nunique"),
        game=("game_id", "first"),
    )
    by_bot: dict[str, list[Cause]] = defaultdict(list)
    for (bot, kind, _), (detail, times, details, game) in zip(alike.index, alike.to_numpy()):
        by_bot[bot].append(Cause(kind, clip(detail, 1000), times, details - 1, game))
    room, lists = min(max(_MOST_CAUSES // len(by_bot), 1), _MOST_FOR_A_BOT), []
    for bot, causes in sorted(by_bot.items()):
        kinds: Counter[str] = Counter()
        for cause in causes:
            kinds[cause.kind] += cause.times
        lists.append(BotFaults(bot, kinds, causes[:room], sum(c.times for c in causes[room:])))
    return lists


class Round(NamedTuple):
    title: str
    matches: list[Match]
    points: dict[str, float]
    """Each bot's match points when the round began."""


def rounds_of(description: Description) -> list[Round]:
    matches = description.matches
    last = max((match.round for match in matches), default=0)
    return [
        Round(
            description.format_class.round_name(number, last),
            [match for match in matches if match.round == number],
            match_points(match for match in matches if match.round < number),
        )
        for number in range(1, last + 1)
    ]


class MatchColumn(NamedTuple):
    heading: str
    cells: dict[str, tuple[float, str]]
    """By bot: a figure to sort by, and the text."""


def match_column(description: Description) -> MatchColumn | None:
    """For the standings of a format with matches: how far each bot got."""
    if not (matches := description.matches):
        return None
    points, kind, last = match_points(matches), description.format_class, matches[-1].round
    if not kind.has_bracket:
        return MatchColumn("Match points", {n: (won, f"{won:g}") for n, won in points.items()})
    names = [kind.round_name(number, last) for number in range(1, last + 1)] + ["Winner"]
    return MatchColumn("Reached", {n: (won, names[int(won)]) for n, won in points.items()})


def run_command(description: Description) -> str | None:
    if description.file is None:
        return None
    return shlex.join(["arena", "run", description.file, *["--trusted"] * description.trusted])


def as_settings(values: Any) -> str:
    pairs = (f"{k}: {json.dumps(v, ensure_ascii=False)}" for k, v in dict(values).items())
    return clip(", ".join(pairs), 400)
