import pytest
from workspaces import bot_text

from arena.games.war import War

RANDOM = "return self.rng.choice(view.hand)"
READS = "from pathlib import Path; N = int(Path(__file__).with_name('n').read_text())"


@pytest.fixture
def rerun(space):
    """Three bots have played 10 games a table. Returns how many games a rerun plays."""
    space.bot("a", RANDOM, more="def __init__(self, unused=0): pass")
    space.bot("b", RANDOM)
    space.write("bots/war/c/bot.py", bot_text("return view.hand[N]", READS))
    space.write("bots/war/c/n", "0")

    def run(name, fresh, keys):
        base = {"game": {"name": "war", "max_rounds": 30}, "games": 10, "seed": 1, "trusted": True}
        return space.played(name, fresh, **base | keys)

    def rerun(compare=True, **keys):
        played = run("cup", False, keys)
        if compare:
            run("fresh", True, keys)
            assert space.csvs() == space.csvs("fresh")
        return played

    assert rerun(compare=False) == 30
    return rerun


@pytest.mark.slow
def test_only_a_new_or_edited_bots_games_are_played(space, rerun):
    assert rerun(compare=False) == 0
    space.bot("d", RANDOM)
    assert rerun(compare=False) == 30
    space.bot("b", "return view.hand[-1]")
    assert rerun(compare=False) == 30
    space.write("bots/war/c/n", "-1")
    assert rerun(compare=False) == 30
    assert rerun(bots=["all", {"name": "a", "params": {"unused": 1}}]) == 30


@pytest.mark.slow
def test_only_the_extra_games_are_played_and_fewer_games_need_none(rerun):
    assert rerun(games=300) == 3 * 290
    assert rerun(games=25) == 0
    assert rerun(games=300, compare=False) == 0


def test_a_bot_left_out_stops_counting_and_loses_nothing(rerun):
    assert rerun(bots=["a", "b"]) == 0
    assert rerun(compare=False) == 0


def test_other_rules_or_another_seed_make_every_game_stale(rerun, monkeypatch):
    assert rerun(compare=False, ratings="elo", rank_by="wins") == 0
    monkeypatch.setattr(War, "version", 2)
    assert rerun(compare=False) == 30
    assert rerun(compare=False, seed=2) == 30
    assert rerun(seed=2, game={"name": "war", "max_rounds": 31}) == 30
