"""The numbers and labels that matrices and trees are made of, in any file format."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache, lru_cache

from arena.errors import ArenaError
from arena.games.interface import Game
from arena.games.matrix import Matrix, Profile
from arena.games.payoffs import Exact, Payoffs
from arena.games.tree import Chances, InfoSet, Tree, TreeNode
from arena.text import clip
from arena.values import to_number

MAX_SEATS = 100
LARGEST = 10**100
NUMBER = "a number such as 3, -0.25 or 1/3"
# Other programs write a third as 0.333333.
_ROUNDING = Fraction(1, 1_000_000)


@lru_cache(maxsize=4096)
def to_exact(text: str) -> Exact | None:
    """Read 3, -0.25, 1e3 or 1/3 with no rounding; None for anything else."""
    parts = re.sub("[\N{MINUS SIGN}\N{EN DASH}]", "-", text).split("/")
    numbers = [to_number(part) for part in parts]
    if len(parts) > 2 or None in numbers or numbers[1:] == [0]:
        return None
    value = Fraction(parts[0].strip()) / Fraction(parts[1].strip() if parts[1:] else 1)
    if not -LARGEST <= value <= LARGEST:
        return None
    return value.numerator if value.denominator == 1 else value


def chances_of(actions: Sequence[str], probabilities: Sequence[Exact]) -> Chances:
    total = sum(probabilities, Fraction())
    if min(probabilities) < 0:
        raise ArenaError(f"a probability cannot be negative, but one is {min(probabilities)}.")
    if max(total - 1, 1 - total) > _ROUNDING * len(actions):
        raise ArenaError(
            f"these probabilities sum to {clip(str(total), 60)}, not 1. "
            "Fractions such as 1/3 are exact."
        )
    return tuple([(action, Fraction(p) / total) for action, p in zip(actions, probabilities)])


def label(text: str) -> str:
    # A bot's source and a game file may spell an accented letter in different ways.
    return unicodedata.normalize("NFC", text.strip())


def distinct(labels: Iterable[str]) -> tuple[str, ...]:
    """A blank label becomes its position, from 1; a repeated one gains that in brackets."""
    taken: dict[str, None] = {}
    for position, text in enumerate(labels, 1):
        name = label(text) or str(position)
        while name in taken:
            name += f" ({position})"
        taken[name] = None
    return tuple(taken)


def differing_actions(name: str, here: Sequence[str], there: Sequence[str], line: object) -> str:
    now, before = (clip(", ".join(actions), 100) for actions in (here, there))
    return (
        f"the information set {name} has the actions {now} here, but {before} on line {line}. "
        "A seat cannot tell its nodes apart, so give them all the same actions."
    )


def matrix_maker(
    strategies: Sequence[Sequence[str]],
    payoffs: Mapping[Profile, Payoffs],
    usual_rounds: int = 1,
    usual_noise: float = 0.0,
    usual_end_chance: float = 0.0,
) -> Callable[..., Game]:
    def make(
        rounds: int = usual_rounds, noise: float = usual_noise, end_chance: float = usual_end_chance
    ) -> Game:
        return Matrix(strategies, payoffs, rounds, noise, end_chance)

    return make


def tree_maker(root: TreeNode, seats: int, infosets: Sequence[InfoSet]) -> Callable[..., Game]:
    """Where two of a seat's information sets want one name, the earlier keeps it."""
    if not infosets:
        raise ArenaError("no seat ever moves in this tree.")
    for seat in range(seats):
        own = [infoset for infoset in infosets if infoset.seat == seat]
        for infoset, name in zip(own, distinct(infoset.name for infoset in own)):
            infoset.name = name

    @cache
    def make() -> Game:
        return Tree(root, seats)

    return make
