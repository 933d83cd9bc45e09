"""A chart as an image. Importing Matplotlib takes longer than all the rest of a report."""

import textwrap
from collections.abc import Sequence
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.textpath import text_to_path
from matplotlib.ticker import MaxNLocator, PercentFormatter

from arena.files import replacing
from arena.report.charts import COLOURS, STYLES, Chart, Curve

_POINTS, _LINE = 9, 0.16
"""The size of the legend's text, and the height of a line of it in inches."""
_LETTERS_IN_A_LINE = 44


def write_png(chart: Chart, path: Path, marks: Sequence[Curve] = ()) -> None:
    """`marks` go on top as loose points, each in the colour of the curve with the same index."""
    curves = chart.curves[: len(STYLES)]
    labels = [_wrapped(curve.label) for curve in (*curves, *marks)]
    if left_out := len(chart.curves) - len(curves):
        labels.append(f"and {left_out:,} more, in tables.csv")
    lines = "\n".join(labels).split("\n")
    # A fixed frame, since Matplotlib's automatic layouts draw everything twice. It is in inches.
    font = FontProperties(size=_POINTS)
    longest = max(text_to_path.get_text_width_height_descent(t, font, False)[0] for t in lines)
    width = 8.6 + longest / 68
    height = max(4.5, 0.7 + _LINE * len(lines) + _LINE / 2 * len(labels))
    with rc_context({"text.parse_math": False, "axes.spines.top": False}):
        figure = Figure(figsize=(width, height))
        axes = figure.add_axes((0.7 / width, 0.55 / height, 7 / width, 1 - 0.95 / height))
        handles = []
        for curve, (colour, dashed) in zip(curves, STYLES):
            if len(curve.low):
                axes.fill_between(
                    curve.xs, curve.low, curve.high, color=colour, alpha=chart.band_opacity, lw=0
                )
            dots = 5 if len(curve.xs) <= 25 else 2
            handles += axes.plot(curve.xs, curve.ys, "s--" if dashed else "o-", ms=dots, c=colour)
        for points, colour in zip(marks, COLOURS):
            handles += axes.plot(points.xs, points.ys, "D", color=colour, mec="black")
        handles += axes.plot([], [], " ") if left_out else []
        axes.set_ylim(0, 1.02 if chart.percent else None)
        axes.set_xlabel(_drawable(chart.x_label))
        axes.set_title(chart.title, loc="left", y=1.01, fontweight="bold")
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
        if chart.percent:
            axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.spines["right"].set_visible(False)
        axes.grid(alpha=0.25)
        axes.legend(
            handles,
            labels,
            frameon=False,
            loc="upper left",
            bbox_to_anchor=(1, 1),
            fontsize=_POINTS,
        )
        with replacing(path) as draft:
            figure.savefig(draft, format="png", dpi=120, pil_kwargs={"compress_level": 3})


def _wrapped(label: str) -> str:
    """Not cut short, since names may differ only at the end."""
    return "\n".join(textwrap.wrap(_drawable(label), _LETTERS_IN_A_LINE, max_lines=8))


def _drawable(text: str) -> str:
    """Spell out what the font lacks, where Matplotlib would warn and draw an empty box."""
    if text.isascii():
        return text
    known = get_font(findfont(FontProperties())).get_charmap()
    return "".join(c if ord(c) in known else ascii(c)[1:-1] for c in text)
