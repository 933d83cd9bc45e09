"""A deal that repeats an earlier one is counted as played, but is no evidence."""

import numpy as np
import pytest
from scipy.stats import binomtest
from simulated import records_of, results_of, table_of
from simulated_runs import coverages

from arena.tournament.formats.ladder import Ladder
from arena.tournament.formats.round_robin import RoundRobin
from arena.tournament.repeats import Repeats

WAR = {"game": {"name": "war", "max_rounds": 40}, "trusted": True}
UNVARYING = ["complex_minded", "highest", "lowest", "simple_minded"]
ESTIMATES = ["bot", "rank", "rating", "mu", "sigma", "mean_score", "score_low", "score_high"]


def notices(results):
    return " ".join(results._details.notices)


@pytest.mark.parametrize("ratings", ["trueskill", "trueskill_online", "elo"])
def test_more_of_the_same_games_change_the_counts_and_no_estimate(space, ratings):
    one, many = (space.run(**WAR, bots=UNVARYING, games=n, ratings=ratings) for n in (2, 600))
    assert many.leaderboard[ESTIMATES].equals(one.leaderboard[ESTIMATES])
    assert many.tables[["win_low", "win_high"]].equals(one.tables[["win_low", "win_high"]])
    assert list(many.leaderboard["wins"]) == list(300 * one.leaderboard["wins"])
    assert list(many.pairs["ahead"]) == list(300 * one.pairs["ahead"])
    assert set(many.tables["different_games"]) == {2}
    assert many._details.seat_wins.equals(one._details.seat_wins)
    assert "At 6 of 6 tables" in notices(many) and "openings" in notices(many)
    assert "repeat" not in notices(one)


def test_games_that_differ_only_in_the_order_round_the_table_are_one_deal(space):
    one, many = (space.run(**WAR, bots=UNVARYING, seats=4, games=n) for n in (4, 200))
    assert many.leaderboard[ESTIMATES].equals(one.leaderboard[ESTIMATES])
    assert set(many.tables["different_games"]) == {24}


def test_a_game_with_few_outcomes_counts_every_deal(space):
    results = space.run(game="micro_poker", bots=["honest", "stubborn"], games=400, trusted=True)
    row = results.tables.iloc[0]
    interval = binomtest(row["wins"], 400).proportion_ci(method="wilson")
    assert (row["win_low"], row["win_high"]) == pytest.approx(tuple(interval), abs=1e-6)
    assert row["different_games"] <= 8 and notices(results) == ""


def test_other_moves_to_the_same_outcome_are_evidence_at_any_size_of_table():
    for seats in (2, 6):
        rng, repeats = np.random.default_rng(0), Repeats()
        bots = np.array([rng.permutation(seats) for _ in range(4 * seats)])
        repeats.add(records_of(bots, bots + 1, digests=rng.integers(1, 2**63, len(bots), "u8")))
        assert repeats.new_deals() is None


def test_each_line_of_a_file_of_openings_counts_once(space):
    space.write("three.txt", "2 3\n5 5\n13 2\n")
    keys = WAR | {"bots": UNVARYING[1:], "openings": "three.txt"}
    once, often = (space.run(**keys, games=games) for games in (6, 60))
    assert often.leaderboard[ESTIMATES[:5]].equals(once.leaderboard[ESTIMATES[:5]])
    assert "add lines" in notices(often) and "repeat" not in notices(once)


def test_openings_that_are_too_short_to_vary_much_are_named(space):
    keys = {"game": "nim_rand", "games": 200, "trusted": True, "openings": 1}
    assert "few different" not in notices(space.run(**keys, bots=["take_one", "classic"]))
    space.write("duel.yaml", "matrix: [[1, -1], [-1, 1]]")
    space.bot("first", game="duel")
    space.bot("last", "return view.legal_actions[-1]", game="duel")
    keys["game"] = {"name": "duel.yaml", "rounds": 5}
    assert "only a few different games" in notices(space.run(**keys, bots=["first", "last"]))
    line = "compare first last --game duel.yaml --set rounds=5 --openings 1 --trusted --seed 1"
    assert "only a few different games" in space.cli(*line.split()).stderr


def test_two_deals_that_luck_made_the_same_are_not_told_as_repeats(tmp_path):
    def told(deals, name, **about):
        digests = np.array([7, 8] * deals, np.uint64)
        games = records_of([[0, 1], [1, 0]] * deals, [[1, 2], [2, 1]] * deals, digests=digests)
        return notices(results_of(tmp_path / name, {table_of(a=1, b=1): [games]}, **about))

    assert "repeat" in told(2, "fixed") and "repeat" in told(20, "many", game_has_chance=True)
    assert told(2, "few", game_has_chance=True) == ""


def test_games_with_no_digest_count_as_before_and_a_likely_repeat_is_named(tmp_path):
    games = records_of([[0, 1], [1, 0]] * 50, [[1, 2], [2, 1]] * 50)
    results = results_of(tmp_path / "cup", {table_of(a=1, b=1): [games]})
    assert results.tables["win_low"][0] == pytest.approx(100 / (100 + 1.96**2), abs=1e-4)
    assert results.tables["different_games"].isna().all() and "--fresh" in notices(results)
    games.places[7] = 1, 2
    assert notices(results_of(tmp_path / "other", {table_of(a=1, b=1): [games]})) == ""


def test_the_order_in_which_batches_come_changes_nothing():
    parts = [
        records_of([[0, 1], [1, 0]], [[1, 2], [2, 1]], start, digests=np.array([7, 9], "u8"))
        for start in (4, 0, 2)
    ]
    repeats = Repeats()
    for part in parts:
        repeats.add(part)
    assert (repeats.new_deals(), repeats.deals, repeats.different_games) == ([0], 3, 2)


@pytest.mark.slow
@pytest.mark.parametrize("unvarying", [(0, True), (0.6, True), (1, True), (1, False)])
@pytest.mark.parametrize(
    "field",
    [
        (20, RoundRobin(), 12, 12, 2, 8),
        (20, RoundRobin(), 9, 12, 6, 12),
        (8, Ladder(600), 30, 20, 2, 2),
        (8, Ladder(1200), 30, 20, 6, 6),
    ],
)
def test_intervals_cover_the_true_skills_and_scores(field, unvarying):
    # About 200 intervals each, so a true 95% comes out within this range.
    assert all(0.90 <= share <= 0.995 for share in coverages(*field, *unvarying))
