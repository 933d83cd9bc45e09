"""Every state of a small game with secrets, filed under what the seat to move knows.

OpenSpiel's own `resample_from_infostate` is no use to a bot. It needs the real state, and in some
games what it returns still holds the real cards, so the referee cannot send that either.
"""

from __future__ import annotations

import math
from collections import defaultdict
from itertools import product
from random import Random
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from arena.games.openspiel.game import SpielGame
    from arena.games.openspiel.state import SpielState

MAX_STATES = 400_000
_PROBES = 40

Route: TypeAlias = tuple[tuple[int, ...], ...]
ViewIndex: TypeAlias = dict[tuple[int, str, str, bytes], tuple[list[Route], list[float]]]
"""The ways to each view, and running totals of their probabilities under random play."""


def index_views(game: SpielGame) -> ViewIndex | None:
    """None if the game is too large."""
    if _looks_too_large(game):
        return None
    index: ViewIndex = defaultdict(lambda: ([], []))
    waiting: list[tuple[SpielState, Route, float]] = [(game.start(game.max_seats), (), 1.0)]
    for _ in range(MAX_STATES):
        state, route, weight = waiting.pop()
        for seat in state.movers():
            routes, totals = index[seat, *state.known_to(seat)]
            routes.append(route)
            totals.append(weight + (totals[-1] if totals else 0))
        for move, probability in _moves(state):
            child = state.copy()
            child.apply(*move)
            waiting.append((child, (*route, move), weight * probability))
        if not waiting:
            return dict(index)
    return None


def _moves(state: SpielState) -> list[tuple[tuple[int, ...], float]]:
    if movers := state.movers():
        moves = list(product(*map(state.legal_actions, movers)))
        return [(move, 1 / len(moves)) for move in moves]
    return [((action,), probability) for action, probability in state.chances() if probability]


def _looks_too_large(game: SpielGame) -> bool:
    """Knuth's estimate: the choices along a random game multiply to the number of endings."""
    rng, total = Random(0), 0
    for _ in range(_PROBES):
        state, ways = game.start(game.max_seats), 1
        while state.outcome() is None:
            choices = [*map(state.legal_actions, state.movers())]
            choices = choices or [[action for action, weight in state.chances() if weight]]
            ways *= math.prod(map(len, choices))
            if total + ways > _PROBES * MAX_STATES:
                return True
            state.apply(*map(rng.choice, choices))
        total += ways
    return False
