from fractions import Fraction as F
from pathlib import Path

import pytest

import arena
from arena.solvers.matrix import closed_form, solve_matrix

EXAMPLES = Path(__file__).parents[2] / "tournaments" / "games"


@pytest.mark.parametrize(
    ("sticks", "value"), list(enumerate([-1, 0, F(1, 2), F(1, 2), F(-1, 4), F(-1, 8)], 1))
)
def test_nim_rand_has_its_known_values(sticks, value):
    solution = arena.solve(arena.load_game("nim_rand", sticks=sticks))
    assert (solution.value, solution.method, solution.tolerance) == (value, "expectiminimax", 0)
    assert isinstance(solution.value, F)


def test_a_game_far_deeper_than_the_recursion_limit_follows_its_recurrence():
    values = [1.0, -1.0]  # with no stick left, the other seat took the last

    def after_taking(left):
        return -1 if left == 0 else -(values[left] + values[left - 1]) / 2

    for sticks in range(2, 3001):
        values.append(max(after_taking(sticks - 1), after_taking(sticks - 2)))
    for sticks in (40, 3000):
        solution = arena.solve(arena.load_game("nim_rand", sticks=sticks))
        assert solution.value == pytest.approx(values[sticks], abs=1e-15)


def test_pig_to_ten_has_its_known_value():
    solution = arena.solve(arena.load_game("pig", goal=10))
    assert solution.method == "value_iteration"
    assert 0 < solution.tolerance <= 1e-9
    assert solution.value == pytest.approx(0.418849, abs=5e-7)


@pytest.mark.parametrize("method", [None, "closed_form", "lp", "Sequence-Form"])
def test_micro_poker_bluffs_two_times_in_five(method):
    game = arena.load_game("micro_poker")
    solution, state = arena.solve(game, method), game.start()
    assert solution.value == 1
    state.apply("low")
    assert solution.policy(state.view(0)) == {"fold": F(3, 5), "hold": F(2, 5)}
    state.apply("hold")
    assert solution.policy(state.view(1)) == {"fold": F(2, 5), "see": F(3, 5)}


@pytest.mark.parametrize(
    ("name", "value", "method"),
    [
        ("small_tree.yaml", 3, "expectiminimax"),
        ("saddle.yaml", -2, "saddle_point"),
        ("no_saddle.yaml", F(1, 2), "closed_form"),
        ("rock_paper_scissors.yaml", 0, "lp"),
        ("kuhn.yaml", F(-1, 18), "sequence_form"),
    ],
)
def test_example_games_have_their_known_values_by_three_methods(name, value, method):
    solution = arena.solve(EXAMPLES / name)
    assert (solution.value, solution.method) == (value, method)
    assert arena.solve(EXAMPLES / name, "lp").value == value
    assert arena.solve(EXAMPLES / name, "sequence_form").value == value


def test_a_repeated_matrix_is_worth_its_value_in_each_round():
    game = arena.load_game(EXAMPLES / "no_saddle.yaml", rounds=15)
    assert arena.solve(game).value == F(15, 2)


def test_a_lopsided_matrix_is_solved_exactly():
    matrix = [[10**9, 0, 0], [0, 10**6 + 3, 0], [0, 0, 7]]
    assert solve_matrix(matrix).value == 1 / (F(1, 10**9) + F(1, 10**6 + 3) + F(1, 7))


def test_the_two_by_two_formula_is_not_used_on_a_saddle_point():
    assert closed_form([[-8, -8], [-2, 3]]).value == -2


@pytest.mark.parametrize(
    ("name", "value", "exploitability"),
    [("kuhn_poker", -1 / 18, 11 / 24), ("leduc_poker", -0.0856, 2.3736)],
)
def test_openspiel_poker_has_its_published_figures(name, value, exploitability):
    pytest.importorskip("pyspiel")
    game = arena.load_game(f"openspiel:{name}")
    assert arena.solve(game).value == pytest.approx(value, abs=5e-5)
    found = arena.exploit("uniform", game, trusted=True)
    assert found.exploitability == pytest.approx(exploitability, abs=5e-5)
