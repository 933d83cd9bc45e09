"""A plain Python game in the sandbox, against a bare loop over the same classes.

python -m benchmarks.plain_game [--repeats 3]
"""

import random
import shutil
import time
from pathlib import Path
from statistics import harmonic_mean
from typing import Any

from arena.games import connect_four
from benchmarks.measuring import ratio, run, run_parts

GAMES = 50_000


def bare_loop(games: int) -> float:
    """Games per CPU second, with a view and a random choice for each move, and nothing else."""
    game, choice = connect_four.ConnectFour(), random.Random(1).choice
    started = time.process_time()
    for _ in range(games):
        state = game.start(2)
        while movers := state.movers():
            state.apply(choice(state.view(movers[0]).legal_actions))
        state.outcome()
    return games / (time.process_time() - started)


def tournament(folder: Path, games: int = 10) -> dict[str, Any]:
    """With a copy of the game's file, so that Arena takes it for a user's."""
    shutil.copy(connect_four.__file__, folder / "tournaments/games/plain.py")
    bots = ["uniform", {"name": "uniform", "as": "twin"}]
    return {"game": "games/plain.py", "bots": bots, "games": games}


def sandboxed(folder: Path, repeats: int) -> None:
    def pair() -> tuple[float, float]:
        before = bare_loop(GAMES // 2)
        cost = run(folder, tournament(folder, GAMES))
        return GAMES / cost.cpu, harmonic_mean([before, bare_loop(GAMES // 2)])

    ratio("a plain Connect Four against a bare loop, games per CPU second", repeats, pair)


if __name__ == "__main__":
    run_parts(__doc__, [sandboxed], tournament)
