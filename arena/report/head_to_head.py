"""Each bot against each other: the map, its equilibrium, and the cycles that no ranking shows."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import islice
from statistics import NormalDist
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from markupsafe import Markup
from numpy.typing import NDArray

from arena.report.certainty import Merits
from arena.solvers.matrix import solve_matrix

if TYPE_CHECKING:
    from arena.analysis.standings import Results

MOST_MAPPED = 150
MOST_CYCLES = 5
_SHADES = 5


class Share(NamedTuple):
    bot: str
    share: float


class HeadToHead:
    """Its matrices are by the rated bots, in the ranking's order."""

    def __init__(self, results: Results, merits: Merits) -> None:
        self.names = merits.names
        size = len(self.names)
        self.two_seats = set(results._details.seat_wins["seats"]) == {2}
        self.by_score = self.two_seats and merits.measure == "score"
        self.leads = np.full((size, size), np.nan)
        """The row's mean lead over the column: in score, or else in games, from -1 to 1."""
        self._errors = np.full((size, size), np.inf)
        index = {name: position for position, name in enumerate(self.names)}
        if self.by_score:
            for (first, second), (lead, error) in results._details.duels.items():
                cell = index[first], index[second]
                self.leads[cell], self._errors[cell] = lead, error
        else:
            pairs, evidence = results.pairs, results._details.pair_evidence
            cells = tuple(pairs[side].map(index).to_numpy(int) for side in ("bot", "opponent"))
            ahead, level, behind = pairs[["ahead", "level", "behind"]].to_numpy().T
            self.leads[cells] = (ahead - behind) / (ahead + level + behind)
            # The sign test's.
            ahead, level, behind = evidence[["ahead", "level", "behind"]].to_numpy().T
            self._errors[cells] = np.sqrt(ahead + behind) / (ahead + level + behind)
        self.pairs_met = int(np.isfinite(self.leads).sum()) // 2
        self.all_met = self.pairs_met == size * (size - 1) // 2

    def text(self, lead: float) -> str:
        if not self.by_score:
            return f"{50 + 50 * lead:.0f}"
        return f"{lead:+z.{0 if abs(lead) >= 99.5 else 1 if abs(lead) >= 9.95 else 2}f}"

    def rows(self) -> Iterator[tuple[str, Markup]]:
        """Each bot with its cells, which are too many for a loop in the template."""
        leads = self.leads[:MOST_MAPPED, :MOST_MAPPED]
        known = np.nan_to_num(leads)
        scale = (np.abs(known).max() or 1) if self.by_score else 1
        shades = (np.rint(known / scale * _SHADES) + _SHADES).astype(int)
        for name, row, row_shades in zip(self.names, leads.tolist(), shades.tolist()):
            cells = [
                "<td></td>" if math.isnan(lead) else f'<td class="h{shade}">{self.text(lead)}</td>'
                for lead, shade in zip(row, row_shades)
            ]
            yield name, Markup("".join(cells))

    def equilibrium(self) -> tuple[list[Share], list[str]]:
        """A mix that no bot leads on average; and the bots outside it that hold it level."""
        leads = np.nan_to_num(self.leads)
        mix = np.array(solve_matrix(leads.tolist()).rows, float)
        level = leads @ mix >= -1e-7 * np.abs(leads).max()
        used = [Share(name, share) for name, share in zip(self.names, mix) if share > 1e-9]
        others = [name for name, share, tie in zip(self.names, mix, level) if tie and share <= 1e-9]
        return sorted(used, key=lambda each: -round(each.share, 9)), others

    def cycles(self) -> list[list[tuple[str, str, str]]]:
        """Each as its links: a bot, the one that it clearly beats, and by how much."""
        # 95% for all the pairs together. Pair by pair, 100 equal bots would show several cycles.
        threshold = NormalDist().inv_cdf(1 - 0.025 / max(self.pairs_met, 1))
        beats = self.leads > threshold * self._errors
        return [
            [
                (self.names[a], self.names[b], self.text(self.leads[a, b]))
                for a, b in zip(cycle, cycle[1:] + cycle[:1])
            ]
            for cycle in islice(_cycles(beats), MOST_CYCLES)
        ]


def _cycles(beats: NDArray[np.bool_]) -> Iterator[list[int]]:
    """A shortest cycle through each bot that lies on one, and on none that came earlier."""
    inside = np.ones(len(beats), bool)
    while (loose := inside & ~(beats[inside].any(axis=0) & beats[:, inside].any(axis=1))).any():
        inside &= ~loose
    shown: set[int] = set()
    for start in np.flatnonzero(inside).tolist():
        if start in shown:
            continue
        routes, unseen = [[start]], inside.copy()
        for route in routes:
            if beats[route[-1], start]:
                shown.update(route)
                yield route
                break
            reached = np.flatnonzero(beats[route[-1]] & unseen)
            unseen[reached] = False
            routes += [[*route, bot] for bot in reached.tolist()]
