import pytest
from workspaces import ROOT

from arena import ArenaError

DILEMMA = {"name": str(ROOT / "tournaments/games/prisoners_dilemma.yaml"), "rounds": 10}
CLASSICS = {"game": DILEMMA, "bots": ["cooperator", "defector", "tit_for_tat"], "trusted": True}


def test_a_bots_twin_counts_as_one_more_opponent_in_its_mean_score(space):
    results = space.run(**CLASSICS, games=4, self_play=True)
    scores = results.leaderboard.set_index("bot").mean_score
    by_hand = {"cooperator": 30 + 0 + 30, "defector": 50 + 10 + 14, "tit_for_tat": 30 + 9 + 30}
    assert dict(scores) == pytest.approx({bot: total / 3 for bot, total in by_hand.items()})
    own = results.tables.query("copies == 2").set_index("table").mean_score
    assert dict(own) == {"cooperator*2": 30, "defector*2": 10, "tit_for_tat*2": 30}


def test_it_adds_only_its_own_tables_and_changes_no_rating_or_win(space):
    keys = {"game": "pig", "bots": ["uniform", "hold_at"], "games": 20}
    before = space.run(**keys, trusted=True).leaderboard
    assert space.played(**keys, trusted=True, self_play=True) == 40
    after = space.run(**keys, trusted=True, self_play=True).leaderboard
    same = ["bot", "rating", "mu", "sigma", "wins", "losses"]
    assert after[same].equals(before[same])
    assert list(after.games) == [40, 40] and list(after.draws) == [20, 20]


def test_larger_tables_and_a_lone_bot_are_filled_with_copies(space):
    results = space.run(bots=["dummie"], seats=3, games=3, self_play=True)
    assert list(results.tables.table) == ["dummie*3"]
    assert (space.root / "leaderboard/cup/index.html").exists()


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"format": "swiss"}, '"self_play" has no use in a swiss'),
        ({"roles": {0: "cooperator", 1: "defector"}}, "with roles, a bot keeps to its own seats"),
        ({"self_play": "twice"}, "self_play must be true or false"),
    ],
)
def test_it_is_refused_where_it_cannot_be_meant(space, keys, said):
    with pytest.raises(ArenaError, match=said):
        space.read(**CLASSICS | {"self_play": True} | keys)
