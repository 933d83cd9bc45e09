"""The PettingZoo environment."""

import sys
from pathlib import Path

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from arena import ArenaError, load_game, rl_env
from arena.plugins.finding import shipped

GAMES = shipped("tournaments") / "games"
SETTINGS = [
    ("war", {"max_rounds": 15}, 3, {}),
    ("war", {}, 3, {0: "dummie", 2: "simple_minded"}),
    ("durak", {"deck": 24}, 3, {}),
    ("durak", {"transfer": True}, 2, {0: "greedy"}),
    ("pig", {"goal": 10}, 2, {}),
    ("nim_rand", {}, 2, {1: {"name": "mcts", "params": {"playouts": 3}}}),
    ("micro_poker", {}, 2, {}),
    ("connect_four", {}, 2, {1: "easy"}),
    ("othello", {"size": 4}, 2, {}),
    ("tron", {"width": 6, "height": 5}, 3, {}),
    (GAMES / "kuhn.yaml", {}, 2, {1: "uniform"}),
    (GAMES / "prisoners_dilemma.yaml", {"rounds": 5}, 2, {}),
    (GAMES / "tic_tac_toe.py", {}, 2, {}),
    ("openspiel:leduc_poker", {}, 2, {}),
    ("openspiel:goofspiel", {"num_cards": 4}, 2, {0: "uniform"}),
]


# PettingZoo's advice, which it waives only for its own games with action masks.
@pytest.mark.filterwarnings("ignore:Observation", "ignore:Action mask numpy array is all zeros")
@pytest.mark.parametrize("setting", SETTINGS, ids=lambda setting: Path(setting[0]).name)
def test_passes_pettingzoos_own_tests(setting, capsys):
    name, options, seats, bots = setting
    if str(name).startswith("openspiel:"):
        pytest.importorskip("pyspiel")

    def make():
        return rl_env(load_game(name, **options), seats, bots=bots)

    env = make()
    for agent in env.possible_agents:
        env.action_space(agent).seed(0)
    api_test(env, num_cycles=60)
    seed_test(make, num_cycles=60)
    assert "Passed API test" in capsys.readouterr().out


def episode(env, choose, seed=None):
    """Each agent's total reward, and whether the game was cut short."""
    env.reset(seed=seed)
    totals = dict.fromkeys(env.agents, 0)
    for agent in env.agent_iter():
        observation, reward, terminated, truncated, _ = env.last()
        totals[agent] += reward
        legal = np.flatnonzero(observation["action_mask"])
        assert bool(len(legal)) != (terminated or truncated)
        env.step(choose(legal) if len(legal) else None)
    return totals, truncated


def test_rewards_add_up_to_the_score_against_a_seated_bot():
    env = rl_env(load_game(GAMES / "prisoners_dilemma.yaml", rounds=200), bots={0: "tit_for_tat"})
    assert env.actions == ("cooperate", "defect")
    assert episode(env, lambda legal: 1) == ({"seat_1": 204}, False)


def test_always_betting_in_kuhn_poker_against_uniform_earns_a_half():
    # Half the time the other seat folds, for 1; the showdowns cancel out.
    env = rl_env(GAMES / "kuhn.yaml", bots={1: "uniform"})
    env.reset(seed=np.int64(3))
    rewards = [episode(env, lambda _: env.actions.index("bet"))[0]["seat_0"] for _ in range(1500)]
    assert np.mean(rewards) == pytest.approx(0.5, abs=4 * 1.5 / 1500**0.5)


def test_a_seat_sees_nothing_of_a_choice_made_at_the_same_time():
    seen = []
    for first in (0, 11):
        env = rl_env("war")
        env.reset(seed=1)
        env.step(first)
        assert env.agent_selection == "seat_1"
        seen.append(env.last()[0]["observation"])
    assert np.array_equal(*seen)


def test_a_game_that_reaches_its_cap_is_truncated():
    game = load_game("pig")
    game.max_moves = 9
    assert episode(rl_env(game), min, seed=0)[1] is True


def test_a_game_that_ends_before_the_agent_moves_still_pays_it(tmp_path):
    (tmp_path / "g.yaml").write_text("tree: {seat: 0, actions: {resign: -3}}")
    env = rl_env(tmp_path / "g.yaml", bots={0: "uniform"}, render_mode="ansi")
    assert episode(env, min) == ({"seat_1": 3}, False)
    assert env.render() == "resign"


@pytest.mark.parametrize("action", [2, -1, 99, None, "check", 0.0])
def test_a_masked_action_is_refused_and_changes_nothing(action):
    env = rl_env(GAMES / "kuhn.yaml")
    env.reset(seed=0)
    with pytest.raises(ValueError, match="seat_0 cannot take action"):
        env.step(action)
    env.step(np.array(0))
    assert env.agent_selection == "seat_1"


def test_a_seated_bots_illegal_move_is_an_error():
    env = rl_env(GAMES / "kuhn.yaml", bots={0: shipped("bots") / "rock_paper_scissors/rock.py"})
    with pytest.raises(ArenaError, match="Rock, in seat 0, played 'rock'"):
        env.reset()


@pytest.mark.parametrize(
    ("game", "arguments", "message"),
    [
        ("pig", {"seats": 3}, "takes 2 seats, not 3"),
        ("pig", {"bots": {2: "uniform"}}, "seats from 0 to 1"),
        ("pig", {"bots": ["uniform"]}, "seats from 0 to 1"),
        ("pig", {"bots": {0: "uniform", 1: "uniform"}}, "fill every seat"),
        ("pig", {"bots": {0: "unifrom"}}, 'Did you mean "uniform"'),
        ("pig", {"bots": {0: {"bot": "uniform"}}}, "a bot is a name"),
        ("pig", {"render_mode": "human"}, "render_mode must be"),
        ("openspiel:liars_dice_ir", {}, "cannot be an environment: .* no numeric form"),
    ],
)
def test_bad_arguments_are_explained(game, arguments, message):
    if game.startswith("openspiel:"):
        pytest.importorskip("pyspiel")
    with pytest.raises(ArenaError, match=message):
        rl_env(game, **arguments)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    with pytest.raises(ArenaError, match=r"rl extra.*pip install pettingzoo"):
        rl_env("pig")
