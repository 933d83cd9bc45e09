import numpy as np
import pandas as pd
import pytest
from notebooks import DILEMMA
from workspaces import ROOT

import arena
from arena import ArenaError
from arena.store.database import Store
from arena.studies.dynamics import fixation, replicator

PAIR = {"game": DILEMMA, "bots": ["defector", "tit_for_tat"], "games": 4, "trusted": True}
pytestmark = pytest.mark.filterwarnings("ignore:The shares were still changing")


def by_the_chain(fitness, size):
    """Type 0's chance from one individual, by solving the Moran process's own equations."""
    (a, b), (c, d) = fitness
    moves = np.zeros((size + 1, size + 1))
    for i in range(1, size):
        own, other = i * (a * (i - 1) + b * (size - i)), (size - i) * (c * i + d * (size - i - 1))
        up, down = own * (size - i), other * i
        moves[i, [i + 1, i - 1]] = up / (up + down), down / (up + down)
    return np.linalg.solve(np.eye(size + 1) - moves, np.eye(size + 1)[size])[1]


@pytest.mark.parametrize("size", [2, 3, 10, 100, 10_000])
def test_fixation_agrees_with_the_closed_forms(size):
    for r in (0.98, 1.1, 2):
        constant = np.array([[r, r], [1, 1]])
        assert fixation(constant, 0, 1, size) == pytest.approx((1 - 1 / r) / (1 - r**-size), 1e-9)
    for neutral in (np.full((2, 2), 3.0), np.zeros((2, 2))):
        assert fixation(neutral, 0, 1, size) == pytest.approx(1 / size)


@pytest.mark.parametrize("seed", range(5))
def test_fixation_agrees_with_the_markov_chain_of_any_two_types(seed):
    fitness = np.random.default_rng(seed).uniform(0.1, 5, (2, 2))
    assert fixation(fitness, 0, 1, 12) == pytest.approx(by_the_chain(fitness, 12))
    assert fixation(fitness, 1, 0, 12) == pytest.approx(by_the_chain(fitness[::-1, ::-1], 12))


def test_hawks_and_doves_settle_where_theory_says():
    value, cost = 2, 6
    fitness = 3 + np.array([[(value - cost) / 2, value], [0, value / 2]])
    first, second, *_, last = replicator(fitness, 500)
    assert list(first) == [0.5, 0.5] and second[0] == pytest.approx(6 / 13)
    assert last[0] == pytest.approx(value / cost)


def test_it_works_from_the_stored_scores_and_plays_nothing(space):
    space.run(**PAIR, self_play=True)
    found = arena.evolve("cup", population=10, selection=0.1, generations=200)
    by_hand = 0.9 + 0.1 * np.array([[30, 9], [14, 10]])
    row = found.fixation.query("mutant == 'tit_for_tat' and resident == 'defector'").iloc[0]
    assert row.probability == pytest.approx(by_the_chain(by_hand, 10))
    assert (row.probability_low, row.probability_high) == pytest.approx((row.probability,) * 2)
    shares = found.shares.query("bot == 'tit_for_tat'").share
    assert list(shares.iloc[[0, 1, -1]]) == pytest.approx([0.5, 5.7 / 9.9, 1], abs=1e-6)
    folder = space.root / "leaderboard/cup"
    for name, table in (("evolution", found.shares), ("fixation", found.fixation)):
        pd.testing.assert_frame_equal(pd.read_csv(folder / f"{name}.csv"), table, check_dtype=False)
    assert (folder / "evolution.png").read_bytes().startswith(b"\x89PNG")
    with Store(folder) as store:
        assert store.run_numbers() == [1]
    space.run(**PAIR | {"games": 6}, self_play=True)
    assert not (folder / "evolution.csv").exists()


def test_scores_below_zero_are_counted_from_the_lowest(space):
    for name in ("rock", "paper"):
        space.bot(f"only_{name}", f"return {name!r}", game="any")
    game = str(ROOT / "tournaments/games/rock_paper_scissors.yaml")
    space.run(**PAIR | {"game": game, "bots": ["only_rock", "only_paper"]}, self_play=True)
    shares = arena.evolve("cup").shares.query("generation == 1").set_index("bot").share
    assert dict(shares) == {"only_paper": 0.75, "only_rock": 0.25}


@pytest.mark.slow
def test_a_sweep_is_evolved_point_by_point_and_a_close_race_is_called_one(space):
    keys = PAIR | {"bots": ["coin_flipper", {"name": "coin_flipper", "as": "twin"}], "games": 20}
    space.run(**keys, self_play=True, sweep={"game.noise": [0.1, 0.2]})
    said = space.cli("evolve", "cup").stdout
    assert "these games do not settle which of them survives" in said
    last = pd.read_csv(space.root / "leaderboard/cup/evolution.csv").query("generation == 1000")
    assert list(last["game.noise"]) == [0.1, 0.1, 0.2, 0.2]
    assert (last.share_low < 0.5).all() and (last.share_high > 0.5).all()


def test_faults_and_too_few_games_are_warned_of(space):
    space.bot("broken", "return 1 / 0", game="any")
    space.run(**PAIR | {"bots": ["broken", "defector"], "games": 2}, self_play=True)
    with pytest.warns(UserWarning) as warned:
        found = arena.evolve("cup")
    said = " ".join(str(warning.message) for warning in warned)
    assert "broken include games lost by a fault" in said and "there are no bands" in said
    assert found.shares.share_low.isna().all()


def test_a_rare_bot_that_is_coming_back_is_warned_of(space):
    for name in "abc":
        space.bot(name, f"return {name!r}", game="any")
    # b loses to a, and nearly dies out. Only when c has replaced a does its time come.
    pays = np.array([[100, 100, 90], [1, 120, 110], [110, 50, 100]])
    rows = dict(zip("abc", np.dstack([pays, pays.T]).tolist()))
    game = space.write("g.yaml", f"matrix: {rows}")
    space.run(**PAIR | {"game": str(game), "bots": list("abc")}, self_play=True)
    with pytest.warns(UserWarning, match="b had become rare, but was gaining"):
        early = arena.evolve("cup", generations=80)
    late = arena.evolve("cup", generations=300)
    assert [round(e.shares.query("bot == 'b'").share.iloc[-1], 2) for e in (early, late)] == [0, 1]


THREE = ["defector", "tit_for_tat", "grudger"]


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({}, 'defector, tit_for_tat against itself. Set "self_play: true", and run it again'),
        (
            {"format": "gauntlet", "bots": THREE, "challengers": "grudger"},
            r'1 pair \(defector and tit_for_tat\).*"format: round_robin" and "self_play: true"',
        ),
        (
            {"game": "war", "bots": ["dummie", "lowest", "uniform"], "seats": 3, "self_play": True},
            'Set "seats: 2", and',
        ),
        ({"roles": {0: "defector", 1: "tit_for_tat"}}, 'again without "roles"'),
    ],
)
def test_missing_pairs_name_the_key_to_set(space, keys, said):
    space.run(**PAIR | {"games": 1} | keys)
    with pytest.raises(ArenaError, match=said):
        arena.evolve("cup")


@pytest.mark.parametrize("keys", [{"population": 1}, {"generations": 10**9}, {"selection": 2}])
def test_an_argument_out_of_range_is_refused(space, keys):
    with pytest.raises(ArenaError, match=f"`{next(iter(keys))}` must be"):
        arena.evolve("cup", **keys)
