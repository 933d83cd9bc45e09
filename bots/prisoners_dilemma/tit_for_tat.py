"""Cooperates first, then does whatever the other seat did last."""

from arena import Bot, MatrixView


class TitForTat(Bot):
    def act(self, view: MatrixView) -> str:
        return view.last[1 - view.seat] if view.last else "cooperate"
