"""Noise, the chance of an end, and a view's history."""

import copy
import json
import pickle
from collections import Counter
from itertools import product
from random import Random

import numpy as np
import pytest
from workspaces import ROOT

import arena
from arena import ArenaError, load_game
from arena.games.conformance import check_game
from arena.tournament.deals import draw

GAMES = ROOT / "tournaments/games"
DILEMMA = str(GAMES / "prisoners_dilemma.yaml")
C, D = "cooperate", "defect"
THREE_SEATS = 'NFG 1 R "" {"a" "b" "c"} {2 1 3}\n' + " ".join(str(n % 7 - 2) for n in range(18))


def endings(state, chance=1.0):
    """Each way that chance can finish the round, with its probability."""
    if not state.chances():
        return [(state, chance)]
    found = []
    for action, probability in state.chances():
        (after := state.copy()).apply(action)
        found += endings(after, chance * probability)
    return found


def test_each_seat_slips_by_itself_to_any_other_action_and_the_end_is_independent(space):
    game = load_game(space.write("three.nfg", THREE_SEATS), rounds=5, noise=0.2, end_chance=0.25)
    (state := game.start(3)).apply("1", "1", "2")
    found = Counter()
    for after, chance in endings(state):
        found[after.view(0).last, after.outcome() is not None] += chance
    first, third, ends = {"1": 0.8, "2": 0.2}, {"1": 0.1, "2": 0.8, "3": 0.1}, {1: 0.25, 0: 0.75}
    expected = {
        ((a, "1", c), bool(end)): first[a] * third[c] * ends[end]
        for a, c, end in product(first, third, ends)
    }
    assert found == pytest.approx(expected)


@pytest.mark.parametrize(
    "options",
    [{"noise": 0.3}, {"end_chance": 0.2}, {"noise": 1, "end_chance": 0.1}, {"end_chance": 1}],
)
def test_they_keep_the_promises_of_the_interface(space, options):
    files = DILEMMA, GAMES / "rock_paper_scissors.yaml", space.write("three.nfg", THREE_SEATS)
    for game in (load_game(file, rounds=8, **options) for file in files):
        assert check_game(game, game.max_seats, playouts=5) == []


def test_a_view_shows_what_was_played_and_nothing_of_the_end():
    state = load_game(DILEMMA, rounds=50, noise=0.1, end_chance=0.1).start(2)
    state.apply(C, C)
    state.apply("1 defect")
    state.apply("stands")
    view = state.view(1)
    assert (view.last, view.scores, view.history) == ((C, D), (0, 5), [(C, D)])
    state.apply(C, C)
    # Whether this is the last round is drawn only now.
    assert {after.outcome() is None for after, _ in endings(state)} == {True, False}
    assert view.picture()[0] == "Round 2 of at most 50"


def test_history_reads_like_a_tuple_and_stays_as_it_was():
    state, rounds = load_game(DILEMMA, rounds=9).start(2), ((C, C), (C, D), (D, D), (D, C))
    assert not state.view(0).history
    for actions in rounds:
        state.apply(*actions)
    view = state.view(0)
    state.apply(C, C)
    view.sample(Random(0)).apply(D, D)
    for history in (
        view.history,
        pickle.loads(pickle.dumps(view)).history,
        copy.copy(view).history,
    ):
        assert history == rounds and history == list(rounds) and hash(history) == hash(rounds)
        assert (len(history), history[-1], history[0]) == (4, view.last, (C, C))
        assert (history[-3:], history[::-2], history[9:]) == (rounds[-3:], rounds[::-2], ())
        assert list(reversed(history)) == list(rounds[::-1]) and history.count((C, C)) == 1
    assert state.view(1).history == (*rounds, (C, C))
    with pytest.raises(IndexError, match=r"history\[-5\] is not there: it has 4 rounds"):
        view.history[-5]


def test_history_is_left_out_of_equality_and_of_json():
    game, views = load_game(DILEMMA, rounds=9), []
    for rounds in ([(C, D), (D, C), (C, C)], [(D, C), (C, D), (C, C)]):
        state = game.start(2)
        for actions in rounds:
            state.apply(*actions)
        views.append(state.view(0))
    first, second = views
    assert first == second and hash(first) == hash(second) and first.history != second.history
    assert list(first._fields()) == ["seat", "legal_actions", "round", "scores", "last"]
    assert json.loads(json.dumps(first)) == [0, 4, [8, 8], [C, C]]


REMEMBERS = """
if self.seen is None:
    self.seen = list(view.history)
    assert len(self.seen) == view.round - 1
else:
    self.seen.append(view.last)
assert view.history == self.seen
assert view.scores == tuple(
    sum(self.game.payoffs[actions][seat] for actions in view.history)
    for seat in range(len(view.scores))
)
return self.rng.choice(view.legal_actions)
"""


