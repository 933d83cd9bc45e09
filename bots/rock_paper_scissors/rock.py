"""Always throws rock."""

from arena import Bot, MatrixView


class Rock(Bot):
    def act(self, view: MatrixView) -> str:
        return "rock"
