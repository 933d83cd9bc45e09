"""The new WAR bots against the published figures, on seeds that they were not trained on."""

import json
import math
import re
import subprocess
import sys

import pytest
from war_tables import ROOT, WarTable, entry

from arena import load_bot, load_game

SEED = 424_242
SIMPLE = ["simple_minded", "simple_minded_bold", "simple_minded_literal"]


def win_rate(bot, dummies, games):
    """With three standard errors."""
    table = WarTable([bot] + ["dummie"] * dummies, seed=SEED, stop_early=True)
    rate = table.wins(getattr(bot, "name", bot), games) / games
    return rate, 3 * math.sqrt(rate * (1 - rate) / games)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("dummies", "floor"), [(1, 0.97), (3, 0.94), (10, 0.94), (40, 0.93), (100, 0.90)]
)
def test_learned_is_far_above_the_published_players(dummies, floor):
    rate, error = win_rate("learned", dummies, 2_500)
    assert rate - error > floor


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bot", "dummies"),
    [("learned", 2), ("learned", 30), ("crowd_beater", 20), ("crowd_beater", 60)],
)
def test_it_beats_the_win_rate_of_each_simple_minded_bot(bot, dummies):
    rate, error = win_rate(bot, dummies, 1_000)
    assert all(rate - error > sum(win_rate(rival, dummies, 1_000)) for rival in SIMPLE)


def places(bot, others, games):
    """The mean place of each bot."""
    table = WarTable([bot, *others], seed=SEED)
    records, again = table.compiled(games)
    assert not again
    return {
        e.name: records.places[records.bots == n].mean() for n, e in enumerate(table.table.bots)
    }


@pytest.mark.slow
@pytest.mark.parametrize("others", [*([bot] for bot in SIMPLE), SIMPLE, [*SIMPLE, "dummie"]])
def test_complex_minded_finishes_ahead_of_the_simple_minded(others):
    mean = places("complex_minded", others, 200)
    assert mean.pop("complex_minded") < min(mean.values()) - 0.3


@pytest.mark.slow
def test_complex_minded_does_worse_without_the_wins_piles(tmp_path):
    source = (ROOT / "bots/war/complex_minded.py").read_text()
    (tmp_path / "blind.py").write_text(re.sub(r"view\.wins\[[\w.]+\]", r"\g<0>[:0]", source))
    others, games = ["simple_minded", "crowd_beater", "dummie", "dummie"], 1_000
    seeing = places("complex_minded", others, games)["complex_minded"]
    blind = places(tmp_path / "blind.py", others, games)["blind"]
    # Places from 1 to 5 have a standard deviation of at most 2.
    assert blind - seeing > 3 * 2 * math.sqrt(2 / games)


def test_crowd_beater_ties_only_when_it_can_pay_for_the_war():
    game = load_game("war")
    bot = load_bot("crowd_beater", game)
    crowd = [[13, 13, 13, 13, 13]] * 10
    assert bot.act(game.position([[2, 3, 4, 13, 13], *crowd]).view(0)) == 13
    assert bot.act(game.position([[2, 13, 13], *crowd]).view(0)) == 2


@pytest.mark.slow
@pytest.mark.parametrize("bot", ["complex_minded", "crowd_beater", "learned"])
def test_it_plays_a_crowd_alike_in_python_and_never_loops_with_lowest(bot):
    WarTable([bot] + ["dummie"] * 30, max_rounds=250).assert_same(3)
    assert "max_rounds" not in WarTable([bot, "lowest"]).compiled(100)[0].reasons


@pytest.mark.slow
def test_training_starts_from_nothing_and_learns(tmp_path):
    out = tmp_path / "weights.json"
    command = [sys.executable, ROOT / "benchmarks/train_learned.py", "--generations", "1"]
    subprocess.run([*command, "--out", out], check=True)
    weights = json.loads(out.read_text())
    untrained = entry("learned", weights=[[0.0] * len(row) for row in weights])
    trained = entry("learned", weights=weights)
    assert win_rate(trained, 3, 500)[0] > sum(win_rate(untrained, 3, 500)) + 0.2
