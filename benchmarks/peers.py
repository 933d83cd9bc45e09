"""The peers' side of the speed benchmark. Each prints its rate per CPU second.

Their start-up is not timed, while Arena is timed as a whole command.
"""

import random
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import combinations

from benchmarks import war_baseline

ROUNDS, NOISE = 200, 0.01
STRATEGIES = (
    "cooperator",
    "defector",
    "tit_for_tat",
    "grudger",
    "win_stay_lose_shift",
    "coin_flipper",
)
Timed = Callable[[], int]


def baseline(games: int, first: int, last: int) -> Timed:
    """Games, with each number of dummies from `first` to `last`."""

    def play() -> int:
        for dummies in range(first, last + 1):
            for _ in range(games):
                war_baseline.play([war_baseline.simple_minded] + [war_baseline.dummie] * dummies)
        return games * (last - first + 1)

    return play


def axelrod(games: int, results: bool = True) -> Timed:
    """Decisions. Without noise it would play each deterministic pairing once, and cache it."""
    import axelrod as axl

    kinds = (
        axl.Cooperator,
        axl.Defector,
        axl.TitForTat,
        axl.Grudger,
        axl.WinStayLoseShift,
        axl.Random,
    )
    edges = list(combinations(range(len(kinds)), 2))
    players = [kind() for kind in kinds]
    tournament = axl.Tournament(players, turns=ROUNDS, repetitions=games, noise=NOISE, edges=edges)

    def play() -> int:
        with tempfile.NamedTemporaryFile() as file:
            tournament.play(build_results=results, filename=file.name, progress_bar=False)
        return len(edges) * games * ROUNDS * 2

    return play


def axelrod_without_results(games: int) -> Timed:
    return axelrod(games, results=False)


def open_spiel(games: int) -> Timed:
    """Decisions, in the leanest loop that gives Python strategies the other's last move."""
    import pyspiel

    game = pyspiel.load_game(f"repeated_game(stage_game=matrix_pd(),num_repetitions={ROUNDS})")
    # From a strategy's own last move and the other's, to its next. 0 cooperates.
    strategies: list[Callable[[int, int], int]] = [
        lambda own, other: 0,
        lambda own, other: 1,
        lambda own, other: other,
        lambda own, other: own | other,
        lambda own, other: own ^ other,
        lambda own, other: random.getrandbits(1),
    ]

    def play() -> int:
        decisions = 0
        for first, second in combinations(strategies, 2):
            for _ in range(games):
                state, last = game.new_initial_state(), [0, 0]
                while not state.is_terminal():
                    last = [first(last[0], last[1]), second(last[1], last[0])]
                    state.apply_actions(last)
                    decisions += 2
                state.returns()
        return decisions

    return play


if __name__ == "__main__":
    peers: dict[str, Callable[..., Timed]] = {
        f.__name__: f for f in (baseline, axelrod, axelrod_without_results, open_spiel)
    }
    timed = peers[sys.argv[1]](*map(int, sys.argv[2:]))
    started = time.process_time()
    print(timed() / (time.process_time() - started))
