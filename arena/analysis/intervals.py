"""The formulas behind 95% intervals."""

import math

import numpy as np

from arena.ratings.evidence import Floats

Z95 = 1.959963984540054
_STUDENT = {1: 12.706, 1.4: 6.657, 2: 4.303, 3: 3.182, 4: 2.776, 6: 2.447, 10: 2.228, 30: 2.042}
"""By degrees of freedom. Importing SciPy's would take longer than ranking most runs."""


def wilson(wins: float, games: float) -> tuple[float, float]:
    """For a rate. It keeps some width at 0 and at 1."""
    spread = Z95 * math.sqrt(max(wins * (games - wins), 0) / games + Z95**2 / 4)
    low, high = ((wins + Z95**2 / 2 + side) / (games + Z95**2) for side in (-spread, spread))
    return max(low, 0), min(high, 1)


def student_95(freedom: Floats) -> Floats:
    """How many standard errors to go each way, to within 2%. NaN for no freedom at all."""
    known = sorted([(0, Z95), *((1 / degrees, t) for degrees, t in _STUDENT.items())])
    inverses, widths = np.transpose(known)
    with np.errstate(divide="ignore"):
        found: Floats = np.exp(np.interp(1 / freedom, inverses, np.log(widths)))
    return np.where(freedom > 0, found, np.nan)
