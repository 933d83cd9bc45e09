"""Scores each action with a small neural network that learned Durak by playing itself.

In a two-seat endgame it searches instead, and the network only says what to try first.
benchmarks/durak_training.py made the weights.
"""

from pathlib import Path
from typing import Any

import numpy as np

from arena import Bot, DurakView

from .features import describe
from .network import forward, join

with np.load(Path(__file__).with_name("weights.npz")) as archive:
    WEIGHTS = [array.astype(np.float64) for array in archive.values()]


class SelfTaught(Bot):
    def __init__(self, nodes: int = 50_000) -> None:
        self.nodes_left = 5 * nodes
        self.proofs: dict[Any, Any] = {}

    def act(self, view: DurakView) -> str:
        if view.phase == "settle":
            return "pass"
        ranking = self.rank(view)
        if len(ranking) > 1 and (verdict := view.solve(self.nodes_left // 5, self.proofs, ranking)):
            self.nodes_left -= verdict.nodes
            return verdict.action
        return ranking[0]

    def rank(self, view: DurakView) -> list[str]:
        """The legal actions, the best first."""
        actions = view.legal_actions
        if len(actions) == 1:
            return list(actions)
        situations, choices = describe([view], [self.game.options["transfer"]])
        scores = forward(WEIGHTS, join(situations, choices, [len(actions)]))[-1][:, 0]
        # Rounded, so that the last bits of a processor's arithmetic do not settle a tie.
        return [actions[index] for index in np.argsort(-scores.round(3), kind="stable")]
