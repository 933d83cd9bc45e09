"""Bluffs and calls at fixed rates. Its `policy` says so, which lets `arena exploit` be exact."""

from typing import Any

from arena import Bot


class Bluffer(Bot):
    tunable = {"bluff": (0.0, 1.0), "see": (0.0, 1.0)}

    def __init__(self, bluff: float = 2 / 3, see: float = 1 / 2) -> None:
        self.bluff = bluff
        self.see = see

    def act(self, view: Any) -> str:
        policy = self.policy(view)
        return self.rng.choices(list(policy), list(policy.values()))[0]

    def policy(self, view: Any) -> dict[str, float]:
        if view.card == "high":
            return {"hold": 1}
        if view.card == "low":
            return {"hold": self.bluff, "fold": 1 - self.bluff}
        return {"see": self.see, "fold": 1 - self.see}
