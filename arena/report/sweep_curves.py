"""A table with a row for each bot at each point of a sweep, as curves."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from arena.report.charts import Chart, Curve
from arena.store.sweeps import StoredPoint
from arena.text import clip, printable
from arena.tournament.sweeps import value_text

if TYPE_CHECKING:
    import pandas as pd

MOST_CHARTS = 12
_NO_VALUES = (math.nan,) * 3


def sweep_charts(
    title: str,
    points: Sequence[StoredPoint],
    tables: Sequence[pd.DataFrame],
    columns: tuple[str, str, str],
    *,
    percent: bool = False,
) -> list[Chart]:
    """`tables` has one for each point. `columns` names a value and the two ends of its band.

    Along the x axis goes the key with the most values. Each combination of the others has a chart.
    """
    texts = [{key: value_text(value) for key, value in p.values.items()} for p in points]
    along = max(texts[0], key=lambda key: len({text[key] for text in texts}))
    is_numeric = all(type(point.values[along]) in (int, float) for point in points)
    names = [] if is_numeric else list(dict.fromkeys(text[along] for text in texts))
    groups: dict[str, list[tuple[float, dict[str, Any]]]] = defaultdict(list)
    for point, text, table in zip(points, texts, tables):
        others = "".join(f", {key} = {value}" for key, value in text.items() if key != along)
        x = point.values[along] if is_numeric else names.index(text[along])
        groups[others].append((x, dict(zip(table["bot"], table[list(columns)].to_numpy(float)))))
    bots = _most_telling_first([rows for group in groups.values() for _, rows in group], points)
    charts = []
    for others, group in groups.items():
        xs, rows = zip(*sorted(group, key=lambda each: each[0]))
        curves = [Curve(b, xs, *zip(*(row.get(b, _NO_VALUES) for row in rows))) for b in bots]
        shown = [printable(clip(name, 20)) for name in names]
        charts.append(Chart(printable(title + others), along, curves, percent, percent, shown))
    return charts


def _most_telling_first(rows: list[dict[str, Any]], points: Sequence[StoredPoint]) -> list[str]:
    """A chart may have no room for all: the swept bots lead, and then those that did best."""
    swept = {key.partition(".")[0] for key in points[0].values}
    totals: dict[str, float] = defaultdict(float)
    for row in rows:
        for bot, (value, *_) in row.items():
            totals[bot] += 0 if math.isnan(value) else value
    return sorted(totals, key=lambda bot: (bot not in swept, -totals[bot], bot))
