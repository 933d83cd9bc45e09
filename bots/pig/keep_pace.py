"""Risks more when it is behind, and goes for the goal once either seat is near it."""

from typing import Any

from arena import Bot

NEAR = 29


class KeepPace(Bot):
    def act(self, view: Any) -> str:
        if max(view.banks) >= self.game.options["goal"] - NEAR:
            return "roll"
        behind = view.banks[1 - view.seat] - view.banks[view.seat]
        return "hold" if view.total >= max(1, 21 + behind / 8) else "roll"
