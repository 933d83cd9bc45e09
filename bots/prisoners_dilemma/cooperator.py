"""Always cooperates."""

from arena import Bot, MatrixView


class Cooperator(Bot):
    def act(self, view: MatrixView) -> str:
        return "cooperate"
