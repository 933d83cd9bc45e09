"""Views are equal, and hash alike, exactly when they print alike."""

from itertools import product

import pytest
from workspaces import ROOT

from arena import load_game
from arena.games.matrix import Matrix
from arena.games.packing import packing_of

WAR = load_game("war")
STARTS = pytest.mark.parametrize(
    "start", [WAR.start, packing_of(WAR).start], ids=["plain", "packed"]
)


def after(state, *moves):
    for move in moves:
        state.apply(*move)
    return state


def assert_alike(one, other):
    assert repr(one) == repr(other)
    assert (one == other, one != other, hash(one)) == (True, False, hash(other))


@STARTS
def test_the_order_in_which_rounds_were_won_does_not_matter(start):
    one, other = after(start(2), (13, 2), (12, 3)), after(start(2), (12, 3), (13, 2))
    assert one.view(0).wins == ((2, 3, 12, 13), ())
    assert_alike(one.view(0), other.view(0))


@STARTS
def test_the_order_of_the_pot_does_not_matter(start):
    one = after(start(2), (9, 9), (2, 5), (3, 6), (4, 7), (8, 8))
    other = after(start(2), (8, 8), (4, 7), (3, 6), (2, 5), (9, 9))
    assert one.view(0).pot == (2, 3, 4, 5, 6, 7, 8, 8, 9, 9)
    assert_alike(one.view(0), other.view(0))


@STARTS
def test_what_a_view_keeps_only_for_sampling_does_not_matter(start):
    assert_alike(start(2).view(0), load_game("war", max_rounds=5).start(2).view(0))
    onlooker = after(start(3), (9, 9, 2)).view(2)
    assert_alike(onlooker, after(start(3), (9, 9, 2), (2, 3)).view(2))


def test_war_views_that_differ_only_in_the_wins_or_the_pot_are_unequal():
    extras = [{}, {"wins": [[4], []]}, {"wins": [[], [4]]}, {"pot": [4]}]
    assert len({WAR.position([[2], [3]], **extra).view(0) for extra in extras}) == len(extras)


def test_matrix_views_with_other_legal_actions_are_unequal():
    def view(*labels):
        return Matrix([labels], {(label,): (0,) for label in labels}).start(1).view(0)

    assert_alike(view("a", "b"), view("a", "b"))
    assert view("a", "b") != view("a", "c")
    assert view("a", "b") != tuple(view("a", "b"))


@pytest.mark.slow
@pytest.mark.parametrize(
    "first",
    [
        WAR.position([[2, 3, 4, 5, 9], [2, 4, 6, 7, 9]]),
        WAR.position([[2, 9], [3, 9], [4, 9]], wins=[[5], [], []]),
        load_game(ROOT / "tournaments/games/prisoners_dilemma.yaml", rounds=4).start(),
        load_game(ROOT / "tournaments/games/kuhn.yaml").start(),
        load_game("nim_rand").start(),
        load_game("pig", goal=8).start(),
        load_game("micro_poker").start(),
    ],
    ids=lambda state: type(state).__name__,
)
def test_over_all_early_positions_there_are_as_many_views_as_printed_forms(first):
    states, views = [first], []
    for _ in range(5):
        views += [state.view(seat) for state in states for seat in (0, 1)]
        states = [after(state.copy(), move) for state in states for move in moves(state)]
    printed = list(map(repr, views))
    assert len(set(views)) == len(set(printed)) == len(set(zip(views, printed)))


def moves(state):
    if movers := state.movers():
        return product(*map(state.legal_actions, movers))
    return [(action,) for action, _ in state.chances()]
