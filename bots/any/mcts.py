"""Monte Carlo tree search: plays the game out many times, and steers towards what went well.

Each playout starts from a new `view.sample`, and statistics are kept by view, not by state. So no
seat in the search acts on cards that it cannot see, or on what another seat picks at the same time.
"""

import math
from collections.abc import Sequence
from random import Random
from typing import Any

from arena import Action, ArenaError, Bot, Game, State, View

# Effort is counted in simulated actions, not in seconds, so that a seed always gives the same game.
ACTIONS_PER_PLAYOUT = 2000
"""A whole game's allowance, for each of `playouts`."""
COST_OF_A_VIEW = 4
GLANCE = 40
"""A playout may stop after this many steps, if the game can say who is ahead."""
LONGEST_PLAYOUT = 1000


class Node:
    """What the playouts have found out about the actions of one view."""

    def __init__(self, actions: Sequence[Action], rng: Random) -> None:
        # Seats that move at once would otherwise try their actions in step with each other.
        self.actions = rng.sample(actions, len(actions))
        self.tries = [0] * len(actions)
        self.rewards = [0.0] * len(actions)

    def pick(self, exploration: float) -> int:
        """UCB1: the best mean reward, plus a bonus for having been tried little."""
        if 0 in self.tries:
            index = self.tries.index(0)
        else:
            bonus = exploration * math.sqrt(math.log(sum(self.tries)))
            merits = [r / n + bonus / math.sqrt(n) for r, n in zip(self.rewards, self.tries)]
            index = merits.index(max(merits))
        self.tries[index] += 1
        return index


class Mcts(Bot):
    tunable = {"exploration": (0.1, 2.0)}

    def __init__(self, playouts: int = 200, exploration: float = 0.7) -> None:
        if playouts < 1:
            raise ValueError(f"playouts must be at least 1, not {playouts}")
        self.playouts = int(playouts)
        self.exploration = exploration
        self.allowance = playouts * ACTIONS_PER_PLAYOUT
        self.moves = 0

    @classmethod
    def prepare(cls, game: Game) -> None:
        rng, state = Random(0), game.start(game.min_seats)
        while state.chances():
            roll(state, rng)
        try:
            for seat in state.movers():
                state.view(seat).sample(rng)
        except NotImplementedError as error:
            raise ArenaError(f"mcts cannot play {game.name}: {error}") from None

    def act(self, view: View) -> Action:
        root = Node(view.legal_actions, self.rng)
        if len(root.actions) > 1:
            # A move takes at most a share of what is left, so any length of game is affordable.
            self.moves += 1
            reserve = self.allowance * (1 - 1 / (15 + self.moves))
            tree = {view: root}
            for _ in range(self.playouts):
                if self.allowance <= reserve:
                    break
                self.playout(view.sample(self.rng), tree)
        merits = list(zip(root.tries, root.rewards))
        return root.actions[merits.index(max(merits))]

    def playout(self, state: State, tree: dict[View, Node]) -> None:
        """Follow the tree until it gains a node, go on at random, and credit the choices made."""
        path: list[tuple[int, Node, int]] = []
        known = len(tree)
        for step in range(1, LONGEST_PLAYOUT + 1):
            movers = state.movers()
            if movers and len(tree) == known:
                state.apply(*[self.choose(state.view(seat), tree, path) for seat in movers])
            elif movers:
                state.apply(*[self.rng.choice(state.legal_actions(seat)) for seat in movers])
            elif not roll(state, self.rng):
                break
            self.allowance -= len(movers) or 1
            if step % GLANCE == 0 and (standing := state.standing()) and max(standing.places) > 1:
                break
        rewards = self.rewards(state)
        for seat, node, index in path:
            node.rewards[index] += rewards[seat] if rewards else 0.5

    def choose(self, view: View, tree: dict[View, Node], path: list[Any]) -> Action:
        self.allowance -= COST_OF_A_VIEW
        node = tree.get(view)
        if node is None:
            node = tree[view] = Node(view.legal_actions, self.rng)
        index = node.pick(self.exploration)
        path.append((view.seat, node, index))
        return node.actions[index]

    def rewards(self, state: State) -> list[float] | None:
        """From 0 to 1 for each seat: by score at the end, and before it by place."""
        if outcome := state.outcome():
            low, high = self.game.min_score, self.game.max_score
            return [float(score - low) / (high - low or 1) for score in outcome.scores]
        if standing := state.standing():
            return [1 - place / len(standing.places) for place in standing.places]
        return None


def roll(state: State, rng: Random) -> bool:
    """Make chance's move, if it has one."""
    chances = state.chances()
    if chances:
        left = rng.random()
        for action, probability in chances:  # noqa: B007
            if (left := left - float(probability)) < 0:
                break
        state.apply(action)
    return bool(chances)
