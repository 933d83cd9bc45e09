"""Tic-tac-toe, as an example of a game in one Python file. An action is a square, 0 to 8."""

from dataclasses import dataclass
from random import Random

from arena import Game, Outcome, State, View

LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))
MARKS = "XO"
EMPTY = "."


@dataclass(frozen=True)
class BoardView(View):
    board: str

    def sample(self, rng: Random) -> State:
        return Board(self.board)

    def picture(self) -> list[object]:
        return Board(self.board).picture()

    def encode(self) -> list[float]:
        own, other = MARKS[self.seat], MARKS[1 - self.seat]
        return [float(square == mark) for mark in (own, other) for square in self.board]


class Board(State):
    def __init__(self, board: str) -> None:
        self.board = board

    def movers(self) -> tuple[int, ...]:
        return () if self.outcome() else (self.board.count("X") - self.board.count("O"),)

    def legal_actions(self, seat: int) -> tuple[int, ...]:
        free = tuple(square for square, mark in enumerate(self.board) if mark == EMPTY)
        return free if seat in self.movers() else ()

    def apply(self, *actions: int) -> None:
        (square,), (seat,) = actions, self.movers()
        self.board = self.board[:square] + MARKS[seat] + self.board[square + 1 :]

    def copy(self) -> "Board":
        return Board(self.board)

    def key(self) -> str:
        return self.board

    def view(self, seat: int) -> BoardView:
        return BoardView(seat, self.legal_actions(seat), self.board)

    def outcome(self) -> Outcome | None:
        board, moves = self.board, 9 - self.board.count(EMPTY)
        for a, b, c in LINES:
            if board[a] == board[b] == board[c] != EMPTY:
                return Outcome.from_scores((1, -1) if board[a] == "X" else (-1, 1), moves, "line")
        return Outcome.from_scores((0, 0), moves, "full_board") if moves == 9 else None

    def picture(self) -> list[object]:
        rows = [self.board[start : start + 3] for start in (0, 3, 6)]
        return [{"grid": rows}, {"text": "X", "seat": 0}, {"text": "O", "seat": 1}]

    def __str__(self) -> str:
        return "\n".join(" ".join(self.board[start : start + 3]) for start in (0, 3, 6))


class TicTacToe(Game):
    constant_sum = True

    def start(self, seats: int = 2) -> Board:
        return Board(EMPTY * 9)

    def all_actions(self, seats: int = 2) -> range:
        return range(9)
