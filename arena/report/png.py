"""A chart as an image. Importing Matplotlib takes longer than all the rest of a report."""

import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path
from matplotlib.ticker import MaxNLocator, PercentFormatter

from arena.files import replacing
from arena.report.charts import COLOURS, STYLES, Chart, Curve

_POINTS, _LINE = 9, 0.16
"""The size of the legend's text, and the height of a line of it in inches."""
_LETTERS_IN_A_LINE = 44


def write_png(charts: Sequence[Chart], path: Path, marks: Sequence[Curve] = ()) -> None:
    """The charts go one under another, and must have the same curves in the same order.

    `marks` go on top as loose points, each in the colour of the curve with the same index.
    """
    curves = charts[0].curves[: len(STYLES)]
    labels = [_wrapped(curve.label) for curve in (*curves, *marks)]
    if left_out := len(charts[0].curves) - len(curves):
        labels.append(f"and {left_out:,} more, in the CSV")
    lines = "\n".join(labels).split("\n")
    # A fixed frame, since Matplotlib's automatic layouts draw everything twice. It is in inches.
    font = FontProperties(size=_POINTS)
    longest = max(text_to_path.get_text_width_height_descent(t, font, False)[0] for t in lines)
    width = 8.6 + longest / 68
    each = max(4.5, 0.7 + _LINE * len(lines) + _LINE / 2 * len(labels))
    height = each * len(charts)
    with rc_context({"text.parse_math": False, "axes.spines.top": False}):
        figure = Figure(figsize=(width, height))
        for below, chart in enumerate(reversed(charts)):
            bottom = (below * each + 0.55) / height
            axes = figure.add_axes((0.7 / width, bottom, 7 / width, (each - 0.95) / height))
            handles = _draw(axes, chart, marks) + (axes.plot([], [], " ") if left_out else [])
            place: Any = {"loc": "upper left", "bbox_to_anchor": (1, 1)}
            axes.legend(handles, labels, frameon=False, fontsize=_POINTS, **place)
        with replacing(path) as draft:
            figure.savefig(draft, format="png", dpi=120, pil_kwargs={"compress_level": 3})


def _draw(axes: Axes, chart: Chart, marks: Sequence[Curve]) -> list[Line2D]:
    handles = []
    for curve, (colour, dashed) in zip(chart.curves, STYLES):
        if len(curve.low):
            axes.fill_between(
                curve.xs, curve.low, curve.high, color=colour, alpha=chart.band_opacity, lw=0
            )
        dots = 5 if len(curve.xs) <= 25 else 2 if len(curve.xs) <= 200 else 0
        handles += axes.plot(curve.xs, curve.ys, "s--" if dashed else "o-", ms=dots, c=colour)
    for points, colour in zip(marks, COLOURS):
        handles += axes.plot(points.xs, points.ys, "D", color=colour, mec="black")
    if chart.from_zero:
        axes.set_ylim(0, 1.02 if chart.percent else None)
    elif margin := (max(heights := chart.heights) - min(heights)) / 25:
        axes.set_ylim(min(heights) - margin, max(heights) + margin)
    axes.set_xlabel(_drawable(chart.x_label))
    axes.set_title(_drawable(chart.title), loc="left", y=1.01, fontweight="bold")
    if chart.x_names:
        axes.set_xticks(range(len(chart.x_names)), list(map(_drawable, chart.x_names)))
    else:
        whole = chart.has_whole_xs
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=whole, steps=[1, 2, 5, 10]))
    if chart.percent:
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines["right"].set_visible(False)
    axes.grid(alpha=0.25)
    return handles


def _wrapped(label: str) -> str:
    """Not cut short, since names may differ only at the end."""
    return "\n".join(textwrap.wrap(_drawable(label), _LETTERS_IN_A_LINE, max_lines=8))


def _drawable(text: str) -> str:
    """Spell out what the font lacks, where Matplotlib would warn and draw an empty box."""
    if text.isascii():
        return text
    known = get_font(findfont(FontProperties())).get_charmap()
    return "".join(c if ord(c) in known else ascii(c)[1:-1] for c in text)
