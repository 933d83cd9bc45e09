"""Counts what the other seat has thrown after each pair of throws, and beats its usual choice."""

from collections import Counter, defaultdict

from arena import Bot, MatrixView

BEATEN_BY = {"rock": "paper", "paper": "scissors", "scissors": "rock"}
Throws = tuple[str, ...] | None


class PatternReader(Bot):
    def __init__(self) -> None:
        self.followed: defaultdict[Throws, Counter[str]] = defaultdict(Counter)
        self.before: Throws = None

    def act(self, view: MatrixView) -> str:
        if view.last:
            self.followed[self.before][view.last[1 - view.seat]] += 1
        self.before = view.last
        if usual := self.followed[view.last].most_common(1):
            return BEATEN_BY[usual[0][0]]
        return self.rng.choice(view.legal_actions)
