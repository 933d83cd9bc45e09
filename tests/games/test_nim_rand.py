import pytest

import arena
from arena.games.conformance import check_game


def after(sticks, *actions):
    state = arena.load_game("nim_rand", sticks=sticks).start()
    for action in actions:
        state.apply(action)
    return state


@pytest.mark.parametrize("sticks", [1, 2, 11])
def test_it_conforms(sticks):
    assert check_game(arena.load_game("nim_rand", sticks=sticks), 2) == []


def test_heads_takes_one_more_stick_and_tails_none():
    assert after(11, 2, "heads").view(1).sticks == 8
    assert after(11, 2, "tails").view(1).sticks == 9


@pytest.mark.parametrize(
    ("actions", "winner"), [((2,), 1), ((1, "heads"), 1), ((1, "tails", 1), 0)]
)
def test_whoever_takes_the_last_stick_loses(actions, winner):
    outcome = after(2, *actions).outcome()
    assert (outcome.winner, outcome.scores[winner], outcome.scores[1 - winner]) == (winner, 1, -1)


def test_two_sticks_cannot_be_taken_from_one():
    assert after(1).legal_actions(0) == (1,)


def test_an_empty_pile_is_refused():
    with pytest.raises(arena.ArenaError, match="sticks must be from 1"):
        after(0)
