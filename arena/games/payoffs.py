"""What a game given by its payoffs can declare about itself."""

from collections.abc import Collection
from fractions import Fraction
from typing import TypeAlias

from arena.games.interface import Game

Exact: TypeAlias = int | Fraction
"""Whole numbers stay ints, which add and travel far faster."""
Payoffs: TypeAlias = tuple[Exact, ...]


def plain(number: Exact) -> float:
    return int(number) if number.denominator == 1 else float(number)


def declare(
    game: Game, payoffs: Collection[Payoffs], rounds: int = 1, fewest_rounds: int = 1
) -> None:
    lengths = fewest_rounds, rounds
    game.objective = "score"
    game.min_seats = game.max_seats = len(next(iter(payoffs)))
    game.min_score = plain(min(n * min(map(min, payoffs)) for n in lengths))
    game.max_score = plain(max(n * max(map(max, payoffs)) for n in lengths))
    game.constant_sum = len({n * total for total in set(map(sum, payoffs)) for n in lengths}) == 1
