"""Steps at random onto any empty cell."""

from typing import Any

from arena import Bot

STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


def is_empty(board: tuple[str, ...], row: int, column: int) -> bool:
    return 0 <= row < len(board) and 0 <= column < len(board[0]) and board[row][column] == "."


class Easy(Bot):
    def act(self, view: Any) -> str:
        row, column = view.heads[view.seat]
        safe = [
            action
            for action, (down, right) in STEPS.items()
            if is_empty(view.board, row + down, column + right)
        ]
        return self.rng.choice(safe) if safe else "up"
