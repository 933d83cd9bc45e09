"""What the sandbox costs for many small bots, and for bots that must play one game at a time.

python -m benchmarks.strangers [swiss] [round_robin] [growth] [alone] [sharing] [--repeats 3]
"""

import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.measuring import Cost, ratio, run, run_parts, workspace

PIG = {"name": "pig", "goal": 30}
HOLDS_AT = """from arena import Bot


class HoldsAt(Bot):
    def act(self, view):
        return "hold" if view.total >= {points} else "roll"  # bot {number}
"""
COUNTS_IN_A_GLOBAL = """from arena import Bot

wrongs = 0


class Counter(Bot):
    def act(self, view):
        global wrongs
        wrongs = 0 if view.round == 1 else wrongs + (view.last[1 - view.seat] == "defect")
        return "defect" if wrongs > {patience} or view.round % 50 == {patience} else "cooperate"
"""


def pig_field(folder: Path, size: int) -> dict[str, Any]:
    names = [f"small_{number}" for number in range(size)]
    for number, name in enumerate(names):
        text = HOLDS_AT.format(points=5 + number % 25, number=number)
        (folder / f"bots/pig/{name}.py").write_text(text)
    return {"game": PIG, "bots": names, "games": 2}


def long_dilemma(folder: Path) -> dict[str, Any]:
    names = [f"counter_{patience}" for patience in range(1, 5)]
    for patience, name in enumerate(names, 1):
        text = COUNTS_IN_A_GLOBAL.format(patience=patience)
        (folder / f"bots/prisoners_dilemma/{name}.py").write_text(text)
    game = {"name": "games/prisoners_dilemma.yaml", "rounds": 1000}
    return {"game": game, "bots": names, "games": 200}


def compare(title: str, repeats: int, pair: Callable[[], tuple[Cost, Cost]]) -> None:
    pairs = [pair() for _ in range(repeats)]
    for measure in ("cpu", "wall"):
        seconds = iter([(getattr(a, measure), getattr(b, measure)) for a, b in pairs])
        ratio(f"{title}, {measure} seconds", repeats, seconds.__next__)


def against_trusted(title: str, folder: Path, repeats: int, keys: dict[str, Any]) -> None:
    compare(
        f"{title}, sandboxed against trusted",
        repeats,
        lambda: (run(folder, keys), run(folder, keys, "--trusted")),
    )


def swiss(folder: Path, repeats: int) -> None:
    keys = pig_field(folder, 100) | {"format": "swiss", "rounds": 5}
    against_trusted("a Swiss of 100", folder, repeats, keys)


def round_robin(folder: Path, repeats: int) -> None:
    against_trusted("a round-robin of 100", folder, repeats, pig_field(folder, 100))


def growth(folder: Path, repeats: int) -> None:
    def for_each_game(size: int) -> float:
        cost = run(folder, pig_field(folder, size) | {"format": "swiss", "rounds": 5})
        return 1000 * cost.cpu / (5 * size)

    def pair(size: int) -> tuple[float, float]:
        return for_each_game(10 * size), for_each_game(size)

    for size in (10, 100):
        title = f"a sandboxed Swiss of {10 * size:,} against one of {size}, CPU ms for each game"
        ratio(title, repeats, partial(pair, size))


def alone(folder: Path, repeats: int) -> None:
    against_trusted("a long dilemma, one game at a time", folder, repeats, long_dilemma(folder))


def sharing(folder: Path, repeats: int) -> None:
    """Two runs that share the machine well take no longer together than one after the other."""
    with workspace() as other, ThreadPoolExecutor(2) as threads:
        keys = long_dilemma(folder) | long_dilemma(other) | {"games": 40}
        for workers in ("1", "2"):

            def pair(workers: str = workers) -> tuple[float, float]:
                alone = statistics.mean(
                    run(each, keys, "--workers", workers).wall for each in (folder, other)
                )
                started = time.monotonic()
                list(
                    threads.map(lambda each: run(each, keys, "--workers", workers), (folder, other))
                )
                return time.monotonic() - started, alone

            ratio(f"two runs at once against one, --workers {workers}, wall seconds", repeats, pair)


if __name__ == "__main__":
    run_parts(
        __doc__, (swiss, round_robin, growth, alone, sharing), lambda folder: pig_field(folder, 2)
    )
