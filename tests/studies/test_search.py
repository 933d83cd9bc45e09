import numpy as np
import pytest
from simulated import entry

from arena import ArenaError
from arena.studies.search import Param, ParamSearch, declared_params


def params(defaults=None, **tunable):
    return declared_params(entry("a"), {"tunable": tunable, "defaults": defaults or {}})


@pytest.mark.parametrize(
    ("tunable", "best"),
    [
        ({"x": [0.0, 1.0]}, {"x": 0.9}),
        ({"x": [-5.0, 5.0], "n": [1, 20], "edge": [0.0, 2.0]}, {"x": -3, "n": 17, "edge": 2}),
    ],
)
def test_the_search_finds_a_known_optimum_through_noise(tunable, best):
    search, rng = ParamSearch(params(**tunable), 12, 0.2, seed=1), np.random.default_rng(0)
    widths = {name: high - low for name, (low, high) in tunable.items()}
    for _ in range(30):
        points = search.ask()
        tried = [search.values(point) for point in points]
        assert all(tunable[k][0] <= v <= tunable[k][1] for each in tried for k, v in each.items())
        misses = [sum(abs(each[k] - best[k]) / widths[k] for k in best) for each in tried]
        search.tell(points, (rng.normal(0, 0.01, 12) - misses).tolist())
    assert search.centre() == pytest.approx(best, abs=0.15)


def test_a_param_is_whole_only_if_its_range_is_and_its_default_is_no_float():
    found = params({"a": 3, "b": 0.5, "c": 1}, a=[0, 9], b=[0, 1], c=[0.0, 2.0], d=[2, 4])
    start = ParamSearch(found, 4, 0.2, seed=0).centre()
    assert start == {"a": 3, "b": 0.5, "c": 1, "d": 3}
    assert list(map(type, start.values())) == [int, float, float, int]


@pytest.mark.parametrize("ends", [[1, 1], [2, 1], [0, float("inf")], [float("nan"), 1], "ab", [1]])
def test_a_bad_range_is_refused(ends):
    with pytest.raises(ArenaError, match=r'a.py: tunable\["x"\] must be two finite numbers'):
        params(x=ends)


def test_the_search_does_not_run_on_to_the_bound_behind_the_best_value():
    for seed in range(30):
        search = ParamSearch([Param("aim", 0, 10, False, 2.0)], 8, 0.2, seed)
        for _ in range(10):
            points = search.ask()
            search.tell(points, [-abs(search.values(point)["aim"] - 7) for point in points])
        assert search.centre()["aim"] == pytest.approx(7, abs=1)
