"""Throws rock, paper, scissors, and round again."""

from arena import Bot, MatrixView


class Cycler(Bot):
    def act(self, view: MatrixView) -> str:
        return view.legal_actions[(view.round - 1) % 3]
