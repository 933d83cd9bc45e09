"""Always defects: the best reply in any one round, and a poor way to play many."""

from arena import Bot, MatrixView


class Defector(Bot):
    def act(self, view: MatrixView) -> str:
        return "defect"
