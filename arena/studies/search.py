"""The params that a bot declares, and CMA-ES over them."""

from __future__ import annotations

import math
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from arena.errors import ArenaError
from arena.plugins.source import Entry

Point = list[float]
"""Each param as a share of the way through its range."""


@dataclass(frozen=True)
class Param:
    name: str
    low: float
    high: float
    whole: bool
    start: float

    def at(self, share: float) -> float:
        if self.whole:
            # Equal stretches for all the values, the two ends included.
            return min(self.low + math.floor(share * (self.high - self.low + 1)), self.high)
        value = float(f"{self.low + share * (self.high - self.low):.9g}")
        return float(min(max(value, self.low), self.high))

    @property
    def start_share(self) -> float:
        share = (self.start - self.low + self.whole / 2) / (self.high - self.low + self.whole)
        return min(max(share, 0), 1)


def declared_params(entry: Entry, declared: Mapping[str, Any]) -> list[Param]:
    """`declared` comes from the bot's process, so nothing about it is taken on trust."""
    tunable, defaults = declared.get("tunable"), declared.get("defaults")
    if not tunable or not isinstance(tunable, dict) or not isinstance(defaults, dict):
        raise ArenaError(
            f"{entry.source.shown} has nothing to tune. List its constructor's numeric params "
            'with their ranges in the class, as in: tunable = {"caution": (0.0, 1.0)}'
        )
    params = []
    for name, ends in tunable.items():
        sound = isinstance(ends, list | tuple) and len(ends) == 2 and all(map(_is_number, ends))
        if not sound or not 0 < ends[1] - ends[0] < math.inf:
            raise ArenaError(
                f'{entry.source.shown}: tunable["{name}"] must be two finite numbers, the lower '
                "first."
            )
        default = defaults.get(name)
        whole = all(type(end) is int for end in ends) and type(default) is not float
        starts: tuple[Any, ...] = entry.params.get(name), default, sum(ends) / 2
        params.append(Param(str(name), ends[0], ends[1], whole, next(filter(_is_number, starts))))
    return params


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 1e300


class ParamSearch:
    def __init__(self, params: Sequence[Param], population: int, step: float, seed: int) -> None:
        with warnings.catch_warnings(action="ignore"):
            import cma

        self.params = params
        rng = np.random.default_rng(abs(seed))
        # cma needs two dimensions, so a lone param gets a companion that nothing reads.
        spare = max(2 - len(params), 0)
        # A whole number whose steps shrank below one value could never change again.
        least = [min(0.2 / (p.high - p.low + 1), step) if p.whole else 1e-9 for p in params]
        options = {
            "bounds": [0, 1],
            "popsize": population,
            "minstd": least + [1e-9] * spare,
            # cma mirrors the space at its bounds. With longer steps, the search straddles the best
            # point and its mirror image, and its mean lies on the bound between them.
            "maxstd": max(step, 0.2),
            "randn": lambda *shape: rng.standard_normal(shape),
            "seed": math.nan,
            "verbose": -9,
        }
        start = [param.start_share for param in params] + [0.5] * spare
        self._strategy = cma.CMAEvolutionStrategy(start, step, options)

    def ask(self) -> list[Point]:
        return [point.tolist() for point in self._strategy.ask()]

    def tell(self, points: Sequence[Point], merits: Sequence[float]) -> None:
        with warnings.catch_warnings(action="ignore"):
            self._strategy.tell([np.array(point) for point in points], [-m for m in merits])

    def values(self, point: Point) -> dict[str, float]:
        return {param.name: param.at(share) for param, share in zip(self.params, point)}

    def centre(self) -> dict[str, float]:
        """The search's mean. The best candidate seen would mostly be the luckiest."""
        return self.values(self._strategy.result.xfavorite.tolist())


def default_population(params: int) -> int:
    """Twice CMA-ES's usual number, since results of play are noisy."""
    return 2 * (4 + int(3 * math.log(params)))
