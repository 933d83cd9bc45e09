"""How well the ratings' intervals cover known skills, and how long large results take to sum up.

Run: python benchmarks/ratings.py [coverage] [cost]
"""

import sys
import tempfile
import time
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from arena.analysis.standings import summarise
from arena.store.database import Store
from arena.tournament.formats.ladder import Ladder
from arena.tournament.formats.round_robin import RoundRobin

sys.path.append(str(Path(__file__).parents[1] / "tests"))
simulated, simulated_runs = import_module("simulated"), import_module("simulated_runs")

RUNS = 300
FIELDS: dict[str, tuple[int, int, int, dict[str, float]]] = {
    "2 seats, 6 bots, 2,000 games a table, half drawn": (6, 2, 2000, {"margin": 4}),
    "6 seats, 6 bots, 600 games, luck shared within a deal": (6, 6, 600, {"shared_luck": 0.9}),
}
WHOLE_RUNS = {
    # Runs, format, bots, the span of their skills, seats, and games at a meeting.
    "round-robin, 2 seats": (200, RoundRobin(), 12, 12, 2, 20),
    "round-robin, 6 seats": (200, RoundRobin(), 9, 12, 6, 18),
    "ladder, 2 seats": (60, Ladder(1000), 30, 20, 2, 2),
    "ladder, 6 seats": (60, Ladder(1200), 30, 20, 6, 6),
}
VARYING = {
    # The share of the bots that never vary, and whether their games depend on the seating.
    "all vary": (0, True),
    "some vary": (0.6, True),
    "none vary": (1, True),
    "none vary, and seats do not matter": (1, False),
}


def sweep(batches: int) -> dict[Any, Any]:
    rng, played = np.random.default_rng(0), {}
    for dummies in range(1, 101):
        table = simulated.table_of(dummie=dummies, player=1)
        games = simulated.play(table, {"dummie": 25, "player": 35}, 90, rng)
        played[table] = [
            simulated.records_of(games.bots, games.places, 90 * batch) for batch in range(batches)
        ]
    return played


def measure(title: str, played: dict[Any, Any]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = simulated.write_store(Path(scratch, "results"), played)
        with Store(folder) as store:
            tracemalloc.start()
            summarise(store.run())
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            began = time.process_time()
            games = summarise(store.run())._details.games
    print(f"{title}: {games:,} games, {time.process_time() - began:.2f} s, {peak / 1e6:.0f} MB")


def coverage() -> None:
    for title, (bots, seats, games, options) in FIELDS.items():
        print(f"{title}: {simulated.coverage(RUNS, bots, seats, games, **options):.1%} covered")
    cases = list(product(WHOLE_RUNS, VARYING))
    with ProcessPoolExecutor() as pool:
        for case, (skills, scores) in zip(cases, pool.map(covered, cases)):
            print(f"{', '.join(case)}: skills {skills:.1%}, scores {scores:.1%}", flush=True)


def covered(case: tuple[str, str]) -> Any:
    return simulated_runs.coverages(*WHOLE_RUNS[case[0]], *VARYING[case[1]])


def cost() -> None:
    import_module("pandas")
    rng = np.random.default_rng(0)
    measure("1 bot against 1 to 100 others", sweep(11))
    measure("The same, ten times as long", sweep(110))
    measure("120 bots in pairs", simulated.round_robin(simulated.field(120, 0.2), 2, 100, rng))
    measure("101 bots at a table", simulated.round_robin(simulated.field(101, 0.2), 101, 5000, rng))


if __name__ == "__main__":
    for part in (coverage, cost):
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            part()
