"""Train the WAR bot `learned` from all-zero weights, by CMA-ES on games against dummies.

    python benchmarks/train_learned.py [--seed 1] [--generations 100] [--out FILE]

`arena tune` varies named numbers against one field. This trains a matrix against several table
sizes at once, so it calls the kernel itself.
"""

import argparse
import json
import time
from pathlib import Path

import cma
import numpy as np
from numpy.typing import NDArray

from arena import load_game
from arena.compiled import play_compiled
from arena.plugins.finding import BotFinder
from arena.plugins.loading import LoadedBot
from arena.plugins.source import Entry
from arena.tournament.records import KEPT_PER_TABLE
from arena.tournament.tables import Batch, Table

ROOT = Path(__file__).resolve().parents[1]
GAMES = {1: 800, 2: 300, 3: 300, 5: 200, 10: 150, 20: 80, 40: 80, 100: 80}
"""For each number of dummies, a candidate's games. Small tables are cheap, and closer run."""
POPULATION = 32


class Field:
    def __init__(self) -> None:
        finder = BotFinder("war", ROOT)
        self.game = load_game("war")
        self.dummie, self.source = finder.find("dummie"), finder.find("learned").source
        self.loaded_dummie = LoadedBot(self.dummie.source, self.game, {})

    def win_rate(self, weights: NDArray[np.float64], seed: int) -> float:
        """The mean over the table sizes. Candidates with one seed meet the same deals."""
        params = {"weights": weights.tolist()}
        entry = Entry("learned", self.source, params)
        bots = [self.loaded_dummie, LoadedBot(self.source, self.game, params)]
        rates = []
        for dummies, games in GAMES.items():
            table = Table.of([entry] + [self.dummie] * dummies)
            # Past the games whose moves are kept.
            batch = Batch(table, KEPT_PER_TABLE, KEPT_PER_TABLE + games)
            records, again = play_compiled(self.game, batch, bots, seed, stop_early=True)
            if again:
                raise RuntimeError(f"learned faults against {dummies} dummies with {params}")
            rates.append(records.scores[records.bots == table.bots.index(entry)].mean())
        return float(np.mean(rates))


def main() -> None:
    committed = ROOT / "bots/war/learned/weights.json"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--generations", type=int, default=100)
    parser.add_argument("--out", type=Path, default=committed)
    options = parser.parse_args()
    if options.seed < 1:
        parser.error("--seed must be at least 1")

    field, start = Field(), np.zeros_like(json.loads(committed.read_text()), dtype=float)
    settings = {"seed": options.seed, "popsize": POPULATION, "verbose": -9}
    search = cma.CMAEvolutionStrategy(start.ravel(), 1.0, settings)
    for generation in range(1, options.generations + 1):
        deals = options.seed * 1_000_000 + generation
        candidates = search.ask()
        rates = [field.win_rate(np.reshape(each, start.shape), deals) for each in candidates]
        search.tell(candidates, [-rate for rate in rates])
        if generation % 10 == 0:
            spent = f"{time.process_time():.0f} CPU seconds"
            print(
                f"generation {generation}: mean win rate {np.mean(rates):.4f}, {spent}", flush=True
            )
    # The mean of the search, since the best candidate is mostly the luckiest.
    rows = np.reshape(search.mean, start.shape).round(3).tolist()
    options.out.write_text("[\n" + ",\n".join(f"  {json.dumps(row)}" for row in rows) + "\n]\n")


if __name__ == "__main__":
    main()
