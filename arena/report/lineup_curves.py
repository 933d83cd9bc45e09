"""A lineup in which one bot's copies vary, as curves."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING, Any

from arena.report.charts import Chart, Curve
from arena.tournament.tables import label_of

if TYPE_CHECKING:
    import pandas as pd

MEASURES = {
    "win_rate": "Win rate, with its 95% band",
    "rounds_to_win": "Mean rounds in the games won",
    "rounds_to_win_sd": "Standard deviation of the rounds in the games won",
}
"""By the column of tables.csv, which also names the PNG."""


def lineup_charts(tables: pd.DataFrame) -> dict[str, Chart]:
    """From the rows of tables.csv, a chart for each of `MEASURES`; none if no copies vary.

    Along the x axis go the copies of the bot with the most different numbers of them. Each of the
    other bots has a curve for each company that it keeps.
    """
    rows: dict[str, dict[str, Any]] = defaultdict(dict)
    for row in tables.itertuples():
        rows[str(row.table)][str(row.bot)] = row
    counts = {
        bot: {table[bot].copies if bot in table else 0 for table in rows.values()}
        for bot in sorted(set(tables["bot"]))
    }
    swept = max(counts, key=lambda bot: (len(counts[bot]), max(counts[bot])), default="")
    if len(counts.get(swept, ())) < 2:
        return {}
    series: dict[tuple[int, str], list[tuple[int, Any]]] = defaultdict(list)
    for table in rows.values():
        rest = {bot: row.copies for bot, row in table.items() if bot != swept}
        copies = table[swept].copies if swept in table else 0
        for bot in rest or ([swept] if len(counts) == 1 else []):
            own = label_of([bot], [rest.get(bot, 1)])
            others = {other: number for other, number in rest.items() if other != bot}
            label = f"{own} with {label_of(others, others.values())}" if others else own
            series[len(others), label].append((copies, table[bot]))
    lines = [(label, sorted(points)) for (_, label), points in sorted(series.items())]
    return {
        measure: Chart(
            title,
            f"copies of {swept}",
            [_curve(label, points, measure) for label, points in lines],
            percent=measure == "win_rate",
        )
        for measure, title in MEASURES.items()
    }


def _curve(label: str, points: list[tuple[int, Any]], measure: str) -> Curve:
    columns = [measure, "win_low", "win_high"] if measure == "win_rate" else [measure]
    values = [[getattr(row, column) for _, row in points] for column in columns]
    return Curve(label, [copies for copies, _ in points], *values)
