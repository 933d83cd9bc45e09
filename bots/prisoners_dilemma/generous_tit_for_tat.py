"""Tit for tat that lets some defections pass, which ends feuds that would echo for ever."""

from arena import Bot, MatrixView


class GenerousTitForTat(Bot):
    tunable = {"forgiveness": (0.0, 1.0)}

    def __init__(self, forgiveness: float = 1 / 3) -> None:
        self.forgiveness = forgiveness

    def act(self, view: MatrixView) -> str:
        wronged = view.last and view.last[1 - view.seat] == "defect"
        return "defect" if wronged and self.rng.random() >= self.forgiveness else "cooperate"
