"""Which bots survive in a population, worked out from a stored round-robin."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from arena.analysis.columns import frame
from arena.analysis.csv_files import write_table
from arena.analysis.frames import as_html, joined, notices_by_point
from arena.errors import ArenaError
from arena.ratings.evidence import Floats
from arena.report.charts import Chart, Curve
from arena.report.png import write_png
from arena.report.sweep_curves import MOST_CHARTS, sweep_charts
from arena.running.result_files import EVOLUTION_FILES
from arena.store.database import Store
from arena.store.location import open_results, sweep_named
from arena.store.sweeps import StoredPoint
from arena.studies.dynamics import fixation, replicator
from arena.studies.payoff_matrix import PayoffMatrix, payoff_matrix
from arena.text import some_of

MAX_GENERATIONS, MAX_POPULATION = 100_000, 10_000
_SHARE = ("share", "share_low", "share_high")
_CHANCE = ("probability", "probability_low", "probability_high")
_SHARES: Mapping[str, str | int] = {"generation": "int64", "bot": "str", **dict.fromkeys(_SHARE, 6)}
_FIXATION: Mapping[str, str | int] = {
    **dict.fromkeys(("mutant", "resident"), "str"),
    # Not rounded, since the small ones are compared with one another.
    **dict.fromkeys(_CHANCE, "float64"),
}
_SETTLED = 0.01
"""The most that a share may move over the last tenth of the generations."""
_GAINING = 0.001
"""The growth in one generation that may bring a rare bot back."""
_UNSURE = 0.5
"""The width of a band that leaves the outcome open."""


class Selection(NamedTuple):
    generations: int
    population: int
    strength: float


@dataclass(frozen=True, eq=False)
class Evolution:
    shares: pd.DataFrame
    """The rows of evolution.csv: each bot's share in each generation."""
    fixation: pd.DataFrame
    """The rows of fixation.csv."""
    _notices: list[str]

    @property
    def _last(self) -> pd.DataFrame:
        return self.shares.query("generation == generation.max()")

    def __repr__(self) -> str:
        return self._last.to_string(index=False)

    def _repr_html_(self) -> str:
        return as_html(self._last)


def evolve(name: str, workspace: Path, selection: Selection) -> tuple[Evolution, Path]:
    """Returns the folder that its files are in too."""
    _check(selection)
    if not (points := sweep_named(name, workspace)):
        with open_results(name, workspace) as store:
            about = store.run().description
            points, caveat = [StoredPoint({}, store.folder, about.run)], store.caveat(about, None)
    else:
        caveat = None
    each = [_evolve_point(point, selection) for point in points]
    whole = Evolution(
        joined(points, (one.shares for one in each)),
        joined(points, (one.fixation for one in each)),
        [*filter(None, [caveat]), *notices_by_point(points, (one._notices for one in each))],
    )
    if not points[0].values:
        return whole, points[0].folder
    title = f"Share after {selection.generations:,} generations, with its 95% band"
    charts = sweep_charts(title, points, [one._last for one in each], _SHARE, percent=True)
    _write(whole, charts[:MOST_CHARTS], folder := points[0].folder.parent)
    return whole, folder


def _check(selection: Selection) -> None:
    generations, population, strength = selection
    for flag, value, low, high in (
        ("--generations", generations, 1, MAX_GENERATIONS),
        ("--population", population, 2, MAX_POPULATION),
    ):
        if not (isinstance(value, int | np.integer) and low <= value <= high):
            raise ArenaError(f"{flag} must be a whole number from {low} to {high:,}, not {value}.")
    if not 0 <= strength <= 1:
        raise ArenaError(f"--selection must be from 0 to 1, not {strength:g}.")


def _evolve_point(point: StoredPoint, selection: Selection) -> Evolution:
    with Store(point.folder) as store:
        payoffs = payoff_matrix(store.run(point.run))
    names, fitness = payoffs.names, _fitness(payoffs, selection.strength)
    # By generation, by bot, and then the share and its band.
    shares = np.array(list(map(_with_band, replicator(fitness, selection.generations))))
    order = np.argsort(-shares[-1, :, 0], kind="stable").tolist()
    rows = [(n, names[bot], *of[bot]) for n, of in enumerate(shares.tolist()) for bot in order]
    chances = [
        (names[a], names[b], *_with_band(fixation(fitness, a, b, selection.population)))
        for a, b in permutations(range(len(names)), 2)
    ]
    notices = [*payoffs.notices, *_doubts(names, fitness[0], shares)]
    found = Evolution(frame(_SHARES, rows), frame(_FIXATION, chances), notices)
    curves = [Curve(names[bot], range(len(shares)), *shares[:, bot].T) for bot in order]
    chart = Chart("Share of the population, with its 95% band", "generation", curves, percent=True)
    _write(found, [chart], point.folder)
    return found


def _doubts(names: list[str], fitness: Floats, shares: Floats) -> Iterator[str]:
    """Why the last generation may not be the answer."""
    last, low, high = shares[-1].T
    growth = fitness @ last
    gaining = [name for name, own in zip(names, growth) if own > (last @ growth) * (1 + _GAINING)]
    rare = {name for name, share in zip(names, last) if share < _SETTLED}
    moved = np.ptp(shares[len(shares) * 9 // 10 - 1 :, :, 0], axis=0).max()
    if moved > _SETTLED or not rare.issuperset(gaining):
        yield "The shares were still changing at the end. See the chart, or raise --generations."
    elif gaining:
        yield (
            f"The shares were still changing at the end: {some_of(gaining, 5)} had become rare, "
            "but was gaining. Raise --generations."
        )
    if (high - low).max() > _UNSURE:
        yield (
            "Some bots score so nearly alike that these games do not settle which of them "
            'survives: see the bands. Raise "games".'
        )


def _fitness(payoffs: PayoffMatrix, strength: float) -> Floats:
    """From the means, and then from each of the draws."""
    means = payoffs.means[None]
    scores = means if payoffs.draws is None else np.concatenate([means, payoffs.draws])
    lowest = np.minimum(scores.min(axis=(1, 2), keepdims=True), 0) if means.min() < 0 else 0
    fitness: Floats = 1 - strength + strength * np.maximum(scores - lowest, 0)
    return fitness


def _with_band(values: Floats) -> Floats:
    """Along the first axis: a value and then its draws. The ends of its band go on a last axis."""
    value, draws = values[0], values[1:]
    low, high = np.quantile(draws, [0.025, 0.975], axis=0) if len(draws) else (value * np.nan,) * 2
    return np.stack([value, np.minimum(low, value), np.maximum(high, value)], axis=-1)


def _write(found: Evolution, charts: Sequence[Chart], folder: Path) -> None:
    shares, chances, image = (folder / name for name in EVOLUTION_FILES)
    write_table(found.shares, _SHARES, shares)
    write_table(found.fixation, _FIXATION, chances)
    write_png(charts, image)
