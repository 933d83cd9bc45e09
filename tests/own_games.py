"""Games as an organiser writes them, from the docs, for the tests to put in a workspace."""

PARTNERS = """
from arena import Game, Outcome, State, View

class Digits(State):
    def __init__(self, teams):
        self.teams, self.said = teams, ()
    def movers(self):
        return () if self.said else tuple(range(len(self.teams)))
    def legal_actions(self, seat):
        return () if self.said else tuple(range(10))
    def apply(self, *actions):
        self.said = actions
    def key(self):
        return self.said
    def view(self, seat):
        return View(seat, self.legal_actions(seat))
    def outcome(self):
        if not self.said:
            return None
        best = [max(d for d, t in zip(self.said, self.teams) if t == team) for team in self.teams]
        return Outcome.from_scores(best)

class Partners(Game):
    min_seats, max_seats = 4, 6
    min_score, max_score = 0, 9
    simultaneous = True
    def __init__(self, layout=""):
        self.layout = layout
        if layout:
            self.min_seats = self.max_seats = len(layout)
    def teams(self, seats):
        return list(self.layout) or [seat % (seats // 2) for seat in range(seats)]
    def start(self, seats):
        return Digits(self.teams(seats))
"""
"""The team that says the highest digit wins. Partners sit opposite each other."""

HIDE = """
from dataclasses import dataclass
from arena import Game, Outcome, State, View

@dataclass(frozen=True)
class Sight(View):
    tried: tuple

class Search(State):
    def __init__(self, seekers):
        self.seekers, self.room, self.tried = seekers, None, ()
    def movers(self):
        if self.room is None:
            return (0,)
        return () if self.outcome() else (1 + len(self.tried) % self.seekers,)
    def legal_actions(self, seat):
        if seat not in self.movers():
            return ()
        return tuple(f"{'look' if seat else 'hide'} {room}" for room in range(6))
    def apply(self, action):
        if self.room is None:
            self.room = int(action[-1])
        else:
            self.tried += (int(action[-1]),)
    def key(self):
        return self.room, self.tried
    def view(self, seat):
        return Sight(seat, self.legal_actions(seat), self.tried)
    def outcome(self):
        found = self.room in self.tried
        if not found and len(self.tried) < 4:
            return None
        finder = 1 + (len(self.tried) - 1) % self.seekers if found else 0
        return Outcome.from_scores([1 if s == finder else -1 for s in range(1 + self.seekers)])

class Hide(Game):
    hidden = True
    max_seats = 3
    roles = ("hider", "seeker", "seeker")
    def start(self, seats):
        return Search(seats - 1)
"""

HIDERS_AND_SEEKERS = {
    "far": "return 'hide ' + str(self.rng.choice([3, 4, 5, 5]))",
    "anywhere": "return 'hide ' + str(self.rng.randrange(6))",
    "near": "return 'hide ' + str(self.rng.choice([0, 0, 1]))",
    "tidy": "return 'look ' + str(min(set(range(6)) - set(view.tried)))",
    "dozy": "return 'look ' + str(self.rng.randrange(2))",
}
"""Each crashes or moves illegally in the other role. They are in the order of their strength."""

AUCTION = """
from dataclasses import dataclass
from arena import Game, Outcome, State, View

@dataclass(frozen=True)
class Lot(View):
    value: int

class Sale(State):
    def __init__(self):
        self.values, self.bids = [], None
    def chances(self):
        return [(value, 0.1) for value in range(10, 101, 10)] if len(self.values) < 2 else []
    def movers(self):
        return (0, 1) if len(self.values) == 2 and self.bids is None else ()
    def legal_actions(self, seat):
        return None if seat in self.movers() else ()
    def is_legal(self, seat, action):
        return 0 <= action <= 100
    def random_action(self, seat, rng):
        return rng.uniform(0, 100)
    def apply(self, *actions):
        if len(self.values) < 2:
            self.values.append(actions[0])
        else:
            self.bids = actions
    def key(self):
        return tuple(self.values), self.bids
    def view(self, seat):
        value = self.values[seat] if seat < len(self.values) else 0
        return Lot(seat, self.legal_actions(seat), value)
    def outcome(self):
        if self.bids is None:
            return None
        gains = [v - b if b > min(self.bids) else 0 for v, b in zip(self.values, self.bids)]
        return Outcome.from_scores(gains)

class Auction(Game):
    chance = hidden = simultaneous = True
    objective = "score"
    min_score, max_score = -100, 100
    def start(self, seats):
        return Sale()
"""

COUNTING = """
import os, sys, time
from dataclasses import dataclass
from arena import Game, Outcome, State, View

@dataclass(frozen=True)
class Told(View):
    extra: object

class Count(State):
    def __init__(self):
        self.said = ()
    def rare(self):
        return self.said[:3] == (77, 78, 77)
    def movers(self):
        return (len(self.said) % 2,) if len(self.said) < 5 else ()  # movers
    def chances(self):
        return []  # chances
    def legal_actions(self, seat):
        return tuple(range(100)) if seat in self.movers() else ()  # legal_actions
    def apply(self, action):
        self.said += (action,)
        pass  # apply
    def key(self):
        return self.said
    def view(self, seat):
        return Told(seat, self.legal_actions(seat), 0)  # view
    def outcome(self):
        if len(self.said) < 5:
            return None
        return Outcome.from_scores((1, -1) if self.said[0] > self.said[1] else (-1, 1))  # outcome

class Counting(Game):
    hidden = True
    def start(self, seats):
        return Count()
"""
"""The seat that says the higher number first wins."""


def with_a_rare_line(method, line):
    """COUNTING, and the number of a new line in it that runs only after the moves 77, 78, 77."""
    lines = COUNTING.splitlines()
    at = next(index for index, text in enumerate(lines) if text.endswith(f"# {method}"))
    lines.insert(at, f"        if self.rare(): {line}")
    return "\n".join(lines) + "\n", at + 1


def saying(space, game, **numbers):
    for name, number in numbers.items():
        space.bot(name, f"return {number}", game=game)
    return list(numbers)


FAILS_AT_777 = """
from dataclasses import dataclass
from arena import Game, Outcome, State, View

@dataclass(frozen=True)
class Seen(View):
    pass

class Duel(State):
    def __init__(self):
        self.said = None
    def movers(self):
        return () if self.said else (0, 1)
    def legal_actions(self, seat):
        return tuple(range(3000))
    def view(self, seat):
        return Seen(seat, self.legal_actions(seat))
    def apply(self, *actions):
        self.said = actions
        1 / (actions != (777, 777))
    def key(self):
        return (self.said,)
    def outcome(self):
        return self.said and Outcome.from_scores([float(n) for n in self.said])

class Rules(Game):
    simultaneous = True
    min_score, max_score = 0, 3000
    def start(self, seats):
        return Duel()
"""
