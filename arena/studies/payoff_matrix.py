"""What each bot scored against each, and how sure that is, from a stored round-robin."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from arena.analysis.tally import Tally
from arena.errors import ArenaError
from arena.ratings.evidence import Floats
from arena.store.stored_run import StoredRun
from arena.text import counted, some_of

_DRAWS = 200


@dataclass(frozen=True)
class PayoffMatrix:
    names: list[str]
    means: Floats
    """By bot and opponent, as in tables.csv."""
    draws: Floats | None
    """Matrices that the sampling error allows. None if the games are too few to tell."""
    notices: list[str]


def payoff_matrix(run: StoredRun) -> PayoffMatrix:
    about = run.description
    names = sorted(about.versions.keys() - about.unloadable.keys())
    _require_every_pair(run, names)
    means, errors = np.zeros((len(names),) * 2), np.zeros((_DRAWS, len(names), len(names)))
    rng, faulty, fewest = np.random.default_rng(0), set(), np.inf
    for table in run.tables():
        if table.sides == 2:
            tally = Tally(table, run.records(table))
            sums, bots = tally.scores, [names.index(name) for name in table.names]
            means[bots, bots[::-1]] = list(map(tally.mean_score, range(len(bots))))
            faulty |= {name for name, _ in tally.faults}
            if (fewest := min(fewest, sums.deals)) > 1:
                held = np.maximum(sums.seats, 1)
                covariance = sums.covariance_of_totals() / np.outer(held, held)
                normal = rng.standard_normal((_DRAWS, len(bots))) @ _square_root(covariance)
                # Student's t, since the spread too is only an estimate.
                scale = np.sqrt((sums.deals - 1) / rng.chisquare(sums.deals - 1, (_DRAWS, 1)))
                errors[:, bots, bots[::-1]] = normal * scale
    notices = [f"{name} could not load, and is left out." for name in sorted(about.unloadable)]
    if faulty:
        notices.append(
            f"The scores of {some_of(sorted(faulty), 10)} include games lost by a fault. Where "
            "every game was lost so, the opponent has the highest score that the game allows. The "
            "shares of all the bots may be far off: see faults.csv."
        )
    if fewest < 2:
        notices.append('One deal shows no sampling error, so there are no bands. Raise "games".')
    return PayoffMatrix(names, means, means + errors if fewest > 1 else None, notices)


def _square_root(covariance: Floats) -> Floats:
    """The symmetric one, which is the same whatever signs the eigenvectors come with."""
    values, vectors = np.linalg.eigh(covariance)
    root: Floats = vectors * np.sqrt(np.maximum(values, 0)) @ vectors.T
    return root


def _require_every_pair(run: StoredRun, names: list[str]) -> None:
    about = run.description
    met = {frozenset(table.names) for table in run.tables() if table.sides == 2}
    strangers = [f"{a} and {b}" for a, b in combinations(names, 2) if frozenset((a, b)) not in met]
    unknown = [name for name in names if frozenset([name]) not in met]
    if not about.finished:
        raise ArenaError(f"{about.name} has not finished. Run it again to go on.")
    if len(names) < 2:
        raise ArenaError(f"evolution needs two bots that play, and {about.name} has {len(names)}.")
    if about.roles != [""]:
        raise ArenaError(
            f'evolution needs every bot in both seats. Run {about.name} again without "roles".'
        )
    if not (strangers or unknown):
        return
    keys = []
    if any(table.sides != 2 for table in run.tables()):
        keys.append('"seats: 2"')
    if about.format != "round_robin":
        keys.append('"format: round_robin"')
    if not about.has_self_play:
        keys.append('"self_play: true"')
    missing = [f"{counted(len(strangers), 'pair')} ({some_of(strangers, 2)})"] * bool(strangers)
    missing += [f"{some_of(unknown, 3)} against itself"] * bool(unknown)
    raise ArenaError(
        f"evolution needs the score of every pair at a table for two, and {about.name} has none "
        f"for {', or for '.join(missing)}. Set {' and '.join(keys)}, and run it again."
    )
