import math
from itertools import combinations, pairwise

import numpy as np
import pytest
from simulated import field, records_of, round_robin, table_of, write_store

from arena.analysis.standings import summarise
from arena.report.certainty import merits_of
from arena.report.charts import Axis, Chart, Curve, Plot
from arena.report.head_to_head import HeadToHead
from arena.report.sections import close_groups, seat_charts
from arena.store.database import Store


def findings(folder, played, **facts):
    with Store(write_store(folder, played, **facts)) as store:
        results = summarise(store.run())
        merits = merits_of(results)
    return merits, HeadToHead(results, merits)


def duels(*results):
    """Each is two names with the games that each won."""
    played = {}
    for first, second, ahead, behind in results:
        places = [[1, 2]] * ahead + [[2, 1]] * behind
        table = table_of(**{first: 1, second: 1})
        played[table] = [records_of([[0, 1]] * len(places), places)]
    return played


@pytest.mark.parametrize("rank_by", ["rating", "score"])
def test_a_lopsided_cycle_has_the_mix_of_the_textbook_formula(tmp_path, rank_by):
    # In a cycle of three, each bot's weight is the margin between the other two.
    played = duels(("a", "b", 140, 60), ("b", "c", 180, 20), ("c", "a", 160, 40))
    played |= duels(*[(name, "weak", 150, 50) for name in "abc"])
    _, found = findings(tmp_path / "cup", played, rank_by=rank_by)
    mix, level = found.equilibrium()
    assert dict(mix) == pytest.approx({"a": 8 / 18, "b": 6 / 18, "c": 4 / 18})
    assert level == []
    (cycle,) = found.cycles()
    assert {link[:2] for link in cycle} == {("a", "b"), ("b", "c"), ("c", "a")}


def test_a_cycle_of_four_is_found_and_a_narrow_one_is_not(tmp_path):
    ring = [(a, b, 80, 20) for a, b in pairwise("abcda")]
    narrow = [(a, b, 54, 46) for a, b in pairwise("xyzx")]
    _, found = findings(tmp_path / "cup", duels(*ring, *narrow))
    assert [sorted(link[0] for link in cycle) for cycle in found.cycles()] == [list("abcd")]
    assert not found.all_met


def test_equal_bots_show_no_cycle_however_many_they_are(tmp_path):
    played = round_robin(field(30, 0), 2, 30, np.random.default_rng(1))
    assert findings(tmp_path / "cup", played)[1].cycles() == []


def test_a_bot_that_ties_the_unbeaten_one_is_named(tmp_path):
    played = duels(("a", "b", 5, 5), ("a", "c", 9, 1), ("b", "c", 8, 2))
    mix, level = findings(tmp_path / "cup", played)[1].equilibrium()
    assert (dict(mix), level) == ({"a": 1}, ["b"])


@pytest.mark.parametrize("rank_by", ["rating", "score", "wins"])
def test_twins_are_too_close_and_distant_bots_are_not(tmp_path, rank_by):
    skills = {"best": 32, "twin_a": 25, "twin_b": 25, "worst": 18}
    played = round_robin(skills, 2, 300, np.random.default_rng(2))
    merits, _ = findings(tmp_path / "cup", played, rank_by=rank_by)
    assert list(map(set, close_groups(merits))) == [{"twin_a", "twin_b"}]


@pytest.mark.parametrize("rank_by", ["rating", "score", "wins"])
def test_two_games_won_prove_nothing(tmp_path, rank_by):
    merits, _ = findings(tmp_path / "cup", duels(("a", "b", 2, 0)), rank_by=rank_by)
    assert close_groups(merits) == [["a", "b"]]


def test_the_error_of_a_mean_score_is_the_binomial_one(tmp_path):
    played = round_robin(field(3, 0), 2, 4000, np.random.default_rng(3))
    merits, _ = findings(tmp_path / "cup", played, rank_by="score")
    assert np.sqrt(merits.covariance.diagonal()) == pytest.approx(0.5 / math.sqrt(8000), rel=0.05)
    for a, b in combinations(range(3), 2):
        # A win for one is a loss for the other, in the half of their games that they share.
        assert merits.covariance[a, b] == pytest.approx(-0.25 * 4000 / 8000**2, rel=0.1)


def test_survivors_of_an_early_stop_share_the_win_between_their_seats(tmp_path):
    records = records_of([[0, 0, 1]] * 2, [[1, 1, 3], [2, 3, 1]])
    records.winners[0] = 0
    folder = write_store(tmp_path / "cup", {table_of(a=2, b=1): [records]}, stop_early=True)
    with Store(folder) as store:
        (chart,) = seat_charts(summarise(store.run())._details)
    assert [row.value for row in chart.rows.rows] == [0.25, 0.25, 0.5]


@pytest.mark.parametrize(
    "values", [[0, 1], [5, 5], [0, 0], [-3e-7, 2e-7], [1499.5, 1e9], [-8, -2], [math.nan]]
)
def test_an_axis_holds_its_values_and_labels_its_ticks_truly(values):
    axis = Axis(values)
    assert 2 <= len(axis.ticks) <= 8
    assert all(0 <= axis.at(value) <= 100 for value in values if not math.isnan(value))
    for position, label in axis.ticks:
        assert axis.at(float(label.replace(",", ""))) == pytest.approx(position, abs=0.01)


def test_a_curve_breaks_where_it_has_no_value():
    curve = Curve("a", [0, 1, 2, 3, 4], [0, 5, math.nan, 10, 10])
    (trace,) = Plot(Chart("title", "x", [curve])).traces
    assert trace.line == "M0,100 25,50M75,0 100,0"
