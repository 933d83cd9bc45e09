"""A chart as an image. Importing Matplotlib takes longer than all the rest of a report."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from arena.files import replacing
from arena.report.charts import COLOURS, Chart, Curve
from arena.text import clip


def write_png(chart: Chart, path: Path, marks: Sequence[Curve] = ()) -> None:
    """`marks` go on top as loose points, each in the colour of the curve with the same index."""
    with rc_context({"text.parse_math": False, "axes.spines.top": False}):
        figure = Figure(figsize=(8, 4.5))
        # A fixed frame, since Matplotlib's automatic layouts draw everything twice.
        axes = figure.add_axes((0.085, 0.12, 0.89, 0.79))
        for curve, colour in zip(chart.curves, COLOURS):
            if len(curve.low):
                axes.fill_between(curve.xs, curve.low, curve.high, color=colour, alpha=0.18, lw=0)
            dots = 5 if len(curve.xs) <= 25 else 2
            axes.plot(curve.xs, curve.ys, "o-", ms=dots, color=colour, label=_named(curve))
        for points, colour in zip(marks, COLOURS):
            axes.plot(points.xs, points.ys, "D", color=colour, mec="black", label=_named(points))
        axes.set_ylim(0, 1.02 if chart.percent else None)
        axes.set_xlabel(_drawable(chart.x_label))
        axes.set_title(chart.title, loc="left", y=1.01, fontweight="bold")
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
        if chart.percent:
            axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.spines["right"].set_visible(False)
        axes.grid(alpha=0.25)
        axes.legend(frameon=False)
        with replacing(path) as draft:
            figure.savefig(draft, format="png", dpi=120, pil_kwargs={"compress_level": 3})


def _named(curve: Curve) -> str:
    return _drawable(clip(curve.label, 70))


def _drawable(text: str) -> str:
    """Spell out what the font lacks, where Matplotlib would warn and draw an empty box."""
    if text.isascii():
        return text
    from matplotlib.font_manager import FontProperties, findfont, get_font

    known = get_font(findfont(FontProperties())).get_charmap()
    return "".join(c if ord(c) in known else ascii(c)[1:-1] for c in text)
