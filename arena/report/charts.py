"""What a chart holds, and where that falls on the page, in percent of its frame."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from statistics import median
from typing import NamedTuple

COLOURS = ("#2a6fdb", "#e07b00", "#159a6b", "#cc4e8f", "#7c5cd6", "#1fa2b8", "#a8862a", "#7a8494")
STYLES = [(colour, dashed) for dashed in (False, True) for colour in COLOURS]
"""A chart draws as many of its curves as there are of these."""


@dataclass(frozen=True)
class Curve:
    """A value of NaN leaves a gap. `low` and `high`, if given, bound a band."""

    label: str
    xs: Sequence[float]
    ys: Sequence[float]
    low: Sequence[float] = ()
    high: Sequence[float] = ()


@dataclass(frozen=True)
class Chart:
    title: str
    x_label: str
    curves: Sequence[Curve]
    percent: bool = False
    from_zero: bool = True
    x_names: Sequence[str] = ()
    """If given, the curves' `xs` are positions in this."""

    @property
    def has_whole_xs(self) -> bool:
        return all(x == int(x) for curve in self.curves for x in curve.xs)

    @property
    def heights(self) -> list[float]:
        """What the y axis must take in. Unless it starts from zero, a few bands that are far wider
        than the rest run off the chart, since they would flatten every curve."""
        ys = [y for curve in self.curves for y in curve.ys if math.isfinite(y)]
        if self.from_zero or not ys:
            return [0, *ys, *(y for curve in self.curves for y in curve.high)]
        bands = [b for c in self.curves for b in zip(c.low, c.high) if math.isfinite(b[0])]
        reach = max((max(ys) - min(ys)) / 4, median([high - low for low, high in bands] or [0]))
        return [*ys, *(min(max(y, min(ys) - reach), max(ys) + reach) for y in chain(*bands))]

    @property
    def band_opacity(self) -> float:
        """Fainter for many curves, whose bands would together hide them."""
        return round(min(0.18, 0.6 / min(len(self.curves) or 1, len(STYLES))), 3)


class Axis:
    """A range of values, widened to round ticks."""

    def __init__(self, values: Iterable[float], percent: bool = False, whole: bool = False) -> None:
        finite = [value for value in values if math.isfinite(value)] or [0.0]
        low, high = min(finite), max(finite)
        high = high if high - low > 1e-9 * abs(high) else low + max(1, abs(low))
        rough = max((high - low) / 5, float(whole))
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * 0.999)
        first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
        self._low, self._span = first * step, (last - first) * step
        marks = [index * step for index in range(first, last + 1)]
        self.ticks = [
            (self.at(mark), f"{mark * 100:.6g}%" if percent else f"{mark:z,.10g}") for mark in marks
        ]

    def at(self, value: float) -> float:
        return round(100 * (value - self._low) / self._span, 2)


class Trace(NamedTuple):
    """A curve as SVG paths in a frame of 100 by 100."""

    label: str
    colour: str
    dashed: bool
    line: str
    band: str
    dots: str


class Plot:
    def __init__(self, chart: Chart) -> None:
        self.chart = chart
        self.x = Axis((x for curve in chart.curves for x in curve.xs), whole=chart.has_whole_xs)
        if names := chart.x_names:
            self.x = Axis([-0.5, len(names) - 0.5])
            self.x.ticks = [(self.x.at(at), name) for at, name in enumerate(names)]
        self.y = Axis(chart.heights, chart.percent)
        self.traces = [self._trace(curve, *style) for curve, style in zip(chart.curves, STYLES)]

    def _runs(self, xs: Sequence[float], ys: Sequence[float]) -> list[list[str]]:
        runs = groupby(zip(xs, ys), lambda point: math.isfinite(point[1]))
        return [
            [f"{self.x.at(x):g},{100 - self.y.at(y):.4g}" for x, y in run]
            for finite, run in runs
            if finite
        ]

    def _trace(self, curve: Curve, colour: str, dashed: bool) -> Trace:
        runs = self._runs(curve.xs, curve.ys)
        edge = self._runs(curve.xs, curve.low) + self._runs(curve.xs[::-1], curve.high[::-1])
        dotted = [point for run in runs if len(run) == 1 or len(curve.xs) <= 25 for point in run]
        return Trace(
            curve.label,
            colour,
            dashed,
            "".join("M" + " ".join(run) for run in runs),
            "M" + " ".join(point for run in edge for point in run) + "Z" if edge else "",
            "".join(f"M{point}h0" for point in dotted),
        )


class Interval(NamedTuple):
    label: str
    value: float
    low: float
    high: float
    text: str


class Intervals:
    """Labelled values with error bars, a row for each."""

    def __init__(self, rows: Sequence[Interval], percent: bool = False) -> None:
        self.rows = rows
        ends = [end for row in rows for end in (row.low, row.high)]
        self.axis = Axis([0, *ends] if percent else ends, percent)
