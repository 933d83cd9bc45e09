"""Tron, or light cycles. All seats move one cell at once, and each leaves a trail behind it.

An action is "up", "down", "left" or "right". A seat crashes if it leaves the board, runs into any
trail, or enters a cell at the same time as another seat. The last seat that is still in wins.
"""

from dataclasses import dataclass
from random import Random

from arena import Game, Outcome, State, View

Board = tuple[str, ...]
"""One string for each row, with the top row first."""
Cell = tuple[int, int]
"""A row and a column."""
Heads = tuple[Cell | None, ...]
"""Where each seat is, or None if it has crashed."""

EMPTY = "."
HEADS = "ABCD"
TRAILS = "abcd"
COLOURS = ("red", "blue", "green", "orange")
STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


def is_empty(board: Board, cell: Cell) -> bool:
    row, column = cell
    return 0 <= row < len(board) and 0 <= column < len(board[0]) and board[row][column] == EMPTY


def marked(board: Board, cell: Cell, mark: str) -> Board:
    row, column = cell
    changed = board[row][:column] + mark + board[row][column + 1 :]
    return (*board[:row], changed, *board[row + 1 :])


def picture_of(board: Board, heads: Heads) -> list[object]:
    pieces, labels = {}, []
    for seat, head in enumerate(heads):
        pieces[HEADS[seat]] = f"{COLOURS[seat]} disc"
        pieces[TRAILS[seat]] = f"{COLOURS[seat]} square"
        crashed = "" if head else ", crashed"
        labels.append({"text": f"{COLOURS[seat]} ({HEADS[seat]}){crashed}", "seat": seat})
    return [{"grid": board, "pieces": pieces}, *labels]


@dataclass(frozen=True)
class TronView(View):
    board: Board
    heads: Heads

    def sample(self, rng: Random) -> "TronState":
        """Nothing is hidden, so this is the real state."""
        return TronState(self.board, self.heads)

    def encode(self) -> list[float]:
        """Which cells are taken, and then where each seat's head is, from this seat on."""
        cells = "".join(self.board)
        numbers = [float(cell != EMPTY) for cell in cells]
        for head in HEADS[self.seat : len(self.heads)] + HEADS[: self.seat]:
            numbers += [float(cell == head) for cell in cells]
        return numbers

    def picture(self) -> list[object]:
        return picture_of(self.board, self.heads)


@dataclass
class TronState(State):
    board: Board
    heads: Heads

    def seats_in(self) -> tuple[int, ...]:
        return tuple([seat for seat, head in enumerate(self.heads) if head])

    def movers(self) -> tuple[int, ...]:
        seats = self.seats_in()
        return seats if len(seats) > 1 else ()

    def legal_actions(self, seat: int) -> tuple[str, ...]:
        return tuple(STEPS) if seat in self.movers() else ()

    def apply(self, *actions: str) -> None:
        movers = self.movers()
        if len(actions) != len(movers) or not all(action in STEPS for action in actions):
            raise ValueError(f"the seats {movers} each need one of {tuple(STEPS)}, not {actions}.")

        targets = []
        for (row, column), action in zip(filter(None, self.heads), actions):
            down, right = STEPS[action]
            targets.append((row + down, column + right))
            self.board = marked(self.board, (row, column), self.board[row][column].lower())

        heads = list(self.heads)
        for seat, target in zip(movers, targets):
            if is_empty(self.board, target) and targets.count(target) == 1:
                self.board = marked(self.board, target, HEADS[seat])
                heads[seat] = target
            else:
                heads[seat] = None
        self.heads = tuple(heads)

    def copy(self) -> "TronState":
        return TronState(self.board, self.heads)

    def key(self) -> Board:
        return self.board

    def view(self, seat: int) -> TronView:
        return TronView(seat, self.legal_actions(seat), self.board, self.heads)

    def outcome(self) -> Outcome | None:
        return None if self.movers() else self.standing()

    def standing(self) -> Outcome:
        """A seat gains for each seat that it has outlasted, and loses for each that outlasts it."""
        # A trail grows by one cell in each round that its seat survives.
        cells, seats = "".join(self.board).lower(), len(self.heads)
        lengths = [cells.count(trail) for trail in TRAILS[:seats]]
        scores = []
        for own in lengths:
            shorter = sum(length < own for length in lengths)
            longer = sum(length > own for length in lengths)
            scores.append((shorter - longer) / (seats - 1))
        if not self.seats_in():
            return Outcome.from_scores(scores, max(lengths), "all_crashed")
        return Outcome.from_scores(scores, max(lengths) - 1, "last_one_riding")

    def picture(self) -> list[object]:
        return picture_of(self.board, self.heads)

    def __str__(self) -> str:
        return "\n".join(" ".join(row) for row in self.board)


class Tron(Game):
    max_seats = 4
    simultaneous = True
    elimination = True
    constant_sum = True

    def __init__(self, width: int = 13, height: int = 13) -> None:
        for name, value in ("width", width), ("height", height):
            if not 4 <= value <= 30:
                raise ValueError(f"{name} must be from 4 to 30, not {value}.")
        self.width = width
        self.height = height

    def start(self, seats: int = 2) -> TronState:
        top, left = self.height // 4, self.width // 4
        bottom, right = self.height - 1 - top, self.width - 1 - left
        heads: tuple[Cell, ...]
        if seats == 2:
            heads = (top, left), (bottom, right)
        elif seats == 3:
            # Three starts cannot be symmetric, but each of these is nearest to about a third.
            upper, lower = self.height // 3, self.height - 1 - self.height // 6
            heads = (upper, left), (upper, right), (lower, self.width // 2)
        elif seats == 4:
            heads = (top, left), (top, right), (bottom, right), (bottom, left)
        else:
            raise ValueError(f"seats must be from 2 to 4, not {seats}.")
        board = (EMPTY * self.width,) * self.height
        for seat, head in enumerate(heads):
            board = marked(board, head, HEADS[seat])
        return TronState(board, heads)

    def all_actions(self, seats: int = 2) -> tuple[str, ...]:
        return tuple(STEPS)
