"""What Connect Four, Othello and Tron have in common: each is a file to copy, with a picture."""

import ast
import json
import sys
from random import Random

import pytest
from workspaces import ROOT

from arena import ArenaError, load_game
from arena.games.conformance import check_game

GAMES = ["connect_four", "othello", "tron"]
COLOURS = "red", "yellow", "blue", "green", "black", "white", "orange", "purple", "grey"


def source(name):
    return (ROOT / f"arena/games/{name}.py").read_text()


def random_game(game, seed):
    state, rng = game.start(game.max_seats), Random(seed)
    yield state.copy()
    while movers := state.movers():
        state.apply(*[rng.choice(state.legal_actions(seat)) for seat in movers])
        yield state.copy()


@pytest.mark.parametrize("name", GAMES)
def test_a_copy_of_the_file_is_the_same_game(name, space):
    mine = load_game(space.write("tournaments/games/mine.py", source(name)))
    assert check_game(mine, mine.max_seats, playouts=1) == []
    ours, theirs = [
        [(str(state), state.outcome()) for state in random_game(game, 1)]
        for game in (mine, load_game(name))
    ]
    assert ours == theirs


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_a_copy_passes_the_check_and_plays_with_copies_of_the_bots(name, space):
    space.write("tournaments/games/mine.py", source(name))
    space.cli("check", "tournaments/games/mine.py")
    for bot in (ROOT / "bots" / name).glob("*.py"):
        space.write(f"bots/mine/{bot.name}", bot.read_text())
    board = space.run(game="tournaments/games/mine.py", games=2, openings=2).leaderboard
    assert len(board) == 3 and not board["faults"].any()


@pytest.mark.parametrize("name", GAMES)
def test_the_file_imports_only_what_a_user_may(name):
    for node in ast.walk(ast.parse(source(name))):
        if isinstance(node, ast.Import):
            assert {alias.name for alias in node.names} <= sys.stdlib_module_names
        elif isinstance(node, ast.ImportFrom):
            assert node.module in {"arena", *sys.stdlib_module_names}


@pytest.mark.parametrize(
    ("name", "options", "seats"),
    [
        ("connect_four", {"rows": 2, "columns": 2, "in_a_row": 2}, 2),
        ("connect_four", {"rows": 3, "columns": 12, "in_a_row": 5}, 2),
        ("othello", {"size": 4}, 2),
        ("tron", {"width": 4, "height": 4}, 4),
        ("tron", {"width": 30, "height": 5}, 3),
    ],
)
def test_it_conforms_under_other_options(name, options, seats):
    assert check_game(load_game(name, **options), seats, playouts=4) == []


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("connect_four", {"rows": 1}, "rows must be from 2 to 20, not 1"),
        ("connect_four", {"columns": 21}, "columns must be from 2 to 20, not 21"),
        ("connect_four", {"in_a_row": 1}, "in_a_row must be from 2 to 7"),
        ("connect_four", {"in_a_row": 8}, "in_a_row must be from 2 to 7"),
        ("othello", {"size": 7}, "size must be an even number from 4 to 16, not 7"),
        ("othello", {"size": 2}, "size must be an even number"),
        ("othello", {"size": 18}, "size must be an even number"),
        ("tron", {"width": 3}, "width must be from 4 to 30, not 3"),
        ("tron", {"height": 31}, "height must be from 4 to 30, not 31"),
    ],
)
def test_a_bad_option_is_refused(name, options, message):
    with pytest.raises(ArenaError, match=f"{name}: {message}"):
        load_game(name, **options)


@pytest.mark.parametrize(
    ("name", "actions"),
    [
        ("connect_four", [7]),
        ("connect_four", [-1]),
        ("connect_four", ["3"]),
        ("othello", ["a1"]),
        ("othello", ["pass"]),
        ("tron", ["up"]),
        ("tron", ["up", "north"]),
    ],
)
def test_an_illegal_move_is_refused_and_changes_nothing(name, actions):
    state = load_game(name).start(2)
    with pytest.raises(ValueError):
        state.apply(*actions)
    assert state == load_game(name).start(2)


@pytest.mark.parametrize("name", GAMES)
def test_every_view_samples_the_real_state_even_at_the_end(name):
    for state in random_game(load_game(name), 2):
        assert state.view(0).sample(Random(0)) == state.view(1).sample(Random(0)) == state


@pytest.mark.parametrize("name", GAMES)
def test_the_picture_shows_the_board_and_labels_every_seat(name):
    game = load_game(name)
    for state in random_game(game, 3):
        grid, *labels = picture = state.picture()
        assert state.view(1).picture() == picture and json.dumps(picture)
        assert grid["grid"] == state.board
        assert set("".join(state.board)) <= {".", *grid["pieces"]}
        for colour, shape in map(str.split, grid["pieces"].values()):
            assert colour in COLOURS and shape in ("disc", "square")
        assert len(grid.get("rows", state.board)) == len(state.board)
        assert len(grid.get("columns", state.board[0])) == len(state.board[0])
        assert [label["seat"] for label in labels] == list(range(game.max_seats))


@pytest.mark.parametrize(
    ("name", "options", "moves", "winner", "rounds", "reason"),
    [
        ("connect_four", {}, [0, 1, 0, 1, 0, 1, 0], 0, 7, "four_in_a_row"),
        ("connect_four", {"in_a_row": 2}, [0, 2, 6, 3], 1, 4, "2_in_a_row"),
        (
            "connect_four",
            {"rows": 2, "columns": 3, "in_a_row": 3},
            [0, 1, 2] * 2,
            None,
            6,
            "full_board",
        ),
        ("othello", {}, ["e6", "f4", "e3", "f6", "g5", "d6", "e7", "f5", "c5"], 0, 9, "more_discs"),
    ],
)
def test_the_outcome_says_how_it_ended(name, options, moves, winner, rounds, reason):
    state = load_game(name, **options).start(2)
    for move in moves:
        state.apply(move)
    outcome = state.outcome()
    assert (outcome.winner, outcome.rounds, outcome.reason) == (winner, rounds, reason)
