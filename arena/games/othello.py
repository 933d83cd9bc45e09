"""Othello. A new disc must trap a line of the other seat's discs, and turns them over.

An action is a square, such as "d3" for column d of row 3, or "pass" for a seat that has no move.
When neither seat has a move, the seat with more discs wins.
"""

from dataclasses import dataclass
from random import Random

from arena import Game, Outcome, State, View

Board = tuple[str, ...]
"""One string for each row, with row 1, the top row, first."""

EMPTY = "."
DISCS = "XO"
"""Seat 0 plays X, which is black, and seat 1 plays O, which is white."""
LETTERS = "abcdefghijklmnop"


def name_of(row: int, column: int) -> str:
    return f"{LETTERS[column]}{row + 1}"


def walled(board: Board) -> str:
    """The board as one string, with a wall of # all round, so that no line runs off the edge.

    With rows of `width` cells, walls included, a square is at (row + 1) * width + column + 1.
    """
    wall = "#" * (len(board) + 2)
    return f"{wall}#{'##'.join(board)}#{wall}"


def steps(width: int) -> tuple[int, ...]:
    """From a square of a walled board to its eight neighbours."""
    return -width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1


def after_playing(board: Board, seat: int, row: int, column: int) -> Board:
    """The board with a new disc, and with each line that it traps turned over."""
    cells, width = list(walled(board)), len(board) + 2
    own, other = DISCS[seat], DISCS[1 - seat]
    start = (row + 1) * width + column + 1
    for step in steps(width):
        end = start + step
        while cells[end] == other:
            end += step
        if cells[end] == own:
            for square in range(start, end, step):
                cells[square] = own
    return tuple("".join(cells).replace("#", " ").split())


def playable_squares(board: Board, seat: int) -> tuple[str, ...]:
    """The empty squares that a line of the other seat's discs leads to, from one of this seat's."""
    cells, width = walled(board), len(board) + 2
    own, other = DISCS[seat], DISCS[1 - seat]
    starts = [square for square, cell in enumerate(cells) if cell == own]
    found = set()
    for step in steps(width):
        for start in starts:
            end = start + step
            if cells[end] == other:
                while cells[end] == other:
                    end += step
                if cells[end] == EMPTY:
                    found.add(end)
    return tuple([name_of(square // width - 1, square % width - 1) for square in sorted(found)])


def actions_for(board: Board, seat: int) -> tuple[str, ...]:
    """What `seat` may do on its turn. If that is nothing, the game is over."""
    if squares := playable_squares(board, seat):
        return squares
    return ("pass",) if playable_squares(board, 1 - seat) else ()


def disc_counts(board: Board) -> list[int]:
    return ["".join(board).count(disc) for disc in DISCS]


def picture_of(board: Board) -> list[object]:
    pieces = {"X": "black disc", "O": "white disc"}
    rows = [str(row + 1) for row in range(len(board))]
    black, white = disc_counts(board)
    return [
        {"grid": board, "pieces": pieces, "rows": rows, "columns": LETTERS[: len(board)]},
        {"text": f"black (X): {black}", "seat": 0},
        {"text": f"white (O): {white}", "seat": 1},
    ]


@dataclass(frozen=True)
class OthelloView(View):
    board: Board
    _turn: int
    """Only for `sample`. A name that starts with _ is left out of replays and JSON."""

    def sample(self, rng: Random) -> "OthelloState":
        """Nothing is hidden, so this is the real state."""
        return OthelloState(self.board, self._turn, actions_for(self.board, self._turn))

    def encode(self) -> list[float]:
        """Where this seat's discs are, and then where the other seat's are."""
        discs = DISCS[self.seat], DISCS[1 - self.seat]
        return [float(cell == disc) for disc in discs for row in self.board for cell in row]

    def picture(self) -> list[object]:
        return picture_of(self.board)


@dataclass
class OthelloState(State):
    board: Board
    turn: int
    legal: tuple[str, ...]
    """The actions of the seat whose turn it is. They are slow to find, so they are kept."""

    def movers(self) -> tuple[int, ...]:
        return (self.turn,) if self.legal else ()

    def legal_actions(self, seat: int) -> tuple[str, ...]:
        return self.legal if seat == self.turn else ()

    def apply(self, *actions: str) -> None:
        (action,) = actions
        if action not in self.legal:
            raise ValueError(f"{action!r} is not one of the legal actions {self.legal}.")
        if action != "pass":
            row, column = int(action[1:]) - 1, LETTERS.index(action[0])
            self.board = after_playing(self.board, self.turn, row, column)
        self.turn = 1 - self.turn
        self.legal = actions_for(self.board, self.turn)

    def copy(self) -> "OthelloState":
        return OthelloState(self.board, self.turn, self.legal)

    def key(self) -> tuple[Board, int]:
        return self.board, self.turn

    def view(self, seat: int) -> OthelloView:
        return OthelloView(seat, self.legal_actions(seat), self.board, self.turn)

    def outcome(self) -> Outcome | None:
        if self.legal:
            return None
        black, white = disc_counts(self.board)
        played = black + white - 4
        if black == white:
            return Outcome.from_scores((0, 0), played, "equal_discs")
        return Outcome.from_scores((1, -1) if black > white else (-1, 1), played, "more_discs")

    def picture(self) -> list[object]:
        return picture_of(self.board)

    def __str__(self) -> str:
        lines = [f"{number:2} {' '.join(row)}" for number, row in enumerate(self.board, 1)]
        return "\n".join(["   " + " ".join(LETTERS[: len(self.board)]), *lines])


class Othello(Game):
    constant_sum = True

    def __init__(self, size: int = 8) -> None:
        if size % 2 or not 4 <= size <= len(LETTERS):
            raise ValueError(f"size must be an even number from 4 to {len(LETTERS)}, not {size}.")
        self.size = size

    def start(self, seats: int = 2) -> OthelloState:
        margin = [EMPTY * self.size] * (self.size // 2 - 1)
        board = (*margin, "OX".center(self.size, EMPTY), "XO".center(self.size, EMPTY), *margin)
        return OthelloState(board, 0, actions_for(board, 0))

    def all_actions(self, seats: int = 2) -> list[str]:
        squares = [name_of(row, column) for row in range(self.size) for column in range(self.size)]
        return [*squares, "pass"]
