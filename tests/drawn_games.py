"""Games as a table of nodes, random ones among them, and brute force to check solvers by."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from random import Random

import numpy as np

from arena import Game, Outcome, State, View


@dataclass
class Node:
    """`who` is 0, 1, "both", "chance" or "end". For "both", `to` is a matrix."""

    who: object
    to: object = ()
    seen_as: object = None
    odds: tuple = ()
    pays: object = 0


def end(pays):
    return Node("end", pays=pays)


def lottery(odds):
    return Node("chance", list(odds), odds=tuple(odds.values()))


@dataclass(frozen=True)
class DrawnView(View):
    seen: object


class Drawn(Game):
    """Starts at the first node. It declares nothing, so a solver has to find out what it is."""

    name = "drawn"

    def __init__(self, nodes, total=0):
        self.nodes = nodes
        self.total = total

    def start(self, seats=2):
        return DrawnState(self, next(iter(self.nodes)))

    def views(self, seat):
        """Those that can come up, found without the solver."""
        names = [self.start().name]
        for name in names:
            names += [to for to in dict.fromkeys(targets(self.nodes[name])) if to not in names]
        states = [DrawnState(self, name) for name in names]
        return list({state.view(seat): None for state in states if seat in state.movers()})


def targets(node):
    return [to for row in node.to for to in row] if node.who == "both" else node.to


@dataclass
class DrawnState(State):
    game: Drawn
    name: object

    @property
    def node(self):
        return self.game.nodes[self.name]

    def movers(self):
        return {0: (0,), 1: (1,), "both": (0, 1)}.get(self.node.who, ())

    def chances(self):
        return list(enumerate(self.node.odds))

    def legal_actions(self, seat):
        if seat not in self.movers():
            return ()
        return tuple(
            range(len(self.node.to[0] if self.node.who == "both" and seat else self.node.to))
        )

    def apply(self, *actions):
        to = self.node.to
        for action in actions:
            to = to[action]
        self.name = to

    def copy(self):
        return type(self)(self.game, self.name)

    def key(self):
        return self.name

    def view(self, seat):
        seen = self.name if self.node.seen_as is None else self.node.seen_as
        return DrawnView(seat, self.legal_actions(seat), seen if seat in self.movers() else None)

    def outcome(self):
        if self.node.who != "end":
            return None
        return Outcome.from_scores((self.node.pays, self.game.total - self.node.pays))


def random_odds(rng, count):
    weights = [rng.randint(1, 4) for _ in range(count)]
    return tuple(Fraction(weight, sum(weights)) for weight in weights)


def random_tree(seed, secrecy=0.0, together=False):
    """With perfect recall. Each action is hidden from the others with probability `secrecy`."""
    rng, nodes = Random(seed), {}
    movers = [0, 1, rng.choice([0, 1, "chance"]), "both" if together else "chance"]
    rng.shuffle(movers)

    def grow(path, known):
        depth = len(known[0])
        if depth == len(movers) or (depth > 1 and rng.random() < 0.25):
            nodes[path] = end(rng.randint(-9, 9))
            return path
        who = movers[depth]
        node = nodes[path] = Node(who, seen_as=known[who] if who in (0, 1) else None)
        if who == "both":
            pairs = [[(*path, (row, column)) for column in (0, 1)] for row in (0, 1)]
            node.to = [[grow(to, (to, to)) for to in row] for row in pairs]
            return path
        node.odds = random_odds(rng, 2) if who == "chance" else ()
        blind = [
            seat != who and Random(f"{seed} {depth} {seat}").random() < secrecy for seat in (0, 1)
        ]
        node.to = [
            grow((*path, action), [(*known[s], "?" if blind[s] else action) for s in (0, 1)])
            for action in (0, 1)
        ]
        return path

    grow((), ((), ()))
    return Drawn(nodes)


def random_maze(seed, size, chance=True, payoffs=(-3, -1, 1, 2)):
    """Any node may lead to any other, so there are loops, and often endless play."""
    rng = Random(seed)
    nodes = {}
    for name in range(size):
        who = rng.choice([0, 1, "chance"] if chance else [0, 1])
        to = [rng.randrange(size + len(payoffs)) for _ in range(2)]
        nodes[name] = Node(who, to, odds=random_odds(rng, 2) if who == "chance" else ())
    return Drawn(nodes | {size + index: end(pays) for index, pays in enumerate(payoffs)})


def mean_score(game, policies):
    """Seat 0's, with endless play worth 0: the Markov chain, run for 2**24 steps."""
    place = {name: index for index, name in enumerate(game.nodes)}
    chain = np.zeros((len(place), len(place)))
    names = [game.start().name]
    for name in names:
        node, state = game.nodes[name], DrawnState(game, name)
        mixes = [policies[seat](state.view(seat)).values() for seat in state.movers()]
        odds = node.odds or [np.prod(chances) for chances in product(*mixes)]
        for to, chance in zip(targets(node) or [name], odds):
            chain[place[name], place[to]] += float(chance)
            names += [to] * (to not in names)
    paid = np.array([float(node.pays) for node in game.nodes.values()])
    return np.linalg.matrix_power(chain, 2**24)[0] @ paid


def best_reply_score(game, seat, policy):
    """Seat 0's score when the other seat answers `policy` with the best of its pure strategies."""
    views = game.views(1 - seat)
    scores = []
    for plan in product(*[view.legal_actions for view in views]):
        chosen = dict(zip(views, plan))

        def reply(view, chosen=chosen):
            return {action: int(action == chosen[view]) for action in view.legal_actions}

        scores.append(mean_score(game, {seat: policy, 1 - seat: reply}))
    return max(scores) if seat else min(scores)


def is_small(game):
    return max(len(game.views(seat)) for seat in (0, 1)) <= 6
