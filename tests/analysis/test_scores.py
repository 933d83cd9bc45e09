import numpy as np
import pytest
from scipy import stats
from simulated import records_of, results_of, table_of

from arena.analysis.intervals import student_95

DILEMMA = "matrix: {C: [[3, 3], [0, 5]], D: [[5, 0], [1, 1]]}"
ECHO = 'return view.last[1 - view.seat] if view.last else "C"'


def dilemma(space, *bots):
    space.write("dilemma.yaml", DILEMMA)
    space.bot("defects", 'return "D"', game="dilemma")
    space.bot("echo", ECHO, game="dilemma")
    space.bot("brittle", 'assert "D" not in (view.last or ())\nreturn "C"', game="dilemma")
    game = {"name": "dilemma.yaml", "rounds": 200}
    return space.run(game=game, bots=list(bots), games=2, trusted=True)


def test_a_rivals_forfeit_is_a_win_but_pays_no_score(space):
    results = dilemma(space, "defects", "echo", "brittle")
    board = results.leaderboard.set_index("bot")
    assert dict(board["mean_score"]) == {"echo": (199 + 600) / 2, "brittle": 300, "defects": 204}
    assert board.loc["defects", "wins"] == 4 and board.loc["defects", "rank"] == 3
    assert ",defects,1,1000.000000," in space.export()


def test_a_bot_with_no_other_game_has_what_the_forfeits_paid(space):
    row = dilemma(space, "defects", "brittle").leaderboard.iloc[0]
    assert list(row[["bot", "mean_score", "score_low", "score_high"]]) == ["defects", 1000, 0, 1000]


def test_the_interval_at_one_table_is_students_over_its_deals(tmp_path):
    rng = np.random.default_rng(0)
    scores = rng.normal(1e6, 3, (60, 1)) + rng.normal(0, 1, (60, 2))
    scores[1::2] += scores[::2] - 1e6  # a deal's luck shows in both its games
    games = records_of([[0, 1]] * 60, [[1, 2]] * 60, scores=scores)
    row = results_of(tmp_path / "cup", {table_of(a=1, b=1): [games]}).leaderboard.iloc[0]
    deals = scores[:, 0].reshape(-1, 2).mean(axis=1)
    expected = stats.t.interval(0.95, 29, deals.mean(), stats.sem(deals))
    assert (row["score_low"], row["score_high"]) == pytest.approx(expected, abs=0.01)


def test_students_multiplier_is_within_two_percent():
    freedom = np.geomspace(1, 1000, 200)
    assert student_95(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=0.02)
