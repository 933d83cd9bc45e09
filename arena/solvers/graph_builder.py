"""Walking a game into a `Graph`, or saying why it cannot be solved.

Of a game's declarations only `hidden` and `constant_sum` are read, and only to decide how much
effort a large game gets. Loops, hidden information and the sum of the scores are found by looking.
"""

import math
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from random import Random
from typing import Any, NamedTuple

from arena.errors import ArenaError
from arena.games.actions import needs_a_list
from arena.games.blame import game_file_error
from arena.games.conformance import require_playable
from arena.games.conformance.context import listed
from arena.games.interface import Game, State, View
from arena.solvers.graph import BLIND, CHANCE, END, TOGETHER, Graph, view_text
from arena.solvers.numbers import brief, is_exact, normalised, recovered
from arena.solvers.sizing import dwarfs
from arena.text import clip, counted

FIRST_LOOK = 20_000
MAX_STATES = 3_000_000
MAX_STATES_WITH_VIEWS = 600_000
_EDGES_PER_STATE = 5
_ADVICE = "See what `arena check` says of the game."


class TooLargeError(ArenaError):
    def __init__(self, game: Game, reason: str) -> None:
        self.reason = reason
        advice = f" Its options ({', '.join(game.options)}) may make it smaller."
        super().__init__(
            f"{game.name} is too large to solve: {reason}.{advice * bool(game.options)}"
        )


def explore(game: Game, *, every_view: bool = False) -> Graph:
    """The two-seat game's graph. With `every_view`, it lists each view that a bot can meet."""
    if not game.min_seats <= 2 <= game.max_seats:
        raise ArenaError(
            f"{game.name} is not a two-seat game: it takes "
            f"{counted(game.min_seats, 'seat')}. The solvers need two."
        )
    require_playable(game, 2)
    try:
        graph = _explore(game, every_view)
    except Exception as error:
        raise game_file_error(error) or error from None
    _require_within_cap(graph)
    return graph


def _explore(game: Game, every_view: bool) -> Graph:
    # Telling states apart by their views as well as their keys is safe whatever a key leaves
    # out, but it is several times slower. A large game does without if its first states can.
    careful = _GraphBuilder(game, by_views=True)
    try:
        return careful.run(FIRST_LOOK)
    except TooLargeError as error:
        if not game.constant_sum:
            raise ArenaError(
                f"{game.name} is not declared constant-sum, and is too large to find out: "
                f"{error.reason}. The solvers need scores that always add up to the same."
            ) from None
    views_vary = len(careful.futures) < careful.states
    needs_views = views_vary and (every_view or not _can_sample(careful.graph.views[0]))
    by_views = game.hidden or needs_views
    limit = MAX_STATES_WITH_VIEWS if by_views else MAX_STATES
    if dwarfs(game, limit):
        raise TooLargeError(game, f"random play shows far more than the limit of {limit:,} states")
    del careful
    builder = _GraphBuilder(game, by_views)
    graph = builder.run(limit)
    if views_vary and not by_views:
        graph.key_nodes = builder.nodes
    return graph


class _HalfMadeMove(NamedTuple):
    """A simultaneous move once seat 0 has chosen."""

    state: State
    action: Any
    label: int


