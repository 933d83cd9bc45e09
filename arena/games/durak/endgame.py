"""Alpha-beta search of a two-seat endgame, where each seat can deduce the other's hand."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeAlias

from arena.games.durak.cards import Card
from arena.games.durak.endgame_rules import EndgameRules, Position, Result

Bounds: TypeAlias = tuple[int, int, int]
"""The least and the most that the searcher can be held to, and for a win when it was proved."""

_UNKNOWN: Bounds = (-1, 1, 0)
_SHARED = {low: {high: (low, high, 0) for high in (-1, 0, 1)} for low in (-1, 0)}
_DEEPEST = 300
_NO_REPEAT = _DEEPEST + 1
_ATTACKER_MOVES = frozenset(("lead", "throw_in", "pile_on"))


class Verdict(NamedTuple):
    action: str
    """The best action found."""
    value: int | None
    """1, 0 or -1 for a proved win, draw or loss. None if the nodes ran out first."""
    nodes: int
    """How many positions were searched."""


class _OutOfNodes(Exception):
    pass


class EndgameSearch:
    """One search serves a whole endgame, since what it has proved stays true."""

    def __init__(self, rules: EndgameRules) -> None:
        self.moves, self.key = rules.moves, rules.key
        self.cache: dict[Hashable, Bounds] = {}
        self.nodes = self.budget = self.proofs = 0
        self.path: dict[Hashable, int] = {}
        self.repeat = _NO_REPEAT
        """The least depth on the path that the search below it has come back to."""

    def best(self, position: Position, order: Sequence[str], budget: int) -> Verdict:
        """Search the actions in `order`, which also settles ties."""
        self.nodes, self.budget, self.path, self.repeat = 0, budget, {}, _NO_REPEAT
        moves = dict(self.moves(position))
        named = {each: each._bit if isinstance(each, Card) else each for each in order}
        results = {each: moves[name] for each, name in named.items() if name in moves}
        bounds = {action: self._bounds(result) for action, result in results.items()}
        with suppress(_OutOfNodes):
            for action, result in results.items():
                floor = max(low for low, _, _ in bounds.values())
                low, high, _ = bounds[action]
                if high > floor:
                    value = self.value(result, floor, 1, 0)
                    bounds[action] = (value if value > floor else low, value, 0)
        # The win that was proved first is nearer the end. Any other could go round in circles.
        action = max(bounds, key=lambda each: (*bounds[each][:2], -bounds[each][2]))
        low = bounds[action][0]
        proved = all(high <= low for _, high, _ in bounds.values())
        return Verdict(action, low if proved else None, self.nodes)

    def _bounds(self, result: Result) -> Bounds:
        if isinstance(result, int):
            return result, result, 0
        return self.cache.get(self.key(result), _UNKNOWN)

    def value(self, position: Result, alpha: int, beta: int, depth: int) -> int:
        """The searcher's score: exact between `alpha` and `beta`, and otherwise a bound."""
        if isinstance(position, int):
            return position
        key = self.key(position)
        low, high, _ = self.cache.get(key, _UNKNOWN)
        if low >= beta or low == high:
            return low
        if high <= alpha:
            return high
        if key in self.path:
            self.repeat = min(self.repeat, self.path[key])
            return 0
        if self.nodes >= self.budget or depth > _DEEPEST:
            raise _OutOfNodes
        self.nodes += 1
        self.path[key], outer, self.repeat = depth, self.repeat, _NO_REPEAT
        alpha, beta = max(alpha, low), min(beta, high)
        if (position[0] in _ATTACKER_MOVES) == position[1]:
            best = low
            for _, result in self.moves(position):
                value = self.value(result, best if best > alpha else alpha, beta, depth + 1)
                if value > best and (best := value) >= beta:
                    break
        else:
            best = high
            for _, result in self.moves(position):
                value = self.value(result, alpha, best if best < beta else beta, depth + 1)
                if value < best and (best := value) <= alpha:
                    break
        del self.path[key]
        # A draw by coming back to a position above this one holds only on this path.
        if best or self.repeat >= depth:
            self.repeat = outer
            low, high = best if best > alpha else low, best if best < beta else high
            self.proofs += 1
            self.cache[key] = (1, 1, self.proofs) if low == 1 else _SHARED[low][high]
        else:
            self.repeat = min(self.repeat, outer)
        return best
