from random import Random

import pytest

import arena
from arena.games.conformance import check_game


def after(*actions):
    state = arena.load_game("micro_poker").start()
    for action in actions:
        state.apply(action)
    return state


def test_it_conforms():
    assert check_game(arena.load_game("micro_poker"), 2) == []


@pytest.mark.parametrize(
    ("line", "paid"),
    [
        ("low fold", -20),
        ("low hold fold", 10),
        ("high hold fold", 10),
        ("low hold see", -40),
        ("high hold see", 30),
    ],
)
def test_each_ending_pays_what_the_rules_say(line, paid):
    assert after(*line.split()).outcome().scores == (paid, -paid)


def test_a_high_card_cannot_be_folded():
    assert after("high").legal_actions(0) == ("hold",)


def test_y_cannot_tell_the_card_from_its_view_or_its_samples():
    view, rng = after("high", "hold").view(1), Random(1)
    assert view == after("low", "hold").view(1)
    assert view.card is None
    assert {view.sample(rng).view(0).card for _ in range(30)} == {"high", "low"}
