"""What the record costs, in time and in bytes. It needs Linux.

python -m benchmarks.record [moves] [sweep] [term] [--repeats 3]

`sweep` compares this Arena with the clone that the variable ARENA_BEFORE names.
"""

import os
import shutil
import sqlite3
import statistics
import time
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from arena.analysis.standings import summarise
from arena.store.database import FILE_NAME, Store
from benchmarks.measuring import (
    Cost,
    against_dummies,
    on_one_core,
    ratio,
    run,
    run_again,
    run_parts,
)
from benchmarks.peers import STRATEGIES

DILEMMA = {"name": "games/prisoners_dilemma.yaml", "rounds": 200}
FIELDS: dict[str, dict[str, Any]] = {
    "WAR, 2 seats": against_dummies("simple_minded", 1, 6000),
    "WAR, 11 seats": against_dummies("simple_minded", 10, 1000),
    "the dilemma, 200 rounds": {"game": DILEMMA, "bots": list(STRATEGIES), "games": 300},
    "Durak": {"game": "durak", "bots": ["greedy", "uniform"], "games": 2000},
    "Pig": {"game": "pig", "bots": ["hold_at", "keep_pace"], "games": 4000},
}
HOLDS = """from arena import Bot

class Holds(Bot):
    def act(self, view):
        return "hold" if view.total >= {limit} else "roll"  # version {version}
"""
BOTS, RUNS = 30, 50


def ask(folder: Path, query: str) -> Any:
    with closing(sqlite3.connect(folder / "leaderboard/bench" / FILE_NAME)) as db:
        return db.execute(query).fetchone()[0]


def store_bytes(folder: Path) -> int:
    return (folder / "leaderboard/bench" / FILE_NAME).stat().st_size


def moves(folder: Path, repeats: int) -> None:
    sizes: dict[str, float] = {}

    def play(tournament: dict[str, Any], kept: str, own: Path) -> Cost:
        cost = run(own, tournament | {"moves": kept})
        query = "SELECT total(length(body) + length(moves)) / total(stop - start) FROM batches"
        sizes[kept] = ask(own, query)
        return cost

    def pair(tournament: dict[str, Any]) -> tuple[float, float]:
        every, few = on_one_core(*(partial(play, tournament, kept) for kept in ("all", "few")))
        return every.cpu, few.cpu

    for name, tournament in FIELDS.items():
        ratio(f"{name}, CPU seconds with all moves against few", repeats, partial(pair, tournament))
        print(f"  bytes for a game: {sizes['all']:.0f} with all moves, {sizes['few']:.0f} with few")


def sweep(folder: Path, repeats: int) -> None:
    if not (before := os.environ.get("ARENA_BEFORE")):
        print("the sweep is left out: set ARENA_BEFORE to a clone to compare with")
        return

    def play(games: int, own: Path, **variables: str) -> Cost:
        tournament = against_dummies("simple_minded", "1..100", games, trusted=True)
        return run(own, tournament, **variables)

    def pair(games: int) -> tuple[float, float]:
        now, then = on_one_core(partial(play, games), partial(play, games, PYTHONPATH=before))
        return now.cpu, then.cpu

    pair(1)  # which compiles
    ratio("the compiled sweep, CPU seconds now against before", repeats, partial(pair, 1000))


def term(folder: Path, repeats: int) -> None:
    """One run, and then fifty that each change one bot."""
    names = [f"entry{number:02}" for number in range(BOTS)]
    tournament = {"game": {"name": "pig", "goal": 50}, "bots": names, "games": 40, "seed": None}

    def enter(bot: int, version: int) -> None:
        text = HOLDS.format(limit=8 + bot % 20, version=version)
        (folder / f"bots/pig/{names[bot]}.py").write_text(text)

    def seconds_to_open(results: Path) -> float:
        started = time.process_time()
        with Store(results) as store:
            summarise(store.run())
        return time.process_time() - started

    for bot in range(BOTS):
        enter(bot, 0)
    run(folder, tournament)
    first = shutil.copytree(folder / "leaderboard/bench", folder / "first")
    count = partial(ask, folder, "SELECT sum(stop - start) FROM batches")
    size, games = store_bytes(folder), count()
    for version in range(1, RUNS + 1):
        enter(version % BOTS, version)
        run_again(folder, tournament)
    added = count() - games
    print(
        f"the first run: {games:,} games, {size / games:.1f} bytes each\n"
        f"{RUNS} more runs: {added:,} games, where the changed bots' are "
        f"{RUNS * (BOTS - 1) * 40:,}; {(store_bytes(folder) - size) / added:.1f} bytes each"
    )

    def pair() -> tuple[float, float]:
        times = [[seconds_to_open(p) for p in (folder / "leaderboard/bench", first)] for _ in names]
        latest, earliest = map(statistics.median, zip(*times))
        return 1000 * latest, 1000 * earliest

    ratio("ms to open and rank the latest run, against the first by itself", repeats, pair)


if __name__ == "__main__":
    run_parts(__doc__, (moves, sweep, term), lambda folder: against_dummies("lowest", 1, 2))
