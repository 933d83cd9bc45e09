import math
from itertools import combinations

import numpy as np
import pytest
import trueskill
from scipy.optimize import minimize
from scipy.special import ndtr, ndtri
from simulated import BETA, coverage, field, play, rate, records_of, round_robin, table_of

from arena.ratings.evidence import Evidence
from arena.ratings.trueskill_fit import fit_trueskill

METHODS = ["trueskill", "trueskill_online", "elo"]


def duel(ahead, level, behind):
    places = [[1, 2]] * ahead + [[1, 1]] * level + [[2, 1]] * behind
    order = np.random.default_rng(0).permutation(len(places))
    return [records_of([[0, 1]] * len(places), np.array(places)[order])]


def evidence_of(counts):
    first, second = np.array(list(counts)).T
    return Evidence(second.max() + 1, first, second, np.array(list(counts.values()))[:, None] * 1.0)


def test_a_duel_gives_the_gap_that_its_win_rate_implies():
    ratings = rate({table_of(a=1, b=1): duel(15_000, 0, 5_000)})
    assert ratings.mu.mean() == pytest.approx(25)
    assert ratings.mu[0] - ratings.mu[1] == pytest.approx(2**0.5 * BETA * ndtri(0.75), abs=0.002)


@pytest.mark.parametrize("results", [(10_000, 0, 1_000), (9_500, 1_000, 500)])
def test_ten_points_to_one_are_400_elo(results):
    ratings = rate({table_of(a=1, b=1): duel(*results)}, "elo")
    assert ratings.mu == pytest.approx([1700, 1300], abs=0.1)


def test_fit_and_its_errors_agree_with_a_general_optimiser():
    counts = {(0, 1): (30, 12, 9), (0, 2): (40, 3, 0), (1, 2): (5, 20, 25), (2, 3): (7, 0, 1)}

    def cost(x):
        total = x @ x / (2 * 2) - 0.1 * math.log(ndtr(x[4]) - ndtr(-x[4]))
        for (a, b), seen in counts.items():
            win, loss = ndtr(x[a] - x[b] - x[4]), ndtr(x[b] - x[a] - x[4])
            total -= np.log([win, 1 - win - loss, loss]) @ seen
        return total

    bounds = [(-2, 2)] * 4 + [(0.01, 2)]
    best = minimize(cost, [0, 0, 0, 0, 0.5], bounds=bounds, tol=1e-13).x
    steps = np.eye(5) * 1e-4
    hessian = [
        [sum(s * t * cost(best + s * i + t * j) for s in (1, -1) for t in (1, -1)) for i in steps]
        for j in steps
    ]
    centring = (np.eye(4) - 1 / 4) * 2**0.5 * BETA
    covariance = centring @ np.linalg.inv(np.array(hessian) / 4e-8)[:4, :4] @ centring
    ratings = fit_trueskill(evidence_of(counts))
    assert ratings.mu == pytest.approx(25 + centring @ best[:4], abs=1e-3)
    assert ratings.covariance == pytest.approx(covariance, abs=1e-3)


@pytest.mark.parametrize(
    ("bots", "seats", "games", "options"),
    [
        (5, 2, 100, {}),
        (5, 2, 1000, {"margin": 4}),
        (7, 6, 24, {}),
        (6, 6, 600, {"shared_luck": 0.9}),
    ],
)
def test_intervals_cover_the_true_skills(bots, seats, games, options):
    assert 0.90 <= coverage(60, bots, seats, games, **options) <= 0.99


