from random import Random

import pytest
from durak_play import VARIANTS, dealt, play, position, to_move

from arena import load_bot, load_game


def choice(name, state):
    game = load_game("durak", **state.options._asdict())
    return load_bot(name, game).act(to_move(state))


def quick(name, game):
    searches = name in ("hand_value", "self_taught")
    return load_bot(name, game, params={"nodes": 500} if searches else {})


def finish(state, bots):
    moves = []
    while state.movers():
        view = to_move(state)
        moves.append(bots[view.seat].act(view))
        assert (view.phase, moves[-1]) != ("settle", "take")
        state.apply(moves[-1])
    return moves


@pytest.mark.parametrize(
    ("hands", "stock", "script", "expected"),
    [
        (("6C 9S 9D AH", "7H 8H"), "AC", "", "9D"),
        (("9H", "6C AH"), "AC", "0:9H", "AH"),
        (("9H", "6C 8H"), "AC", "0:9H", "6C"),
        (("9H", "8H AS"), "AC", "0:9H", "take"),
        (("9H 9C", "10H AS"), "AC", "0:9H 1:10H", "pass"),
        (("9H 9C", "10H AS"), "AC", "0:9H 1:take", "pass"),
        (("9H 9C", "10H AS"), "", "0:9H 1:10H", "9C"),
        (("9H 9C 10S", "10H AS"), "AC", "0:9H 1:10H", "10S"),
        (("9H AS KS", "9D 8S"), "AC", "0:9H", "take"),
    ],
)
def test_greedy_plays_its_cheapest_card(hands, stock, script, expected):
    state = play(position(*hands, stock=stock, transfer=True), script)
    assert choice("greedy", state) == expected


def test_hand_value_leads_the_card_that_beats_least_of_what_was_picked_up():
    state = position("7H AS", "6H 8D 9D", stock="10D JD QD KD AD AC", known="6H 8D 9D")
    assert (choice("greedy", state), choice("hand_value", state)) == ("7H", "AS")


def test_hand_value_takes_when_its_trump_is_worth_more_than_a_draw():
    # AC is worth 1, 7H 1/2, the shown 6C 1 and any other draw 0: 1.5 / 6 against 1 / 6.
    state = position("7H 6H 8H", "AC", stock="6D 7D 8D 9D 10D 6C", known="6H 8H")
    assert choice("hand_value", play(state, "0:7H")) == "take"


def test_hand_value_breaks_ties_as_greedy_does():
    state = position("9S 7H 7D", "AH AS", stock="AD AC", known="AH AS")
    assert choice("hand_value", state) == choice("greedy", state) == "7D"


@pytest.mark.parametrize(("deck", "transfer", "seats"), VARIANTS)
def test_the_bots_play_every_variant_legally_and_repeatably(deck, transfer, seats):
    game = load_game("durak", deck=deck, transfer=transfer, max_bouts=60)
    start = dealt(game, seats, Random(deck + seats))
    names = ["self_taught", "hand_value", "greedy"] * 2
    first, second = [finish(start.copy(), [quick(n, game) for n in names[:seats]]) for _ in "12"]
    assert first == second


@pytest.mark.parametrize(
    ("bot", "opponent", "share"), [("greedy", "uniform", 0.98), ("self_taught", "greedy", 0.78)]
)
def test_a_bot_is_seldom_the_fool_against_a_weaker_one(bot, opponent, share):
    game, rng, scores = load_game("durak"), Random(4), []
    for number in range(100):
        seat, state = number % 2, dealt(game, 2, rng)
        bots = [quick(bot if s == seat else opponent, game) for s in range(2)]
        while state.movers():
            state.apply(bots[state.turn].act(to_move(state)))
        scores.append(state.outcome().scores[seat])
    decided = len(scores) - scores.count(0)
    assert scores.count(1) / decided > share - 2 * (share * (1 - share) / decided) ** 0.5
