"""Steps into the largest open space, which it measures with a flood fill.

It keeps out of the cells that a rival could enter, and runs along walls so as to waste no room.
"""

from typing import Any

from arena import Bot

Cell = tuple[int, int]
STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


def neighbours(cell: Cell) -> list[Cell]:
    return [(cell[0] + down, cell[1] + right) for down, right in STEPS.values()]


def room(start: Cell, empty: set[Cell]) -> int:
    """How many empty cells can be reached from `start`."""
    unseen, waiting = set(empty), [start]
    while waiting:
        for cell in neighbours(waiting.pop()):
            if cell in unseen:
                unseen.remove(cell)
                waiting.append(cell)
    return len(empty) - len(unseen)


class Medium(Bot):
    def act(self, view: Any) -> str:
        empty = {
            (row, column)
            for row, cells in enumerate(view.board)
            for column, cell in enumerate(cells)
            if cell == "."
        }
        own = view.heads[view.seat]
        rivals = [head for head in view.heads if head and head != own]
        merits = {}
        for action, cell in zip(STEPS, neighbours(own)):
            if cell in empty:
                exits = [way for way in neighbours(cell) if way in empty]
                space = 1 + room(cell, empty - {cell})
                if any(rival in neighbours(cell) for rival in rivals):
                    space //= 2
                merits[action] = space, -len(exits), self.rng.random()
        return max(merits, key=lambda action: merits[action], default="up")
