"""Seats add to a total in turn, and whoever reaches the goal wins. An action is a pair."""

from dataclasses import dataclass

from arena import Game, Outcome, State, View


@dataclass(frozen=True)
class RaceView(View):
    left: int


class RaceState(State):
    def __init__(self, left):
        self.left = left
        self.moves = 0

    def movers(self):
        return (self.moves % 2,) if self.left > 0 else ()

    def legal_actions(self, seat):
        return (("add", 1), ("add", 2), ("add", 3)) if seat in self.movers() else ()

    def apply(self, action):
        self.left -= action[1]
        self.moves += 1

    def key(self):
        return self.left, self.moves % 2

    def view(self, seat):
        return RaceView(seat, self.legal_actions(seat), self.left)

    def outcome(self):
        if self.left > 0:
            return None
        return Outcome.from_scores((1, -1) if self.moves % 2 else (-1, 1), self.moves, "goal")

    def __str__(self):
        return f"{self.left} to go"


class Race(Game):
    constant_sum = True

    def __init__(self, goal=9):
        self.goal = goal

    def start(self, seats=2):
        return RaceState(self.goal)
