"""Cooperates until the other seat defects once, and never again after that."""

from arena import Bot, MatrixView


class Grudger(Bot):
    def __init__(self) -> None:
        self.betrayed = False

    def act(self, view: MatrixView) -> str:
        if view.last and view.last[1 - view.seat] == "defect":
            self.betrayed = True
        return "defect" if self.betrayed else "cooperate"
