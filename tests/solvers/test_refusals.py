"""What cannot be solved is refused with the reason, whatever the game says of itself."""

from dataclasses import dataclass
from fractions import Fraction as F
from random import Random

import pytest
from drawn_games import Drawn, DrawnState, DrawnView, Node, end, lottery, random_tree

import arena
from arena import ArenaError
from arena.games.nim_rand import NimRand, NimRandState, NimRandView
from arena.solvers import graph_builder

PENNIES = {
    "hide": Node(0, ["heads", "tails"]),
    "heads": Node(1, ["found", "missed"], seen_as="guess"),
    "tails": Node(1, ["missed", "found"], seen_as="guess"),
    "found": end(-1),
    "missed": end(1),
}
FORGETFUL = {
    "first": Node(0, ["left", "right"]),
    "left": Node(0, ["L", "lost"], seen_as="second"),
    "right": Node(0, ["lost", "R"], seen_as="second"),
    "L": Node(1, ["lost", "won"], seen_as="guess"),
    "R": Node(1, ["won", "lost"], seen_as="guess"),
    "won": end(1),
    "lost": end(-1),
}


@pytest.fixture
def short_first_look(monkeypatch):
    monkeypatch.setattr(graph_builder, "FIRST_LOOK", 100)


@pytest.mark.usefixtures("short_first_look")
@pytest.mark.parametrize(("name", "reason"), [("war", "constant-sum"), ("durak", "too large")])
def test_the_card_games_are_refused(name, reason):
    with pytest.raises(ArenaError, match=f"{name} is .*{reason}"):
        arena.solve(name)


@pytest.mark.usefixtures("short_first_look")
def test_a_large_game_has_the_same_value_when_walked_by_keys_alone(monkeypatch):
    game = arena.load_game("pig", goal=10)
    assert arena.solve(game).value == pytest.approx(0.418849, abs=5e-7)
    monkeypatch.setattr(graph_builder, "MAX_STATES", 1000)
    with pytest.raises(ArenaError, match=r"too large.*1,000 states.*goal"):
        arena.solve(game)


def test_three_seats_are_refused():
    game = Drawn(PENNIES)
    game.min_seats = game.max_seats = 3
    with pytest.raises(ArenaError, match="not a two-seat game"):
        arena.solve(game)


def test_a_false_claim_to_be_constant_sum_is_caught():
    class Generous(DrawnState):
        def outcome(self):
            return super().outcome() and arena.Outcome.from_scores((self.node.pays, 1))

    game = Drawn(PENNIES)
    game.constant_sum, game.start = True, lambda seats: Generous(game, "hide")
    with pytest.raises(ArenaError, match=r"not constant-sum: .* -1 and 1, another 1 and 1"):
        arena.solve(game)


def test_undeclared_hidden_information_is_respected():
    assert arena.solve(Drawn(PENNIES)).value == 0


@pytest.mark.parametrize(
    ("nodes", "method", "reason"),
    [
        (PENNIES, "expectiminimax", "hidden information"),
        (PENNIES, "value_iteration", "hidden information"),
        (
            PENNIES | {"missed": lottery({"hide": F(1, 2), "won": F(1, 2)}), "won": end(1)},
            None,
            "hidden information",
        ),
        (PENNIES, "saddle_point", "no saddle point"),
        (PENNIES, "simplex", "no method named"),
        (FORGETFUL, None, "imperfect recall"),
        (FORGETFUL, "closed_form", "4 x 2"),
        ({"a": Node(0, ["a", "b"]), "b": end(1)}, "expectiminimax", "has loops"),
        ({"a": Node(0, ["a", "b"]), "b": end(1)}, "lp", "has loops"),
        ({"a": Node("both", [["a", "b"]]), "b": end(1)}, None, "simultaneous moves"),
        ({"a": lottery({"b": 0.5, "c": 0.4}), "b": end(1), "c": end(0)}, None, "add up to 1"),
        ({"a": Node(0, [])}, None, "no legal actions"),
        ({"a": Node("chance")}, None, "no mover"),
        ({"a": end(float("nan"))}, None, "not a finite number"),
    ],
)
def test_a_method_that_does_not_fit_says_why(nodes, method, reason):
    with pytest.raises(ArenaError, match=reason):
        arena.solve(Drawn(nodes), method)


def test_imperfect_recall_has_a_value_in_whole_plans_but_no_policy():
    game = Drawn(FORGETFUL)
    solution = arena.solve(game, "matrix")
    assert solution.value == 0
    with pytest.raises(ArenaError, match="imperfect recall"):
        solution.policy(game.start().view(0))


def test_a_matrix_with_too_many_strategies_points_to_the_sequence_form():
    ladder = {step: Node(0, [step + 1, 13]) for step in range(13)} | {13: end(1)}
    with pytest.raises(ArenaError, match=r"too large for a matrix.*sequence_form"):
        arena.solve(Drawn(ladder), "matrix")


def test_scores_that_add_up_to_one_are_refused_only_if_endless_play_matters():
    nodes = {"a": Node(0, ["a", "b"]), "b": end(1)}
    assert arena.solve(Drawn(nodes, total=1)).value == pytest.approx(1)
    with pytest.raises(ArenaError, match="endless"):
        arena.solve(Drawn(nodes | {"b": end(0)}, total=1))


def test_a_game_that_its_move_cap_would_cut_short_is_refused():
    game = random_tree(1)
    game.max_moves = 2
    with pytest.raises(ArenaError, match="moves"):
        arena.solve(game)


def test_a_key_that_forgets_whose_turn_it_is_is_caught():
    class Careless(DrawnState):
        def key(self):
            return "same"

    game = Drawn(PENNIES)
    game.start = lambda seats: Careless(game, "hide")
    with pytest.raises(ArenaError, match="different moves have the key 'same'"):
        arena.solve(game)


@dataclass(frozen=True)
class CountingView(NimRandView):
    turns: int


class CountingState(NimRandState):
    def view(self, seat):
        return CountingView(**vars(super().view(seat)), turns=self.rounds)


class Counting(NimRand):
    """Its views hold a count of turns, which its keys leave out."""

    def start(self, seats=2):
        return CountingState(self.sticks, self.sticks)


@pytest.mark.usefixtures("short_first_look")
@pytest.mark.parametrize("sticks", [8, 30])
def test_policy_knows_every_view_even_when_keys_leave_a_counter_out(sticks):
    solution, plain = arena.solve(Counting(sticks)), arena.solve(NimRand(sticks))
    assert solution.value == plain.value
    rng = Random(0)
    for _ in range(20):
        state = Counting(sticks).start()
        while not state.outcome():
            view = state.view(state.turn)
            assert solution.policy(view) == plain.policy(NimRandState.view(state, state.turn))
            state.apply(rng.choice(view.legal_actions))
            if state.chances():
                state.apply(rng.choice(["heads", "tails"]))


def test_policy_refuses_a_view_from_another_game():
    with pytest.raises(ArenaError, match="never has to move with this view"):
        arena.solve("micro_poker").policy(DrawnView(0, (0, 1), "elsewhere"))
