"""How many games the ladder saves, and what its pairing and rating cost.

python -m benchmarks.ladder [ranks] [cost]
"""

import contextlib
import os
import sys
import time
import warnings
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from pathlib import Path
from typing import Any
from unittest.mock import patch

import arena
from arena.analysis import standings
from arena.tournament.formats.balanced import Balanced
from arena.tournament.formats.base import Format
from arena.tournament.formats.ladder import Ladder
from benchmarks.measuring import workspace

sys.path.append(str(Path(__file__).parents[1] / "tests"))
simulated_runs = import_module("simulated_runs")

RUNS = 60
CASES: list[tuple[Format, int]] = [
    # With the span of the 100 bots' skills.
    *((Balanced(2000), 35), (Ladder(2400), 35), (Ladder(2000), 35)),
    *((Balanced(2000), 3), (Ladder(4000), 3)),
]


def rank_error(case: tuple[Format, int]) -> Any:
    return simulated_runs.rank_error(RUNS, case[0], 100, case[1])


def ranks() -> None:
    with ProcessPoolExecutor() as pool:
        for (format, span), (mean, error) in zip(CASES, pool.map(rank_error, CASES)):
            print(
                f"{format}, skills over {span}: {mean:.2f} places out, +- {error:.2f}", flush=True
            )


def cost() -> None:
    for bots, trusted in ((100, False), (1000, False), (100, True), (1000, True)):
        entries = [
            {"name": "hold_at", "as": f"bot{number}", "params": {"limit": 2 + number % 40}}
            for number in range(bots)
        ]
        keys = {"name": "bench", "game": "pig", "bots": entries, "trusted": trusted, "seed": 7}
        with workspace() as folder, contextlib.chdir(folder):
            pairing, rating, whole = seconds_of(keys | {"format": "ladder", "budget": 20 * bots})
        print(
            f"{bots} bots, {'trusted' if trusted else 'sandboxed'}: {whole:.1f} CPU seconds, of "
            f"which pairing {pairing / whole:.1%}, and rating with all else that is in the CSV "
            f"files {rating / whole:.1%}",
            flush=True,
        )


def seconds_of(tournament: dict[str, Any]) -> tuple[float, float, float]:
    """Those of pairing, of working out the results, and of the whole run with all its processes."""
    spent = {"pairing": 0.0, "rating": 0.0}
    rounds, summarise = Ladder.rounds, standings.summarise

    def timed(part: str, function: Any, *arguments: Any) -> Any:
        started = time.process_time()
        result = function(*arguments)
        spent[part] += time.process_time() - started
        return result

    def timed_rounds(*arguments: Any) -> Iterator[Any]:
        made = rounds(*arguments)
        return iter(lambda: timed("pairing", next, made, None), None)

    import_module("pandas")
    before = sum(os.times()[:4])
    with (
        patch.object(Ladder, "rounds", timed_rounds),
        patch.object(standings, "summarise", lambda run: timed("rating", summarise, run)),
        warnings.catch_warnings(action="ignore"),
    ):
        arena.run(tournament)
    return spent["pairing"], spent["rating"], sum(os.times()[:4]) - before


if __name__ == "__main__":
    for part in (ranks, cost):
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            part()
