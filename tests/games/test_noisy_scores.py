import numpy as np
import pytest
from noisy_dilemma import STRATEGIES, exact_score, run, scores_by_pair


@pytest.mark.slow
def test_every_pairs_score_is_the_markov_chains_within_sampling_error(space):
    results = run(space, games=1000, workers=2)
    found = scores_by_pair(results)

    def misses(**keys):
        return np.array(
            [(m - exact_score(*pair, **keys)) / sem for pair, (m, sem) in found.items()]
        )

    assert len(found) == 36 and abs(misses()).max() < 3.5 and 0.6 < misses().std() < 1.4
    assert abs(misses(noise=0.045)).max() > 3.5, "these games could not have told"
    for row in results.leaderboard.itertuples():
        exact = np.mean([exact_score(row.bot, opponent) for opponent in STRATEGIES])
        assert abs(row.mean_score - exact) < 0.8 * (row.score_high - row.score_low)
