from collections import Counter
from pathlib import Path
from random import Random

import pytest
from drawn_games import Drawn, Node, end

import arena

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "tournaments" / "games"


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def play(game, bots, rng):
    state = game.start(len(bots))
    while not (outcome := state.outcome()):
        if chances := state.chances():
            state.apply(*rng.choices(*zip(*chances)))
        else:
            actions = [bots[seat].act(state.view(seat)) for seat in state.movers()]
            assert all(a in state.legal_actions(s) for s, a in zip(state.movers(), actions))
            state.apply(*actions)
    return outcome


@pytest.mark.parametrize(
    ("name", "options"), [("nim_rand", {}), ("pig", {"goal": 10}), ("micro_poker", {})]
)
def test_optimal_scores_at_least_the_value_against_every_shipped_bot(name, options):
    game, rng, pairs = arena.load_game(name, **options), Random(1), 300
    optimal = arena.load_bot("optimal", game)
    for rival in ["uniform", *sorted(path.stem for path in (ROOT / "bots" / name).glob("*.py"))]:
        other = arena.load_bot(rival, game, seed=1)
        scores = [play(game, [optimal, other], rng).scores[0] for _ in range(pairs)]
        scores += [play(game, [other, optimal], rng).scores[1] for _ in range(pairs)]
        # Averaged over both seats, a zero-sum game is worth 0.
        error = sum(score**2 for score in scores) ** 0.5
        assert sum(scores) > -3 * error, rival


def test_optimal_draws_its_actions_as_its_policy_says():
    game = arena.load_game("micro_poker")
    bot, state = arena.load_bot("optimal", game), game.start()
    state.apply("low")
    bluffs = Counter(bot.act(state.view(0)) for _ in range(2400))["hold"]
    assert bluffs == pytest.approx(2400 * 0.4, abs=3 * 24)


def test_optimal_fails_to_load_for_a_game_with_no_value():
    with pytest.raises(arena.ArenaError, match="not constant-sum"):
        arena.load_bot("optimal", arena.load_game(EXAMPLES / "prisoners_dilemma.yaml"))


def test_mcts_finds_the_solvers_move_where_chance_matters():
    for sticks, best in ((3, 1), (4, 2), (5, 2)):
        game = arena.load_game("nim_rand", sticks=sticks)
        bot = arena.load_bot("mcts", game, params={"playouts": 1000})
        assert bot.act(game.start().view(0)) == best


def test_mcts_finds_a_dominant_strategy_among_simultaneous_moves():
    game = arena.load_game(EXAMPLES / "saddle.yaml")
    assert arena.load_bot("mcts", game).act(game.start().view(0)) == "2"


def test_mcts_does_not_assume_that_a_seat_sees_what_is_hidden():
    Path("coin.efg").write_text(
        'EFG 2 R "" { "X" "Y" } p "" 1 1 "" { "safe" "hide" } 0 t "" 1 "" { -1/2 1/2 }'
        ' c "" 1 "" { "h" 1/2 "t" 1/2 } 0'
        ' p "" 2 1 "" { "h" "t" } 0 t "" 2 "" { -1 1 } t "" 3 "" { 1 -1 }'
        ' p "" 2 1 "" { "h" "t" } 0 t "" 3 "" { 1 -1 } t "" 2 "" { -1 1 }'
    )
    game = arena.load_game("coin.efg")
    # If Y could see the coin, hiding it would be worth -1 and not 0.
    assert (
        arena.load_bot("mcts", game, params={"playouts": 2000}).act(game.start().view(0)) == "hide"
    )


@pytest.mark.parametrize(("name", "seats"), [("war", 2), ("war", 5), ("durak", 3), ("pig", 2)])
def test_mcts_plays_long_games_legally_inside_its_allowance(name, seats):
    game = arena.load_game(name)
    bot = arena.load_bot("mcts", game, params={"playouts": 10})
    allowance = bot.allowance
    play(game, [bot] + [arena.load_bot("uniform", game)] * (seats - 1), Random(1))
    assert -allowance / 10 < bot.allowance < allowance


def test_mcts_beats_uniform_at_connect_four():
    pytest.importorskip("pyspiel")
    game, wins = arena.load_game("openspiel:connect_four"), 0
    for number in range(10):
        bots = [arena.load_bot(name, game, seed=number) for name in ("mcts", "uniform")]
        seat = number % 2
        wins += play(game, bots[::-1] if seat else bots, Random(0)).winner == seat
    assert wins >= 9


def test_mcts_says_why_it_cannot_play_a_game_without_sample():
    with pytest.raises(arena.ArenaError, match=r"mcts cannot play drawn: .*no sample"):
        arena.load_bot("mcts", Drawn({"a": Node(0, ["b", "b"]), "b": end(1)}))
