"""Rolls until the turn's total reaches a limit.

At 20 a roll stands to lose as much as it stands to gain, so that limit banks the most per turn.
"""

from typing import Any

from arena import Bot


class HoldAt(Bot):
    tunable = {"limit": (2, 50)}

    def __init__(self, limit: int = 20) -> None:
        self.limit = limit

    def act(self, view: Any) -> str:
        return "hold" if "hold" in view.legal_actions and view.total >= self.limit else "roll"