class _GraphBuilder:
    """Breadth first, so that nodes are numbered in the order in which they are expanded."""

    def __init__(self, game: Game, by_views: bool) -> None:
        self.game = game
        self.graph = Graph(game)
        self.identity: Callable[[State], Hashable] | None = self._identity if by_views else None
        self.nodes: dict[Hashable, int] = {}
        self.queue: deque[State | _HalfMadeMove] = deque()
        self.count = self.states = 0
        self.futures: dict[Hashable, object] = {}
        self.ends: list[Sequence[Any]] = []
        self.lotteries: dict[tuple[Any, ...], int] = {}
        self.last_chances: object = None
        self.last_lottery: tuple[int, list[Any]] = 0, []

    def run(self, limit: int) -> Graph:
        graph, queue, game = self.graph, self.queue, self.game
        most_edges = _EDGES_PER_STATE * max(limit, 250_000)
        self._link(game.start(2))
        graph.targets.pop()
        depth, deeper = 0, 1
        while queue:
            if len(graph.kinds) == deeper:
                depth, deeper = depth + 1, self.count
            # Ends cost little, and a large matrix is nothing else.
            if (self.states if self.identity else self.count) > limit:
                raise TooLargeError(game, f"it has over {limit:,} states")
            if len(graph.targets) > most_edges:
                raise TooLargeError(game, f"it has over {most_edges:,} moves")
            if depth > game.max_moves:
                raise TooLargeError(game, f"it goes on past its cap of {game.max_moves:,} moves")
            kind, label = self._expand(queue.popleft())
            graph.kinds.append(kind)
            graph.labels.append(label)
            graph.starts.append(len(graph.targets))
        self._settle_payoffs()
        return graph

    def _expand(self, state: State | _HalfMadeMove) -> tuple[int, int]:
        views = self.graph.views
        if isinstance(state, _HalfMadeMove):
            step = 1 if state.state.movers()[0] == 0 else -1
            for action in views[state.label].legal_actions:
                child = state.state.copy()
                child.apply(*(state.action, action)[::step])
                self._link(child)
            return BLIND, state.label
        movers = state.movers()
        if len(movers) == 2:
            label, other = self._view_label(state, 0), self._view_label(state, 1)
            for action in views[label].legal_actions:
                self.graph.targets.append(self.count)
                self.queue.append(_HalfMadeMove(state, action, other))
                self.count += 1
            return TOGETHER, label
        actions: Sequence[Any]
        if movers:
            (kind,) = movers
            label = self._view_label(state, kind)
            actions = views[label].legal_actions
        elif chances := state.chances():
            kind, (label, actions) = CHANCE, self._lottery(chances)
        elif outcome := state.outcome():
            if len(outcome.scores) != 2 or not all(map(math.isfinite, outcome.scores)):
                raise self._broken("a score is missing, or is not a finite number")
            self.ends.append(outcome.scores)
            return END, len(self.ends) - 1
        else:
            raise self._broken("a state has no mover, no chance move and no outcome")
        link = self._link
        for action in actions:
            child = state.copy()
            child.apply(action)
            link(child)
        return kind, label

    def _link(self, state: State) -> None:
        identity = self.identity(state) if self.identity else state.key()
        node = self.nodes.setdefault(identity, self.count)
        self.graph.targets.append(node)
        if node == self.count:
            self.count += 1
            self.queue.append(state)

    def _identity(self, state: State) -> Hashable:
        if outcome := state.outcome():
            return (tuple(outcome.scores),)
        key, views = state.key(), (state.view(0), state.view(1))
        future = [view.legal_actions for view in views], list(state.chances())
        if self.futures.setdefault(key, future) != future:
            raise self._broken(
                f"two states with different moves have the key {clip(repr(key), 80)}"
            )
        self.states += (key, views) not in self.nodes
        return key, views

    def _view_label(self, state: State, seat: int) -> int:
        graph, view = self.graph, state.view(seat)
        if (legal := listed(state, seat)) is None:
            raise needs_a_list(graph.game, "a solver")
        if not legal or view.seat != seat or tuple(view.legal_actions) != legal:
            raise self._broken(
                f"seat {seat} is to move, but its view ({view_text(view)}) has the wrong seat, no "
                "legal actions, or not the state's"
            )
        label = graph.view_labels.setdefault(view, len(graph.views))
        if label == len(graph.views):
            graph.views.append(view)
        else:
            graph.shares_views = True
        return label

    def _lottery(self, chances: Sequence[tuple[Any, Any]]) -> tuple[int, list[Any]]:
        # Hashing fractions is slow, and a game with one die returns the same tuple each time.
        if chances is not self.last_chances or not isinstance(chances, tuple):
            weights = tuple([weight for _, weight in chances if weight])
            if weights not in self.lotteries:
                if not abs(sum(weights) - 1) < 1e-6 or min(weights) < 0:
                    raise self._broken("the probabilities of a chance move do not add up to 1")
                self.lotteries[weights] = len(self.graph.chances)
                self.graph.chances.append(normalised(recovered(weights)))
            self.last_chances = chances
            self.last_lottery = self.lotteries[weights], [act for act, weight in chances if weight]
        return self.last_lottery

    def _settle_payoffs(self) -> None:
        graph = self.graph
        if not self.ends:
            return
        graph.payoffs = recovered([first for first, _ in self.ends])
        first_end = recovered(self.ends[0])
        graph.total = total = sum(self.ends[0])
        for scores in self.ends:
            if (added := sum(scores)) == total:
                continue
            rounded = not is_exact([added - total])
            if not rounded or abs(added - total) > 1e-9 * graph.scale:
                one, other = [
                    " and ".join(map(brief, end)) for end in (first_end, recovered(scores))
                ]
                raise ArenaError(
                    f"{self.game.name} is not constant-sum: one ending scores {one}, another "
                    f"{other}. It can be played, but it has no single value to solve for."
                )
        graph.total = sum(first_end)

    def _broken(self, fault: str) -> ArenaError:
        return ArenaError(f"{self.game.name} cannot be solved: {fault}. {_ADVICE}")


def _can_sample(view: View) -> bool:
    try:
        view.sample(Random(0))
    except NotImplementedError:
        return False
    return True


def _require_within_cap(graph: Graph) -> None:
    cap = graph.game.max_moves
    if len(graph.kinds) <= cap or graph.order is None:
        return
    longest = [0] * len(graph.kinds)
    for node in reversed(graph.order):
        longest[node] = 1 + max([longest[child] for child in graph.children(node)], default=-1)
    if longest[0] > cap:
        raise ArenaError(
            f"{graph.game.name} can last {longest[0]:,} moves, but the referee stops it at "
            f"{cap:,}, so its value is not that of the game as played. Raise its max_moves."
        )
