"""Alpha-beta search for territory: the cells that it can reach before any rival can.

It looks one round deeper each time, until it has seen a fixed number of positions. To be safe, it
supposes that its nearest rival sees each step before answering. Other rivals stand still.
"""

from contextlib import suppress
from math import inf
from typing import Any

from arena import Bot

WIN = 1_000_000


class SearchOver(Exception):
    """The positions, or the time, for this move have been used up."""


class Hard(Bot):
    """A set of cells is an int with one bit for each cell, so a shift moves them all at once."""

    def __init__(self, positions: int = 1000) -> None:
        self.positions = positions
        # A spare bit ends each row, so that a step off the side does not land in the next row.
        self.row: int = self.game.options["width"] + 1

    def act(self, view: Any) -> str:
        self.positions_left = self.positions
        empty_cells = "".join(view.board).count(".")
        # The backstop: a move gets a share of the game's time, and never all of its own limit.
        share = self.time_left("game") / (5 + empty_cells / 4)
        self.stop_at = max(self.time_left() - share, self.time_left() / 5)
        empty = sum(1 << at for at, cell in enumerate("|".join(view.board)) if cell == ".")
        row, column = head = view.heads[view.seat]
        rivals = [other for other in view.heads if other and other != head]
        rivals.sort(key=lambda other: abs(other[0] - row) + abs(other[1] - column))
        own, rival, *others = [1 << (r * self.row + c) for r, c in (head, *rivals)]
        self.others = sum(others)
        # Crashing together is a draw between two seats, but with more it lets the others win.
        self.both_crash = -WIN / 2 if others else 0

        actions = dict(zip(self.steps(own), ("up", "down", "left", "right")))
        cells = [cell for cell in actions if cell & empty]
        cells = [cell for cell in cells if not cell & self.around(self.others)] or cells
        with suppress(SearchOver):
            for depth in range(empty_cells if len(cells) > 1 else 0):
                best = -inf
                for cell in list(cells):
                    value = self.value(empty, cell, rival, depth, best, inf)
                    if value > best:
                        # The best so far stays in front, so the search can stop at any time.
                        best = value
                        cells.remove(cell)
                        cells.insert(0, cell)
        return actions[cells[0]] if cells else "up"

    def value(
        self, empty: int, own: int, rival: int, depth: int, alpha: float, beta: float
    ) -> float:
        """What a step to `own` is worth after the rival's best answer and `depth` more rounds.

        This seat is sure of `alpha` elsewhere, and the rival can hold it to `beta`.
        """
        # A rival that has no step crashes, and is then on no cell.
        for answer in [cell for cell in self.steps(rival) if cell & empty] or [0]:
            self.positions_left -= 1
            if self.positions_left < 0 or self.time_left() <= self.stop_at:
                raise SearchOver
            beta = min(
                beta, self.best_step(empty & ~own & ~answer, own, answer, depth, alpha, beta)
            )
            if beta <= alpha:
                break
        return beta

    def best_step(
        self, empty: int, own: int, rival: int, depth: int, alpha: float, beta: float
    ) -> float:
        """What a position is worth at the start of a round."""
        if own == rival:
            return self.both_crash
        if not rival and not self.others:
            return WIN + depth
        cells = [cell for cell in self.steps(own) if cell & empty]
        if not cells:
            return -WIN - depth if self.around(rival) & empty or not rival else self.both_crash
        if depth == 0:
            return self.territory(empty, own, rival | self.others)
        for cell in cells:
            alpha = max(alpha, self.value(empty, cell, rival, depth - 1, alpha, beta))
            if alpha >= beta:
                break
        return alpha

    def territory(self, empty: int, own: int, rivals: int) -> int:
        """Both sides spread at the same speed. A cell that they reach together is nobody's."""
        ours = theirs = 0
        while own or rivals:
            own, rivals = self.around(own) & empty, self.around(rivals) & empty
            empty &= ~(own | rivals)
            ours, theirs = ours | own & ~rivals, theirs | rivals & ~own
        return self.worth(ours) - self.worth(theirs)

    def worth(self, cells: int) -> int:
        """Pairs of neighbours count too, since open space is easier to fill than a dead end."""
        pairs = (cells & cells << 1).bit_count() + (cells & cells << self.row).bit_count()
        return cells.bit_count() + pairs

    def steps(self, cell: int) -> tuple[int, int, int, int]:
        return cell >> self.row, cell << self.row, cell >> 1, cell << 1

    def around(self, cells: int) -> int:
        return cells >> self.row | cells << self.row | cells >> 1 | cells << 1