@pytest.mark.parametrize(("bots", "seats", "games"), [(4, 2, 150), (6, 6, 300)])
def test_fit_agrees_with_rating_game_by_game(bots, seats, games):
    rng = np.random.default_rng(2)
    played = round_robin(field(bots, 1.5), seats, games, rng)
    finishes = [
        ([table.names[bot] for bot in seated], places)
        for table, (records,) in played.items()
        for seated, places in zip(records.bots, records.places.tolist())
    ]
    env = trueskill.TrueSkill(tau=0, draw_probability=0)
    classic = dict.fromkeys(field(bots, 1.5), env.create_rating())
    for names, places in map(finishes.__getitem__, rng.permutation(len(finishes))):
        rated = env.rate([(classic[name],) for name in names], places)
        classic.update((name, rating) for name, (rating,) in zip(names, rated))
    expected = np.array([rating.mu for rating in classic.values()])
    for method in ("trueskill", "trueskill_online"):
        ratings = rate(played, method)
        gaps = ratings.mu - ratings.mu.mean() - (expected - expected.mean())
        assert (abs(gaps) < 2 * ratings.sigma).all()


@pytest.mark.parametrize("method", ["trueskill", "elo"])
def test_fit_does_not_depend_on_the_order_of_seats_or_games(method):
    rng = np.random.default_rng(3)
    played = round_robin(field(5, 1), 4, 200, rng, margin=1)

    def shuffled(games):
        seats = rng.permuted(np.indices(games.bots.shape)[1], axis=1)
        order = rng.permutation(len(games))
        columns = (np.take_along_axis(c, seats, axis=1)[order] for c in (games.bots, games.places))
        return [records_of(*columns)]

    again = {table: shuffled(games) for table, (games,) in reversed(played.items())}
    assert rate(again, method).mu == pytest.approx(rate(played, method).mu, abs=1e-8)


@pytest.mark.parametrize("method", METHODS)
def test_a_bot_that_never_loses_is_rated_first(method):
    skills = field(3, 1) | {"champion": 1e6}
    ratings = rate(round_robin(skills, 2, 100, np.random.default_rng(4)), method)
    assert np.isfinite(ratings.covariance).all()
    assert (ratings.mu - 3 * ratings.sigma).argmax() == 3


@pytest.mark.parametrize("method", METHODS)
def test_a_field_that_always_draws_is_level(method):
    ratings = rate(round_robin(field(4, 0), 3, 60, np.random.default_rng(5), margin=1e9), method)
    assert (ratings.sigma > 0).all()
    assert np.ptp(ratings.mu) < ratings.sigma.min() / 10


@pytest.mark.parametrize("method", METHODS)
def test_one_game_favours_its_winner_but_settles_nothing(method):
    ratings = rate({table_of(a=1, b=1): duel(1, 0, 0)}, method)
    assert 0 < ratings.mu[0] - ratings.mu[1] < 2 * ratings.sigma.sum()


@pytest.mark.parametrize("method", METHODS)
def test_one_game_of_101_bots_rates_them_in_its_order(method):
    table = table_of(**dict.fromkeys(field(101, 0), 1))
    ratings = rate({table: [records_of([range(101)], [range(1, 102)])]}, method)
    assert (np.diff(ratings.mu) < 0).all()
    assert ratings.mu[45] - ratings.mu[55] < ratings.sigma[50]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("margin", [0, 3])
def test_101_equal_bots_stay_close(method, margin):
    skills = field(101, 0)
    table = table_of(**dict.fromkeys(skills, 1))
    ratings = rate({table: [play(table, skills, 5, np.random.default_rng(6), margin)]}, method)
    assert (abs(ratings.mu - ratings.mu.mean()) < 5 * ratings.sigma).all()


def test_a_strict_pecking_order_of_many_bots_and_games_is_kept():
    counts = dict.fromkeys(combinations(range(60), 2), (10**6, 0, 0))
    counts[0, 59] = (10**6, 1, 1)
    ratings = fit_trueskill(evidence_of(counts))
    assert (np.diff(ratings.mu - 3 * ratings.sigma) < 0).all()


def test_a_bot_that_met_only_itself_keeps_the_prior():
    alone = {table_of(c=2): [records_of([[0, 0]], [[1, 2]])]}
    for played in (alone, alone | {table_of(a=1, b=1): duel(9, 0, 1)}):
        ratings = rate(played)
        assert (ratings.mu[-1], ratings.sigma[-1]) == pytest.approx((25, 25 / 3))
