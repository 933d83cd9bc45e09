"""It needs the extra `peers`."""

import numpy as np
import pytest
from noisy_dilemma import NOISE, ROUNDS, STRATEGIES, run, scores_by_pair


@pytest.mark.slow
def test_every_pairs_score_is_axelrods_within_sampling_error(space):
    axl = pytest.importorskip("axelrod")
    kinds = "Cooperator Defector TitForTat Grudger WinStayLoseShift Random"
    players = [getattr(axl, kind)() for kind in kinds.split()]
    theirs = axl.Tournament(players, turns=ROUNDS, repetitions=400, noise=NOISE, seed=1)
    payoffs, names = theirs.play(progress_bar=False).payoffs, list(STRATEGIES)
    misses = []
    for (bot, opponent), (mean, error) in scores_by_pair(run(space, games=1000)).items():
        scores = ROUNDS * np.array(payoffs[names.index(bot)][names.index(opponent)])
        misses.append((mean - scores.mean()) / np.hypot(error, scores.std() / len(scores) ** 0.5))
    assert len(misses) == 36 and np.abs(misses).max() < 3.5 and np.std(misses) < 1.4
