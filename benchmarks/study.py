"""The whole WAR study of Rosenthal and Sattizahn, with its costs, and the plots for the docs.

python -m benchmarks.study
"""

import math
from pathlib import Path

import pandas as pd

from arena.report.charts import Curve
from arena.report.lineup_curves import MEASURES, lineup_charts
from arena.report.png import write_png
from benchmarks.measuring import against_dummies, run, workspace
from benchmarks.published import DUMMIES, FIGURES, GAMES

IMAGES = Path(__file__).parents[1] / "docs" / "images"


def study(folder: Path, games: int) -> tuple[pd.DataFrame, float]:
    tables, cpu, wall, largest, store = [], 0.0, 0.0, 0.0, 0.0
    for bot in FIGURES:
        cost = run(folder, against_dummies(bot, "1..100", games, trusted=True, name=bot))
        cpu, wall, largest = cpu + cost.cpu, wall + cost.wall, max(largest, cost.largest_mb)
        store += (folder / "leaderboard" / bot / "results.sqlite").stat().st_size / 1e6
        tables.append(pd.read_csv(folder / "leaderboard" / bot / "tables.csv"))
    print(
        f"{200 * games:,} games: {cpu:.0f} CPU seconds, {wall:.0f} of wall time, largest process "
        f"{largest:.0f} MB, stores {store:.0f} MB"
    )
    return pd.concat(tables), cpu


def compare(tables: pd.DataFrame) -> None:
    """Each difference is given in standard errors, counting the error of both studies."""
    for bot, published in FIGURES.items():
        for dummies, rate, rounds, spread in zip(DUMMIES, *published.values()):
            row = tables[(tables["bot"] == bot) & (tables["seats"] == dummies + 1)].iloc[0]
            rate_error = math.sqrt(2 * rate * (1 - rate) / GAMES)
            rounds_error = spread * math.sqrt(2 / (rate * GAMES))
            print(
                f"{bot} against {dummies}: wins {row.win_rate:.3f} ({rate}, "
                f"{(row.win_rate - rate) / rate_error:+.1f}), rounds {row.rounds_to_win:.1f} "
                f"({rounds}, {(row.rounds_to_win - rounds) / rounds_error:+.1f}), "
                f"spread {row.rounds_to_win_sd:.1f} ({spread})"
            )


def main() -> None:
    with workspace() as folder:
        for bot in FIGURES:  # warms the caches
            run(folder, against_dummies(bot, "1..3", 10, trusted=True))
        _, tenth = study(folder, GAMES // 10)
        tables, whole = study(folder, GAMES)
    print(f"ten times the games took {whole / tenth:.1f} times the CPU time")
    compare(tables)
    charts = lineup_charts(tables)
    for measure in MEASURES:
        marks = [Curve(f"{bot}, published", DUMMIES, FIGURES[bot][measure]) for bot in FIGURES]
        write_png([charts[measure]], IMAGES / f"study_{measure}.png", marks)


if __name__ == "__main__":
    main()
