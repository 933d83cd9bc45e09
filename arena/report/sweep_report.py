"""A sweep's index.html and sweep.png."""

from pathlib import Path

from arena.analysis.sweep_results import SweepResults
from arena.report.charts import Plot
from arena.report.png import write_png
from arena.report.sweep_curves import MOST_CHARTS, sweep_charts
from arena.report.writing import PAGE_NAME, write_page
from arena.store.sweeps import PNG_NAME
from arena.tournament.sweeps import value_text


def write_sweep_report(results: SweepResults, folder: Path) -> None:
    points, boards = results._points, [each.leaderboard for each in results._of_points]
    measure = "mean_score", "score_low", "score_high"
    charts = sweep_charts("Mean score, with its 95% band", points, boards, measure)
    write_png(charts[:MOST_CHARTS], folder / PNG_NAME)
    rows = [
        {
            "cells": list(map(value_text, point.values.values())),
            "folder": point.folder.name,
            "first": list(each.leaderboard.query("rank == 1")["bot"]),
            "games": each._details.games,
            "faults": len(each.faults),
        }
        for point, each in zip(points, results._of_points)
    ]
    write_page(
        "sweep.html",
        folder / PAGE_NAME,
        name=folder.name,
        about=results._of_points[0]._details.description,
        keys=list(points[0].values),
        rows=rows,
        plots=list(map(Plot, charts[:MOST_CHARTS])),
        left_out=len(charts[MOST_CHARTS:]),
        notices=results._notices,
        replays=[],
    )
