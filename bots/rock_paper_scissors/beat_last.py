"""Expects the other seat to repeat its last throw, and plays what beats that."""

from arena import Bot, MatrixView

BEATEN_BY = {"rock": "paper", "paper": "scissors", "scissors": "rock"}


class BeatLast(Bot):
    def act(self, view: MatrixView) -> str:
        if view.last is None:
            return self.rng.choice(view.legal_actions)
        return BEATEN_BY[view.last[1 - view.seat]]
