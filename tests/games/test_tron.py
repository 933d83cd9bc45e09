from itertools import product

import pytest

from arena import load_game
from arena.games.tron import TronState
from arena.tournament.openings import Openings


def position(rows, *turns):
    """A board with spaces between its rows, and then turns with spaces between their actions."""
    board = tuple(rows.split())
    cells = {cell: (r, c) for r, row in enumerate(board) for c, cell in enumerate(row)}
    state = TronState(board, tuple(cells[head] for head in "ABCD" if head in cells))
    for turn in turns:
        state.apply(*turn.split())
    return state


def test_a_seat_moves_one_cell_and_leaves_a_trail():
    view = position("A... .... .... ...B", "right up", "down left").view(0)
    assert view.board == ("aa..", ".A..", "..Bb", "...b")
    assert view.heads == ((1, 1), (2, 2))
    assert view.legal_actions == ("up", "down", "left", "right")


@pytest.mark.parametrize(
    ("rows", "turns", "winner"),
    [
        ("A... .... .... ...B", ["up left"], 1),
        ("A... .... .... ...B", ["left left"], 1),
        ("A... .... .... ...B", ["down down"], 0),
        ("A... .... .... ...B", ["down right"], 0),
        ("A... .... .... ...B", ["right up", "left up"], 1),
        ("AB.. ....", ["right right"], 1),
        ("A.B. ....", ["right left"], None),
        ("A... .B..", ["right up"], None),
        ("AB.. ....", ["right left"], None),
        ("A..B ....", ["up up"], None),
    ],
    ids=[
        *("top edge", "left edge", "bottom edge", "right edge", "turning back"),
        *("a cell just left", "head-on", "one cell from two sides", "swapping", "both at once"),
    ],
)
def test_ways_to_crash(rows, turns, winner):
    outcome = position(rows, *turns).outcome()
    scores = {0: (1, -1), 1: (-1, 1), None: (0, 0)}[winner]
    reason = "all_crashed" if winner is None else "last_one_riding"
    assert (outcome.winner, outcome.scores, outcome.reason) == (winner, scores, reason)
    assert outcome.rounds == len(turns)


def test_all_that_enter_one_cell_crash_and_it_stays_empty():
    state = position(".A.. B.C. .... ...D", "down right left up")
    assert state.board == (".a..", "b.c.", "...D", "...d")
    assert state.outcome().places == (2, 2, 2, 1)
    assert state.outcome().scores == (-1 / 3, -1 / 3, -1 / 3, 1)


def test_a_crashed_seat_stops_moving_and_its_trail_stays():
    state = position("A.B. .... .... C..D", "up left up up")
    assert state.movers() == state.seats_in() == (1, 2, 3)
    assert (state.view(0).heads[0], state.view(0).legal_actions) == (None, ())
    assert state.picture()[1] == {"text": "red (A), crashed", "seat": 0}
    assert state.outcome() is None and state.standing().places == (4, 1, 1, 1)
    state.apply("left", "up", "up")
    assert state.seats_in() == (2, 3)


def test_seats_are_placed_by_the_order_of_crashing():
    state = position("A..B .... .... C..D", "right up up up", "up up up", "right right")
    outcome = state.outcome()
    assert (outcome.places, outcome.winner, outcome.rounds) == ((3, 4, 1, 2), 2, 3)
    assert outcome.scores == (-1 / 3, -1, 1, 1 / 3)


@pytest.mark.parametrize(("width", "height"), [(13, 13), (4, 4), (5, 8), (30, 7)])
@pytest.mark.parametrize("seats", [2, 4])
def test_the_start_looks_the_same_from_every_seat(seats, width, height):
    heads = load_game("tron", width=width, height=height).start(seats).heads
    images = [
        [(abs(top - row), abs(left - column)) for row, column in heads]
        for top, left in product((0, height - 1), (0, width - 1))
    ]
    assert len(set(heads)) == seats
    assert {image[0] for image in images if set(image) == set(heads)} == set(heads)


@pytest.mark.parametrize("size", [5, 8, 13, 20, 30])
def test_each_of_three_seats_is_nearest_to_about_a_third_of_the_board(size):
    heads, shares = load_game("tron", width=size, height=size).start(3).heads, [0, 0, 0]
    for row, column in product(range(size), repeat=2):
        steps = [abs(row - r) + abs(column - c) for r, c in heads]
        for seat in range(3):
            shares[seat] += (steps[seat] == min(steps)) / steps.count(min(steps)) / size**2
    assert shares == pytest.approx([1 / 3] * 3, abs=0.06)


@pytest.mark.parametrize("seats", [1, 5])
def test_other_numbers_of_seats_are_refused(seats):
    with pytest.raises(ValueError, match="seats must be from 2 to 4"):
        load_game("tron").start(seats)


@pytest.mark.parametrize(("seats", "turns"), [(2, 7), (3, 5), (4, 4)])
def test_random_openings_can_be_drawn(seats, turns):
    for fewer in range(1, turns + 1):
        Openings(fewer).check(load_game("tron"), seats)
