"""Cooperates at random, whatever the other seat does."""

from arena import Bot, MatrixView


class CoinFlipper(Bot):
    def __init__(self, kindness: float = 0.5) -> None:
        self.kindness = kindness

    def act(self, view: MatrixView) -> str:
        return "cooperate" if self.rng.random() < self.kindness else "defect"
