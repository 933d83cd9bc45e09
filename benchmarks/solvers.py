"""The solvers and mcts at full size: python benchmarks/solvers.py [pig|matrix|refusals|mcts]...

Times are CPU seconds. It exits 1 if a result is wrong or a target is missed.
"""

import resource
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import TypeVar

import numpy as np
from scipy.optimize import linprog

import arena
from arena.solvers.matrix import solve_matrix

T = TypeVar("T")


def timed(work: Callable[[], T]) -> tuple[T, float]:
    started = time.process_time()
    return work(), time.process_time() - started


def pig() -> bool:
    solution, seconds = timed(lambda: arena.solve("pig"))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"Pig to 100: {solution.value:.6f} in {seconds:.1f} s, peak {megabytes:,.0f} MB")
    return round(solution.value, 6) == 0.061185 and seconds <= 60 and megabytes <= 2048


def matrix(size: int = 500) -> bool:
    entries = np.random.default_rng(1).integers(-100, 101, (size, size))
    plain, scipy_seconds = timed(
        lambda: linprog(
            np.append(np.zeros(size), -1),
            A_ub=np.column_stack([-entries.T, np.ones(size)]),
            b_ub=np.zeros(size),
            A_eq=[np.append(np.ones(size), 0)],
            b_eq=[1],
            bounds=[(0, None)] * size + [(None, None)],
        )
    )
    found, seconds = timed(lambda: solve_matrix(entries.tolist()))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "random.yaml")
        path.write_text("matrix:\n" + "".join(f"  - {row}\n" for row in entries.tolist()))
        game, reading = timed(lambda: arena.load_game(path))
    solution, whole = timed(lambda: arena.solve(game))
    print(
        f"{size} x {size}: linprog {scipy_seconds:.2f} s, solve_matrix {seconds:.2f} s, "
        f"arena.solve {whole:.2f} s (after {reading:.2f} s to read the file)"
    )
    values = np.array([found.value, solution.value], dtype=float)
    return np.allclose(-values, plain.fun or 0) and seconds <= 2 * scipy_seconds


def refusals() -> bool:
    def refused(name: str) -> bool:
        try:
            arena.solve(name)
        except arena.ArenaError:
            return True
        return False

    passed = True
    for name in ("war", "durak", "openspiel:connect_four"):
        was_refused, seconds = timed(lambda: refused(name))  # noqa: B023
        print(f"{name}: {'refused' if was_refused else 'solved'} in {seconds:.1f} s")
        passed &= was_refused and seconds <= 10
    return passed


def mcts() -> bool:
    passed = True
    for name, seats, games, target in (
        ("openspiel:connect_four", 2, 100, 0.95),
        ("war", 2, 10, 0),
        ("war", 10, 5, 0),
        ("durak", 2, 10, 0),
        ("pig", 2, 10, 0),
    ):
        game = arena.load_game(name)
        results = [against_uniform(game, seats, number) for number in range(games)]
        wins = sum(won for won, _ in results)
        move = max(max(moves, default=0) for _, moves in results)
        whole = max(sum(moves) for _, moves in results)
        print(
            f"mcts at {name}, {seats} seats: won {wins} of {games}; "
            f"slowest move {move:.2f} s, slowest game {whole:.1f} s"
        )
        passed &= wins >= target * games and move < 1 and whole < 10
    return passed


def against_uniform(game: arena.Game, seats: int, number: int) -> tuple[bool, list[float]]:
    """Whether mcts won, and the time of each of its moves."""
    bot, own, rng = arena.load_bot("mcts", game, seed=number), number % seats, Random(number)
    state, moves = game.start(seats), []
    while not (outcome := state.outcome()):
        if chances := state.chances():
            state.apply(*rng.choices(*zip(*chances)))
            continue
        actions = {seat: rng.choice(state.legal_actions(seat)) for seat in state.movers()}
        if own in actions:
            actions[own], seconds = timed(lambda: bot.act(state.view(own)))
            moves.append(seconds)
        state.apply(*actions.values())
    return outcome.winner == own, moves


if __name__ == "__main__":
    parts: dict[str, Callable[[], bool]] = {
        # First, while the garbage collector has no large game to pause a move for.
        "mcts": mcts,
        "pig": pig,
        "matrix": matrix,
        "refusals": refusals,
    }
    results = [parts[name]() for name in sys.argv[1:] or parts]
    sys.exit(0 if all(results) else 1)
