"""Plays to have many lines that are nearly complete, and to leave its rival few.

Like `easy`, it wins at once if it can, and does not let its rival win with the next move.
"""

from itertools import combinations
from typing import Any

from arena import Bot

WIN = 1_000_000


def after(state: Any, column: int) -> Any:
    state = state.copy()
    state.apply(column)
    return state


def lines_of(board: tuple[str, ...]) -> str:
    """Every row, column and diagonal, with | between them."""
    # In the joined rows, a cell's neighbour in any direction is a fixed number of places on.
    text, below = "|".join(board), len(board[0]) + 1
    steps = 1, below - 1, below, below + 1
    return "|".join([text[start::step] for step in steps for start in range(step)])


def patterns(length: int) -> dict[str, int]:
    """What the lines with one or two gaps are worth to X: "XX.X" is 5, and "O..O" is -1."""
    worths = {}
    for missing, worth in (1, 5), (2, 1):
        for gaps in combinations(range(length), missing):
            line = "".join("." if place in gaps else "X" for place in range(length))
            worths[line], worths[line.replace("X", "O")] = worth, -worth
    return worths


class Medium(Bot):
    def __init__(self) -> None:
        self.patterns = patterns(self.game.options["in_a_row"])

    def act(self, view: Any) -> int:
        state = view.sample(self.rng)
        columns: list[int] = self.rng.sample(view.legal_actions, len(view.legal_actions))
        return max(columns, key=lambda column: self.value(after(state, column), view.seat))

    def value(self, state: Any, seat: int) -> float:
        """How good it is for `seat` to have just moved to this state."""
        if outcome := state.outcome():
            return WIN * float(outcome.scores[seat])
        for reply in state.legal_actions(1 - seat):
            if (outcome := after(state, reply).outcome()) and outcome.winner is not None:
                return -WIN
        lines = lines_of(state.board)
        for_x = sum(worth * lines.count(line) for line, worth in self.patterns.items())
        return for_x if seat == 0 else -for_x
