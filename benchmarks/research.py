"""What `history`, `moves` and a bot given as a class cost.

python -m benchmarks.research [history] [moves] [classes] [--repeats 3]
"""

import sys
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.measuring import measure, ratio, run, run_parts
from benchmarks.peers import NOISE, STRATEGIES

READER = """
from arena import Bot

class Reader(Bot):
    def act(self, view):
        history = view.history
        assert len(history) == view.round - 1
        wronged = [actions[1 - view.seat] == "defect" for actions in history[-2:]]
        return "defect" if history and history[0] and all(wronged) else "cooperate"
"""
RUN_IT = """
import arena
game = {"name": "tournaments/games/prisoners_dilemma.yaml", "rounds": 200, "noise": 0.01}
keys = {"name": "bench", "game": game, "games": 4000, "seed": 7}
assert arena.run(keys | {"bots": [%s, "coin_flipper"]}, fresh=True).faults.empty
"""
LOAD = """
import arena, time
results, started = arena.results("bench"), time.process_time()
print(len(results.moves), time.process_time() - started)
"""


def dilemma(rounds: int, games: int, bots: list[str], **keys: Any) -> dict[str, Any]:
    game = {"name": "games/prisoners_dilemma.yaml", "rounds": rounds, "noise": NOISE}
    return {"game": game, "bots": bots, "games": games, **keys}


def history(folder: Path, repeats: int) -> None:
    """The same number of rounds in all, less the cost of a run with next to none."""
    (folder / "bots/reader.py").write_text(READER)
    bots = ["reader", "coin_flipper"]

    def pair(rounds: int, games_at_once: int) -> tuple[float, float]:
        def cpu(length: int, games: int) -> float:
            return run(folder, dilemma(length, games, bots, games_at_once=games_at_once)).cpu

        idle = cpu(200, 2)
        long, short = ((cpu(n, rounds // n) - idle) / (rounds // n) for n in (2000, 200))
        return 1000 * long, 1000 * short

    for rounds, at_once in ((2_048_000, 32), (128_000, 1)):
        title = f"ms of CPU for a game of 2,000 rounds against one of 200, {at_once} at once"
        ratio(title, repeats, partial(pair, rounds, at_once))


def moves(folder: Path, repeats: int) -> None:
    war = {"game": "war", "bots": ["simple_minded", "dummie"], "games": 130_000}
    for name, tournament in (("dilemma", dilemma(200, 1668, list(STRATEGIES))), ("WAR", war)):
        run(folder, tournament | {"moves": "all", "trusted": True})
        cost = measure([sys.executable, "-c", LOAD], folder)
        rows, seconds = cost.output.split()[-2:]
        print(
            f"{name}: {int(rows):,} moves loaded in {float(seconds):.1f} CPU seconds, by a process "
            f"whose memory peaked at {cost.largest_mb:,.0f} MB"
        )


def classes(folder: Path, repeats: int) -> None:
    (folder / "bots/reader.py").write_text(READER)

    def cpu(bot: str) -> float:
        (folder / "script.py").write_text(READER + RUN_IT % bot)
        return measure([sys.executable, "script.py"], folder).cpu

    title = "CPU seconds with the bot as a class against the same as a file"
    ratio(title, repeats, lambda: (cpu("Reader"), cpu('"reader"')))


if __name__ == "__main__":
    run_parts(__doc__, (history, moves, classes), lambda _: dilemma(200, 2, list(STRATEGIES)))
