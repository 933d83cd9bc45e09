import sys
from fractions import Fraction as F
from itertools import count, islice
from random import Random

import numpy as np
import pytest
from drawn_games import (
    Drawn,
    Node,
    best_reply_score,
    end,
    is_small,
    lottery,
    random_maze,
    random_odds,
    random_tree,
)

import arena
from arena.solvers import iteration
from arena.solvers.best_response import policy_of
from arena.solvers.exploitability import measure
from arena.solvers.matrix import closed_form, linear_program, solve_matrix

KINDS = {
    "open": (random_tree, ["expectiminimax", "value_iteration", "matrix", "lp", "sequence_form"]),
    "hidden": (lambda seed: random_tree(seed, secrecy=0.6), ["matrix", "lp", "sequence_form"]),
    "simultaneous": (
        lambda seed: random_tree(seed, together=True),
        ["expectiminimax", "lp", "sequence_form"],
    ),
    "loops": (lambda seed: random_maze(seed, 9), ["value_iteration"]),
}


def small_games(kind, number):
    return islice(filter(is_small, map(KINDS[kind][0], count())), number)


def assert_unbeatable(game, solution):
    for seat in (0, 1):
        score = best_reply_score(game, seat, solution.policy)
        assert score == pytest.approx(solution.value, abs=1e-7)


@pytest.mark.parametrize(
    ("kind", "number"), [("open", 12), ("hidden", 30), ("simultaneous", 10), ("loops", 150)]
)
def test_methods_agree_and_no_pure_reply_beats_them(kind, number):
    for game in small_games(kind, number):
        chosen = arena.solve(game)
        for method in KINDS[kind][1]:
            solution = arena.solve(game, method)
            assert abs(solution.value - chosen.value) <= solution.tolerance + chosen.tolerance
            assert_unbeatable(game, solution)


@pytest.mark.parametrize("kind", KINDS)
def test_exploitability_of_a_random_policy_equals_brute_force(kind):
    rng = Random(1)
    for game in small_games(kind, 25):
        views = game.views(0) + game.views(1)
        mixes = {view: rng.choice([random_odds(rng, 2), (1, 0), (0, 1)]) for view in views}
        solution = arena.solve(game)
        policy = policy_of(solution._graph, lambda asked, m=mixes: [m[view] for view in asked])
        found = measure(solution, policy)
        low, high = [
            best_reply_score(game, seat, lambda view, m=mixes: dict(enumerate(m[view])))
            for seat in (0, 1)
        ]
        expected = solution.value - low, high - solution.value
        assert found.losses == pytest.approx(expected, abs=1e-7)
        if kind == "open" and len(found.mistakes) < 5:
            assert sum(mistake.cost for mistake in found.mistakes) >= high - low - 1e-9


def labelled_backwards(game):
    """Wins and losses spread back from the ends. What is never labelled is a draw."""
    labels = {name: node.pays for name, node in game.nodes.items() if node.who == "end"}
    for _ in game.nodes:
        for name, node in game.nodes.items():
            if name not in labels:
                win, options = (-1 if node.who else 1), [labels.get(to) for to in node.to]
                if win in options or set(options) == {-win}:
                    labels[name] = win if win in options else -win
    return labels


def test_value_iteration_without_chance_equals_backward_labelling():
    met = set()
    for seed in range(120):
        game = random_maze(seed, 40, chance=False, payoffs=(1, -1) * 3)
        label = labelled_backwards(game).get(0, 0)
        assert arena.solve(game, "value_iteration").value == pytest.approx(label, abs=1e-9)
        met.add(label)
    assert met == {-1, 0, 1}


def test_compiled_iteration_gives_what_plain_iteration_does(monkeypatch):
    games = [arena.load_game("pig", goal=12), *[random_maze(seed, 60) for seed in range(10)]]
    plain = [arena.solve(game, "value_iteration").value for game in games]
    monkeypatch.setattr(iteration, "_COMPILE_FROM", 0)
    compiled = [arena.solve(game, "value_iteration").value for game in games]
    assert compiled == pytest.approx(plain, abs=1e-12)


def test_a_large_game_is_solved_without_numba(monkeypatch):
    game = arena.load_game("pig", goal=12)
    plain = arena.solve(game, "value_iteration").value
    monkeypatch.setattr(iteration, "_COMPILE_FROM", 0)
    monkeypatch.setattr(iteration, "_compiled", iteration._compiled.__wrapped__)
    monkeypatch.setitem(sys.modules, "numba", None)
    assert arena.solve(game, "value_iteration").value == plain


@pytest.mark.parametrize(
    ("nodes", "value"),
    [
        pytest.param({"a": Node(0, ["a", "won"]), "won": end(1)}, 1, id="a winner must not dawdle"),
        pytest.param({"a": Node(0, ["lost", "a"]), "lost": end(-1)}, 0, id="a loser may"),
        pytest.param({"a": Node(0, ["b"]), "b": Node(1, ["a"])}, 0, id="no end at all"),
        pytest.param(
            {
                "a": Node(0, ["a", "bet"]),
                "bet": lottery({"won": F(1, 2), "later": F(1, 2)}),
                "later": Node(1, ["lost"]),
                "won": end(1),
                "lost": end(-3),
            },
            0,
            id="a bet whose win comes sooner than its loss",
        ),
        pytest.param(
            {"a": lottery({"a": F(99_999, 100_000), "won": F(1, 100_000)}), "won": end(1)},
            1,
            id="a loop that is hard to leave",
        ),
    ],
)
def test_endless_play_is_worth_nothing(nodes, value):
    game = Drawn(nodes)
    solution = arena.solve(game)
    assert abs(solution.value - value) <= solution.tolerance <= 1e-9
    assert_unbeatable(game, solution)


def test_lp_agrees_with_the_two_by_two_formula():
    rng = Random(2)
    for _ in range(100):
        matrix = [[F(rng.randint(-20, 20), rng.randint(1, 5)) for _ in "ab"] for _ in "ab"]
        assert linear_program(matrix).value == closed_form(matrix).value


@pytest.mark.parametrize("spread", [1, 1000])
def test_whole_number_matrices_get_exact_mixes_that_hold_against_every_reply(spread):
    rng = np.random.default_rng(spread)
    for _ in range(40):
        matrix = rng.integers(-spread, spread + 1, rng.integers(1, 12, 2)).astype(object)
        found = solve_matrix(matrix.tolist())
        assert sum(found.rows) == sum(found.columns) == 1
        assert min(found.rows + found.columns) >= 0
        assert min(found.rows @ matrix) == found.value == max(matrix @ found.columns)


@pytest.mark.parametrize(("scale", "offset"), [(1e-12, 0), (1, 0), (1e12, 0), (1, 1e6)])
def test_rounded_matrices_hold_to_their_stated_tolerance_at_any_scale(scale, offset):
    matrix = np.random.default_rng(3).normal(size=(30, 20)) * scale + offset
    found = solve_matrix(matrix.tolist())
    assert max(matrix @ found.columns) - min(found.rows @ matrix) <= 1e-7 * scale
    assert abs(found.value - min(found.rows @ matrix)) <= found.tolerance