@pytest.mark.parametrize("trusted", [False, True])
@pytest.mark.parametrize("games_at_once", [1, 256])
@pytest.mark.parametrize("kind", ["plain", "noisy", "fractions", "wide", "three seats"])
def test_a_bot_is_sent_the_history_wherever_it_runs(space, kind, games_at_once, trusted):
    space.bot("remembers", REMEMBERS, more="seen = None", game="any")
    rows = [[(row * 17 + column) % 5 for column in range(17)] for row in range(17)]
    game = {
        "plain": {"name": DILEMMA},
        "noisy": {"name": DILEMMA, "noise": 0.2, "end_chance": 0.05},
        "fractions": {"name": str(space.write("f.yaml", "matrix: [[1/3, 0], [0, 1]]\nnoise: 1/4"))},
        "wide": {"name": str(space.write("wide.yaml", f"matrix: {rows}"))},
        "three seats": {"name": str(space.write("three.nfg", THREE_SEATS)), "noise": 0.2},
    }[kind]
    records, _ = space.batch(
        game=game | {"rounds": 15},
        format="lineup",
        lineup={"remembers": 3 if kind == "three seats" else 2},
        games=6,
        openings=2,
        trusted=trusted,
        games_at_once=games_at_once,
    )
    assert not records.faults and records.rounds.max() > 5


def test_exploit_refuses_a_bot_that_goes_by_history(space):
    space.bot("first", "return view.history[0][0] if view.history else 'rock'", game="any")
    with pytest.raises(ArenaError, match=r"first\.py:5: .*view\.history is not known here"):
        arena.exploit("first", load_game(GAMES / "rock_paper_scissors.yaml", rounds=4))


def test_games_last_as_long_as_end_chance_says(space):
    game = {"name": DILEMMA, "rounds": 12, "end_chance": 0.2}
    records, _ = space.batch(game=game, bots=["cooperator", "defector"], games=4000, trusted=True)
    lengths = np.bincount(records.rounds[::2], minlength=13)[1:]
    expected = np.array([0.8**n * 0.2 for n in range(11)] + [0.8**11]) * lengths.sum()
    assert ((lengths - expected) ** 2 / expected).sum() < 31.3  # chi-squared, 11 degrees, 0.1%
    assert (records.scores.max(axis=1) == 5 * records.rounds).all()


def test_a_forfeit_costs_a_game_of_the_usual_length_and_not_the_longest(space):
    space.bot("broken", "return 1 / 0", game="any")
    game = {"name": DILEMMA, "rounds": 100_000, "end_chance": 0.1}
    records, _ = space.batch(game=game, bots=["broken", "defector"], games=2, trusted=True)
    assert sorted(records.scores[0]) == pytest.approx([0, 50])


def test_a_noisy_matrix_is_solved_with_its_noise(space):
    # Each seat's best action is replaced a tenth of the time.
    game = load_game(space.write("m.yaml", "matrix: [[2, 4], [0, 1]]"), noise=0.1)
    assert arena.solve(game).value == pytest.approx(0.81 * 2 + 0.09 * 4 + 0.01)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"noise": 5}, "noise must be from 0 to 1, such as 0.05 for 5%, not 5"),
        ({"end_chance": -0.1, "rounds": 9}, "end_chance must be from 0 to 1"),
        ({"end_chance": 0.1}, "no use in a game of one round. Also set rounds"),
        ({"noise": "5%"}, "noise must be a number"),
    ],
)
def test_an_option_that_cannot_be_meant_is_refused(options, said):
    with pytest.raises(ArenaError, match=said):
        load_game(DILEMMA, **options)


def test_options_at_zero_leave_stored_games_in_use(space):
    keys = {"bots": ["cooperator", "coin_flipper"], "games": 4, "trusted": True}
    game = {"name": DILEMMA, "rounds": 9}
    assert space.played(game=game, **keys) == 4
    assert space.played(game=game | {"noise": 0, "end_chance": 0.0}, **keys) == 0
    assert space.played(game=game | {"noise": 0.1}, **keys) == 4
    assert load_game(DILEMMA, noise="1/8").noise == 0.125
    options = load_game(DILEMMA, noise=0).options
    assert options == {"rounds": 1} and options["noise"] == 0


def test_a_replay_shows_a_slip_but_a_seat_sees_only_what_was_played():
    state = load_game(DILEMMA, rounds=2, noise=0.5).start(2)
    state.apply(C, C)
    state.apply(draw(state.chances(), 0.3))
    state.apply("stands")
    assert {"text": "noise turned cooperate into defect", "seat": 0} in state.picture()
    assert "noise" not in str(state.view(1).picture())
    assert {"text": "played defect, score 5", "seat": 0} in state.view(1).picture()
