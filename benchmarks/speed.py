"""Arena and its peers side by side. Needs the `peers` extra, and a machine with nothing else to do.

python -m benchmarks.speed [sweep] [isolated] [dilemma] [scaling] [memory] [--repeats 3]
"""

import math
import sys
from functools import partial
from pathlib import Path
from statistics import harmonic_mean
from typing import Any

from benchmarks.measuring import ARENA, against_dummies, measure, ratio, run, run_parts
from benchmarks.peers import NOISE, ROUNDS, STRATEGIES

ROOT = Path(__file__).parents[1]


def peer(*arguments: object) -> float:
    command = [sys.executable, "-m", "benchmarks.peers", *map(str, arguments)]
    return float(measure(command, ROOT).output.split()[-1])


def sweep(folder: Path, repeats: int) -> None:
    def pair() -> tuple[float, float]:
        before = peer("baseline", 8, 1, 100)
        cost = measure([*ARENA, "run", "war_sweep", "--fresh"], folder)
        assert "100,000 games compiled" in cost.output, cost.output
        print(f"  war_sweep.yaml: {cost.cpu:.1f} CPU seconds, {cost.wall:.1f} of wall time")
        return 100_000 / cost.cpu, harmonic_mean([before, peer("baseline", 8, 1, 100)])

    ratio("the sweep against war_baseline.py, games per CPU second", repeats, pair)


def isolated(folder: Path, repeats: int) -> None:
    def pair(dummies: int, games: int) -> tuple[float, float]:
        baseline = partial(peer, "baseline", games // 2, dummies, dummies)
        before = baseline()
        cost = run(folder, against_dummies("simple_minded", dummies, games))
        return games / cost.cpu, harmonic_mean([before, baseline()])

    for dummies, games in ((1, 40_000), (10, 6000), (100, 1000)):
        title = f"isolated WAR with {dummies} dummies against war_baseline.py, games per CPU second"
        ratio(title, repeats, partial(pair, dummies, games))


def dilemma(folder: Path, repeats: int) -> None:
    games = 1000
    decisions = math.comb(len(STRATEGIES), 2) * games * ROUNDS * 2

    def pair(name: str, noise: float) -> tuple[float, float]:
        game = {"name": "games/prisoners_dilemma.yaml", "rounds": ROUNDS, "noise": noise}
        ours = partial(run, folder, {"game": game, "bots": list(STRATEGIES), "games": games})
        before, theirs, after = ours(), peer(name, games), ours()
        return 2 * decisions / (before.cpu + after.cpu), theirs

    for name, noise in (("axelrod", NOISE), ("axelrod_without_results", NOISE), ("open_spiel", 0)):
        title = f"the isolated dilemma with noise {noise} against {name}, decisions per CPU second"
        ratio(title, repeats, partial(pair, name, noise))


def scaling(folder: Path, repeats: int) -> None:
    def pair(tournament: dict[str, Any], compiled: bool) -> tuple[float, float]:
        switch = str(int(not compiled))
        one, two = (run(folder, tournament, "--workers", n, NUMBA_DISABLE_JIT=switch) for n in "12")
        return one.wall, two.wall

    for mode, games in (("compiled", 12_000), ("trusted", 40)):
        tournament = against_dummies("simple_minded", "1..100", games, trusted=True)
        title = f"{mode}, seconds of wall time with one worker against two"
        ratio(title, repeats, partial(pair, tournament, mode == "compiled"))


def memory(folder: Path, repeats: int) -> None:
    def pair() -> tuple[float, float]:
        many, few = (
            run(folder, against_dummies("simple_minded", 1, games, trusted=True))
            for games in (2_000_000, 200_000)
        )
        return many.parent_mb, few.parent_mb

    ratio("the parent's MB for 2,000,000 games against 200,000", repeats, pair)


if __name__ == "__main__":
    run_parts(
        __doc__,
        (sweep, isolated, dilemma, scaling, memory),
        lambda folder: against_dummies("simple_minded", "1..3", 10, trusted=True),
    )
