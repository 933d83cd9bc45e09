"""Repeats its action after a good round, when the other seat cooperated, and otherwise switches.

That comes to cooperating whenever both seats did the same.
"""

from arena import Bot, MatrixView


class WinStayLoseShift(Bot):
    def act(self, view: MatrixView) -> str:
        return "defect" if view.last and view.last[0] != view.last[1] else "cooperate"
