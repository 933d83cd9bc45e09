"""Connect Four. Two seats take turns to drop a disc into a column, and four in a row wins.

An action is a column, counted from 0 at the left.
"""

from dataclasses import dataclass
from random import Random

from arena import Game, Outcome, State, View

Board = tuple[str, ...]
"""One string for each row, with the top row first."""

EMPTY = "."
DISCS = "XO"
"""Seat 0 plays X, and seat 1 plays O."""
DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))
"""Across, down and the two diagonals, each as a step in rows and in columns."""


def discs_beyond(board: Board, row: int, column: int, down: int, right: int) -> int:
    """How many discs like this one follow it in one direction, without a gap."""
    disc, count = board[row][column], 0
    row, column = row + down, column + right
    while 0 <= row < len(board) and 0 <= column < len(board[0]) and board[row][column] == disc:
        count += 1
        row, column = row + down, column + right
    return count


def picture_of(board: Board) -> list[object]:
    pieces = {"X": "red disc", "O": "yellow disc"}
    columns = [str(column) for column in range(len(board[0]))]
    return [
        {"grid": board, "pieces": pieces, "columns": columns},
        {"text": "red (X)", "seat": 0},
        {"text": "yellow (O)", "seat": 1},
    ]


@dataclass(frozen=True)
class ConnectFourView(View):
    board: Board
    in_a_row: int
    _winner: int | None
    """Only for `sample`. A name that starts with _ is left out of replays and JSON."""

    def sample(self, rng: Random) -> "ConnectFourState":
        """Nothing is hidden, so this is the real state."""
        moves = sum(cell != EMPTY for row in self.board for cell in row)
        return ConnectFourState(self.board, self.in_a_row, moves, self._winner)

    def encode(self) -> list[float]:
        """Where this seat's discs are, and then where the other seat's are."""
        discs = DISCS[self.seat], DISCS[1 - self.seat]
        return [float(cell == disc) for disc in discs for row in self.board for cell in row]

    def picture(self) -> list[object]:
        return picture_of(self.board)


@dataclass
class ConnectFourState(State):
    board: Board
    in_a_row: int
    moves: int = 0
    winner: int | None = None

    def movers(self) -> tuple[int, ...]:
        if self.winner is not None or EMPTY not in self.board[0]:
            return ()
        return (self.moves % 2,)

    def legal_actions(self, seat: int) -> tuple[int, ...]:
        if seat not in self.movers():
            return ()
        return tuple([column for column, cell in enumerate(self.board[0]) if cell == EMPTY])

    def apply(self, *actions: int) -> None:
        (column,) = actions
        seat = self.moves % 2
        if column not in self.legal_actions(seat):
            raise ValueError(f"{column!r} is not one of the columns {self.legal_actions(seat)}.")

        rows = list(self.board)
        row = len(rows) - 1
        while rows[row][column] != EMPTY:
            row -= 1
        rows[row] = rows[row][:column] + DISCS[seat] + rows[row][column + 1 :]
        self.board = tuple(rows)
        self.moves += 1

        # Only a line through the new disc can be new.
        for down, right in DIRECTIONS:
            ahead = discs_beyond(self.board, row, column, down, right)
            behind = discs_beyond(self.board, row, column, -down, -right)
            if behind + 1 + ahead >= self.in_a_row:
                self.winner = seat

    def copy(self) -> "ConnectFourState":
        return ConnectFourState(self.board, self.in_a_row, self.moves, self.winner)

    def key(self) -> Board:
        return self.board

    def view(self, seat: int) -> ConnectFourView:
        legal = self.legal_actions(seat)
        return ConnectFourView(seat, legal, self.board, self.in_a_row, self.winner)

    def outcome(self) -> Outcome | None:
        if self.movers():
            return None
        if self.winner is None:
            return Outcome.from_scores((0, 0), self.moves, "full_board")
        reason = "four_in_a_row" if self.in_a_row == 4 else f"{self.in_a_row}_in_a_row"
        return Outcome.from_scores((1, -1) if self.winner == 0 else (-1, 1), self.moves, reason)

    def picture(self) -> list[object]:
        return picture_of(self.board)

    def __str__(self) -> str:
        return "\n".join(" ".join(row) for row in self.board)


class ConnectFour(Game):
    constant_sum = True

    def __init__(self, rows: int = 6, columns: int = 7, in_a_row: int = 4) -> None:
        for name, value in ("rows", rows), ("columns", columns):
            if not 2 <= value <= 20:
                raise ValueError(f"{name} must be from 2 to 20, not {value}.")
        longest = max(rows, columns)
        if not 2 <= in_a_row <= longest:
            raise ValueError(f"in_a_row must be from 2 to {longest} on this board, not {in_a_row}.")
        self.rows = rows
        self.columns = columns
        self.in_a_row = in_a_row

    def start(self, seats: int = 2) -> ConnectFourState:
        return ConnectFourState((EMPTY * self.columns,) * self.rows, self.in_a_row)

    def all_actions(self, seats: int = 2) -> range:
        return range(self.columns)
