"""Connect Four and Othello have the rules that OpenSpiel gives them."""

from random import Random

import pytest

from arena import load_game

pyspiel = pytest.importorskip("pyspiel")

slow = pytest.mark.slow
COUNTS = {
    "connect_four": [7, 49, 343, 2401, 16807, 117649, 823536],
    "othello": [4, 12, 56, 244, 1396, 8200, 55092],
}


def our_children(state):
    for seat in state.movers():
        for action in state.legal_actions(seat):
            child = state.copy()
            child.apply(action)
            yield child.key(), child


def their_children(state):
    for action in state.legal_actions():
        child = state.child(action)
        yield (str(child), child.current_player()), child


def move_counts(start, children, depth):
    """The number of ways to play 1, 2, ... moves. Each position is expanded only once."""
    level, counts = {None: (start, 1)}, []
    for _ in range(depth):
        following = {}
        for state, ways in level.values():
            for key, child in children(state):
                following[key] = child, ways + following.get(key, (None, 0))[1]
        level = following
        counts.append(sum(ways for _, ways in level.values()))
    return counts


@pytest.mark.parametrize("depth", [4, pytest.param(7, marks=slow)])
@pytest.mark.parametrize("name", COUNTS)
def test_move_counts_equal_openspiels(name, depth):
    ours = move_counts(load_game(name).start(2), our_children, depth)
    theirs = move_counts(pyspiel.load_game(name).new_initial_state(), their_children, depth)
    assert ours == theirs == COUNTS[name][:depth]


def their_board(name, state):
    lines = str(state).upper().splitlines()
    if name == "connect_four":
        return tuple(lines)
    return tuple("".join(line.split()[1:-1]).replace("-", ".") for line in lines[2:10])


def their_actions(name, state):
    if name == "connect_four":
        return {action: action for action in state.legal_actions()}
    return {state.action_to_string(action): action for action in state.legal_actions()}


def play_both(name, game, peer, seed):
    """One random game in both libraries. Gives its moves and its outcome."""
    ours, theirs, rng, moves = game.start(2), peer.new_initial_state(), Random(seed), []
    while True:
        assert ours.board == their_board(name, theirs), moves
        if theirs.is_terminal():
            assert list(ours.outcome().scores) == theirs.returns(), moves
            return moves, ours.outcome()
        seat, actions = theirs.current_player(), their_actions(name, theirs)
        assert ours.movers() == (seat,) and ours.outcome() is None, moves
        assert ours.legal_actions(seat) == tuple(actions), moves
        moves.append(rng.choice(tuple(actions)))
        ours.apply(moves[-1])
        theirs.apply_action(actions[moves[-1]])


@pytest.mark.parametrize("games", [100, pytest.param(3000, marks=slow)])
@pytest.mark.parametrize("name", COUNTS)
def test_random_games_agree_move_for_move(name, games):
    game, peer = load_game(name), pyspiel.load_game(name)
    played = [play_both(name, game, peer, seed) for seed in range(games)]
    if games > 100:
        assert {outcome.winner for _, outcome in played} == {0, 1, None}
    assert name != "othello" or any("pass" in moves for moves, _ in played)


@pytest.mark.parametrize(("rows", "columns", "in_a_row"), [(4, 4, 4), (5, 9, 3), (8, 7, 5)])
def test_connect_four_agrees_on_other_boards(rows, columns, in_a_row):
    game = load_game("connect_four", rows=rows, columns=columns, in_a_row=in_a_row)
    options = {"rows": rows, "columns": columns, "x_in_row": in_a_row}
    peer = pyspiel.load_game("connect_four", options)
    for seed in range(30):
        play_both("connect_four", game, peer, seed)
