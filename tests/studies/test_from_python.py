"""`arena.compare` and `arena.tune`."""

import json
import shlex

import pytest
from notebooks import DILEMMA, cell

import arena
from arena import ArenaError

FICKLE = """
import arena

class Fickle(arena.Bot):
    tunable = {"kindness": (0.0, 1.0)}

    def __init__(self, kindness=0.8):
        self.kindness = kindness

    def act(self, view):
        return "cooperate" if self.rng.random() < self.kindness else "defect"
"""
QUICK = {"seed": 1, "trusted": True, "workers": 1}


@pytest.mark.slow
def test_compare_gives_what_its_command_prints(space):
    found = arena.compare("hold_at", "uniform", "pig", params={"limit": 15}, **QUICK)
    words = shlex.split("hold_at uniform --game pig --param limit=15 --seed 1 --trusted")
    printed = json.loads(space.cli("compare", *words, "--json").stdout)
    assert printed == json.loads(json.dumps({key: getattr(found, key) for key in printed}))
    assert space.cli("compare", *words).stdout == f"{found}\n"


def test_compare_takes_classes_and_a_tournament_as_a_dict(space):
    fickle = cell(FICKLE)["Fickle"]
    bots = [{"name": fickle, "params": {"kindness": 0.1}}, "coin_flipper", "cooperator"]
    found = arena.compare(
        fickle, "coin_flipper", tournament={"game": DILEMMA, "bots": bots}, **QUICK
    )
    # Against a cooperator, each of ten rounds pays 2 more for defecting.
    assert (found.verdict, found.first) == ("first", "Fickle") and found.low < 8 < found.high


def test_a_cap_on_rounds_far_above_the_usual_length_is_warned_of(space):
    game = DILEMMA | {"rounds": 100_000, "end_chance": 0.1}
    with pytest.warns(UserWarning, match="Lower the game's rounds"):
        found = arena.compare("defector", "cooperator", game, max_games=20, **QUICK)
    assert found.margin == pytest.approx(0.5)


@pytest.mark.slow
def test_tune_takes_a_class_and_finds_the_best_reply(space):
    fickle = cell(FICKLE)["Fickle"]
    plan = {"generations": 8, "games": 20, "test_games": 100}
    tuned = arena.tune(fickle, DILEMMA, against="coin_flipper", **plan, **QUICK)
    assert tuned.params["kindness"] < 0.2 and tuned.gain.low > 0
    assert tuned.file.read_text().startswith("kindness: ")
    with pytest.raises(ArenaError, match="Start again with fresh=True"):
        arena.tune(fickle, DILEMMA, against="defector", **plan, **QUICK)


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({}, "say what to play, with game=GAME or tournament=FILE"),
        ({"game": "pig", "max_games": 1}, "max_games must be at least 2"),
        ({"game": "pig", "seats": 2.5}, "seats must be a whole number"),
        ({"game": "pig", "margin": 0}, "`margin` must be a number above 0"),
        ({"game": "pig", "against": [3]}, "a bot is a name, a path or a Bot class, and not 3"),
    ],
)
def test_a_mistake_is_told_in_the_words_of_python(space, keys, said):
    with pytest.raises(ArenaError, match=said):
        arena.compare("hold_at", "uniform", **keys)
