"""Telling in a second or two that a game has far too many states to list."""

from collections import Counter
from collections.abc import Hashable
from random import Random

from arena.games.actions import random_action
from arena.games.interface import Game

_ROUNDS = 6
_MOVES_PER_ROUND = 20_000
_LONGEST_GAME = 300


def dwarfs(game: Game, limit: int) -> bool:
    """Whether random games so seldom meet the same state that there must be many times `limit`."""
    rng = Random(0)
    games: list[list[Hashable]] = []
    moves = 0
    for number in range(1, _ROUNDS + 1):
        while moves < number * _MOVES_PER_ROUND:
            games.append(_random_game(game, rng))
            moves += len(games[-1])
        # All games share their first moves, which would hide the size of the rest.
        typical = sorted(map(len, games))[len(games) // 2]
        fewest = max(_fewest_states(games, typical * share // 4) for share in (2, 3, 4))
        if not limit / 10 < fewest < 10 * limit:
            return fewest > limit
    return False


def _random_game(game: Game, rng: Random) -> list[Hashable]:
    state = game.start(2)
    keys: list[Hashable] = []
    while len(keys) < _LONGEST_GAME and state.outcome() is None:
        keys.append(state.key())
        actions = [random_action(state, seat, rng) for seat in state.movers()]
        state.apply(*actions or [rng.choice([act for act, odds in state.chances() if odds])])
    return keys


def _fewest_states(games: list[list[Hashable]], skipped: int) -> float:
    """Chao's lower bound for the number of species, from those met once and those met twice."""
    met = Counter(key for keys in games for key in set(keys[skipped:]))
    times = Counter(met.values())
    return len(met) + times[1] ** 2 / (2 * times[2] + 2)
