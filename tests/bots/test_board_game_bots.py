"""The baselines of Connect Four, Othello and Tron."""

from random import Random

import pytest

from arena import load_bot, load_game
from arena.games.tron import TronState

GAMES = ["connect_four", "othello", "tron"]


def play(game, bots):
    state, moves = game.start(len(bots)), []
    while movers := state.movers():
        views = [state.view(seat) for seat in movers]
        moves.append([bots[view.seat].act(view) for view in views])
        state.apply(*moves[-1])
    return moves


def quick(name, game, seed=0):
    return load_bot(name, game, seed=seed, params={"positions": 30} if name == "hard" else {})


@pytest.mark.parametrize(
    ("name", "options", "seats"),
    [
        ("connect_four", {"rows": 2, "columns": 2, "in_a_row": 2}, 2),
        ("connect_four", {"rows": 3, "columns": 11, "in_a_row": 6}, 2),
        ("othello", {"size": 4}, 2),
        ("othello", {"size": 6}, 2),
        ("tron", {"width": 4, "height": 4}, 4),
        ("tron", {"width": 5, "height": 12}, 3),
        ("tron", {"width": 9, "height": 4}, 2),
    ],
)
@pytest.mark.parametrize("bot", ["easy", "medium", "hard"])
def test_it_plays_legally_under_other_options(bot, name, options, seats):
    game = load_game(name, **options)
    assert play(game, [quick(bot, game, seed) for seed in range(seats)])


@pytest.mark.parametrize("bot", ["easy", "medium", "hard"])
@pytest.mark.parametrize(("moves", "column"), [([0, 6, 0, 6, 0, 6], 0), ([6, 0, 6, 0, 6], 6)])
def test_at_connect_four_it_wins_or_else_blocks(bot, moves, column):
    game = load_game("connect_four")
    state = game.start(2)
    for move in moves:
        state.apply(move)
    assert load_bot(bot, game).act(state.view(len(moves) % 2)) == column


@pytest.mark.parametrize("bot", ["medium", "hard"])
def test_at_tron_it_keeps_out_of_a_dead_end(bot):
    state = TronState((".A....", "aa....", "bbb...", "..bB.."), ((0, 1), (3, 3)))
    assert load_bot(bot, load_game("tron", width=6, height=4)).act(state.view(0)) == "right"


def minimax(state, seat):
    if outcome := state.outcome():
        return outcome.scores[seat]
    (mover,) = state.movers()
    values = [minimax(after(state, action), seat) for action in state.legal_actions(mover)]
    return max(values) if mover == seat else min(values)


def after(state, action):
    state = state.copy()
    state.apply(action)
    return state


@pytest.mark.parametrize(
    ("name", "options"),
    [("connect_four", {"rows": 4, "columns": 4}), ("othello", {"size": 4})],
)
def test_hard_plays_an_ending_as_well_as_brute_force(name, options):
    game = load_game(name, **options)
    for seed in range(15):
        state, rng = game.start(2), Random(seed)
        while state.movers() and "".join(state.board).count(".") > 6:
            state.apply(rng.choice(state.legal_actions(*state.movers())))
        for seat in state.movers():
            action = load_bot("hard", game, params={"positions": 10_000}).act(state.view(seat))
            assert minimax(after(state, action), seat) == minimax(state, seat)


@pytest.mark.parametrize("name", GAMES)
def test_hard_repeats_its_moves_whatever_the_seed_and_the_clock(name):
    game, games = load_game(name), []
    for seed, seconds in (1, 0.5), (2, 500):
        hard = quick("hard", game, seed)
        hard.time_left = lambda of="move", seconds=seconds: seconds
        games.append(play(game, [hard, load_bot("medium", game)]))
    assert games[0] == games[1]


@pytest.mark.parametrize("name", GAMES)
def test_hard_stops_when_its_clock_runs_down(name):
    game = load_game(name)
    hard, readings = load_bot("hard", game, params={"positions": 10**9}), iter(range(200, 0, -1))
    hard.time_left = lambda of="move": 10 if of == "game" else next(readings) / 200
    view = game.start(2).view(0)
    assert hard.act(view) in view.legal_actions
    assert next(readings) > 20


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_hard_has_no_timeout_under_tight_limits(name, space):
    bots = [{"name": "hard", "params": {"positions": 10**9}}, "medium"]
    limits = {"move_ms": 100, "game_ms": 500}
    assert space.run(game=name, bots=bots, games=4, limits=limits).faults.empty


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize(
    ("stronger", "weaker", "games"),
    [("easy", "uniform", 100), ("medium", "easy", 100), ("hard", "medium", 16)],
)
def test_each_bot_beats_the_one_below(name, stronger, weaker, games, space):
    results = space.run(game=name, bots=[stronger, weaker], games=games, openings=3)
    assert results.faults.empty
    assert results.leaderboard.set_index("bot").loc[stronger, "mean_score"] >= 0.4
