import pytest

import arena
from arena.games.conformance import check_game


def after(*actions, goal=20):
    """A number stands for a roll that shows it."""
    state = arena.load_game("pig", goal=goal).start()
    for action in actions:
        for step in [action] if action == "hold" else ["roll", action]:
            state.apply(step)
    return state


@pytest.mark.parametrize("goal", [1, 15])
def test_it_conforms(goal):
    assert check_game(arena.load_game("pig", goal=goal), 2) == []


def test_holding_needs_a_total_and_banks_it():
    assert after().legal_actions(0) == ("roll",)
    view = after(3, 4, "hold", 2).view(1)
    assert (view.banks, view.total, view.legal_actions) == ((7, 0), 2, ("roll", "hold"))


def test_a_one_loses_the_total_and_the_turn():
    assert after(6, 6, 1, 1).key() == after().key() != after(6, 6, 1).key()


def test_bank_plus_total_wins_without_holding():
    assert after(1, 6, 6, "hold", 1, 5, 2).outcome() is None
    outcome = after(1, 6, 6, "hold", 1, 5, 3).outcome()
    assert (outcome.scores, outcome.winner, outcome.rounds) == ((-1, 1), 1, 4)


def test_a_goal_of_nothing_is_refused():
    with pytest.raises(arena.ArenaError, match="goal must be from 1"):
        after(goal=0)
