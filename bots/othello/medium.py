"""Tries each move, and plays for the corners and to leave its rival little choice.

A rival with few moves must sooner or later play a bad one.
"""

from typing import Any

from arena import Bot

WIN = 1_000_000
SIGNS = {"X": 1, "O": -1, ".": 0}


def corner_points(board: tuple[str, ...]) -> int:
    """For X. A corner is good, and a disc next to an empty corner may give it away."""
    points = 0
    for row, inner_row in (0, 1), (-1, -2):
        for column, inner_column in (0, 1), (-1, -2):
            if board[row][column] != ".":
                points += 30 * SIGNS[board[row][column]]
            else:
                points -= 12 * SIGNS[board[inner_row][inner_column]]
                points -= 4 * (SIGNS[board[row][inner_column]] + SIGNS[board[inner_row][column]])
    return points


def value(state: Any, action: str) -> float:
    """What a move is worth to its mover."""
    (seat,), state = state.movers(), state.copy()
    state.apply(action)
    if outcome := state.outcome():
        return WIN * float(outcome.scores[seat])
    for_x = corner_points(state.board)
    return (for_x if seat == 0 else -for_x) - len(state.legal_actions(1 - seat))


class Medium(Bot):
    def act(self, view: Any) -> str:
        state = view.sample(self.rng)
        actions: list[str] = self.rng.sample(view.legal_actions, len(view.legal_actions))
        return max(actions, key=lambda action: value(state, action))
