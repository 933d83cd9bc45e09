"""Alpha-beta search, one move deeper each time, until it has seen a fixed number of positions.

Where the search stops, it counts the lines that are nearly complete, as `medium` does.
"""

from contextlib import suppress
from itertools import combinations
from math import inf
from typing import Any

from arena import Bot

WIN = 1_000_000


class SearchOver(Exception):
    """The positions, or the time, for this move have been used up."""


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


class Hard(Bot):
    def __init__(self, positions: int = 4000) -> None:
        self.positions = positions
        self.patterns = patterns(self.game.options["in_a_row"])
        self.middle = (self.game.options["columns"] - 1) / 2

    def act(self, view: Any) -> int:
        self.positions_left = self.positions
        empty_cells = "".join(view.board).count(".")
        # The backstop: a move gets a share of the game's time, and never all of its own limit.
        share = self.time_left("game") / (5 + empty_cells / 4)
        self.stop_at = max(self.time_left() - share, self.time_left() / 5)
        state = view.sample(self.rng)
        columns = self.middle_first(view.legal_actions)
        with suppress(SearchOver):
            for depth in range(empty_cells):
                best = -inf
                for column in list(columns):
                    value = self.value(state, column, depth, best, inf)
                    if value > best:
                        # The best so far stays in front, so the search can stop at any time.
                        best = value
                        columns.remove(column)
                        columns.insert(0, column)
                if abs(best) >= WIN:
                    break
        return columns[0]

    def value(self, state: Any, column: int, depth: int, alpha: float, beta: float) -> float:
        """What a move is worth to its mover, looking `depth` moves beyond it.

        The mover is sure of `alpha` elsewhere, and its rival can hold it to `beta`.
        """
        self.positions_left -= 1
        if self.positions_left < 0 or self.time_left() <= self.stop_at:
            raise SearchOver
        (seat,), state = state.movers(), state.copy()
        state.apply(column)
        if outcome := state.outcome():
            return float(outcome.scores[seat]) * (WIN + depth)
        if depth == 0:
            lines = lines_of(state.board)
            for_x = sum([worth * lines.count(line) for line, worth in self.patterns.items()])
            return for_x if seat == 0 else -for_x
        for reply in self.middle_first(state.legal_actions(1 - seat)):
            beta = min(beta, -self.value(state, reply, depth - 1, -beta, -alpha))
            if beta <= alpha:
                break
        return beta

    def middle_first(self, columns: tuple[int, ...]) -> list[int]:
        """Alpha-beta skips the most when it tries good moves first."""
        return sorted(columns, key=lambda column: abs(column - self.middle))
