"""Takes a corner if it can, since a corner is never turned over.

Otherwise it plays at random, but keeps away from the squares next to a corner.
"""

from typing import Any

from arena import Bot


def merit(square: str, size: int) -> int:
    row, column = int(square[1:]) - 1, ord(square[0]) - ord("a")
    steps_from_corner = max(min(row, size - 1 - row), min(column, size - 1 - column))
    return {0: 1, 1: -1}.get(steps_from_corner, 0)


class Easy(Bot):
    def act(self, view: Any) -> str:
        if "pass" in view.legal_actions:
            return "pass"
        squares: list[str] = self.rng.sample(view.legal_actions, len(view.legal_actions))
        return max(squares, key=lambda square: merit(square, len(view.board)))
