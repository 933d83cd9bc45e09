"""Alpha-beta search, one move deeper each time, until it has seen a fixed number of positions.

Where the search stops, it judges by the corners, and by how many moves each seat has.
"""

from contextlib import suppress
from math import inf
from typing import Any

from arena import Bot

WIN = 1_000_000
SIGNS = {"X": 1, "O": -1, ".": 0}


class SearchOver(Exception):
    """The positions, or the time, for this move have been used up."""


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


class Hard(Bot):
    def __init__(self, positions: int = 1000) -> None:
        self.positions = positions

    def act(self, view: Any) -> str:
        self.positions_left = self.positions
        empty_cells = "".join(view.board).count(".")
        # The backstop: a move gets a share of the game's time, and never all of its own limit.
        share = self.time_left("game") / (5 + empty_cells / 4)
        self.stop_at = max(self.time_left() - share, self.time_left() / 5)
        actions: list[str] = list(view.legal_actions)
        if len(actions) == 1:
            return actions[0]
        state = view.sample(self.rng)
        with suppress(SearchOver):
            # Each empty square may take a pass as well as a move.
            for depth in range(2 * empty_cells):
                best = -inf
                for action in list(actions):
                    value = self.value(state, action, depth, best, inf)
                    if value > best:
                        # The best so far stays in front, so the search can stop at any time.
                        best = value
                        actions.remove(action)
                        actions.insert(0, action)
                if abs(best) >= WIN:
                    break
        return actions[0]

    def value(self, state: Any, action: str, depth: int, alpha: float, beta: float) -> float:
        """What a move is worth to its mover, looking `depth` moves beyond it.

        The mover is sure of `alpha` elsewhere, and its rival can hold it to `beta`.
        """
        self.positions_left -= 1
        if self.positions_left < 0 or self.time_left() <= self.stop_at:
            raise SearchOver
        (seat,), then = state.movers(), state.copy()
        then.apply(action)
        if outcome := then.outcome():
            return WIN * float(outcome.scores[seat])
        replies = then.legal_actions(1 - seat)
        if depth == 0:
            for_x = corner_points(then.board)
            return (for_x if seat == 0 else -for_x) + len(state.legal_actions(seat)) - len(replies)
        for reply in replies:
            beta = min(beta, -self.value(then, reply, depth - 1, -beta, -alpha))
            if beta <= alpha:
                break
        return beta
