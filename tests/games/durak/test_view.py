import json
import pickle
from collections import Counter
from itertools import combinations
from random import Random

import pytest
from durak_play import VARIANTS, dealt, play, position, sensible, stacked, to_move

from arena import load_game
from arena.rng import seeded


def test_a_view_answers_what_a_bot_would_ask():
    state = position("9H 9S AS", "6C 10H JS", stock="QD KC", known="AS")
    view = to_move(play(state, "0:9H 1:10H 0:9S"))
    assert (view.defending, view.open_card, view.playable) == (True, "9S", ("JS", "6C"))
    assert view.table == (("9H", "10H"), ("9S", None))
    assert (view.unseen, view.known, view.hand_sizes) == (("QD",), (("AS",), ()), (1, 2))
    assert view.beats("6C", "AS")
    assert not view.beats("AS", "6C")
    assert json.loads(json.dumps(view._fields()))["table"] == [["9H", "10H"], ["9S", None]]
    assert {view: 1}[pickle.loads(pickle.dumps(view))] == 1


def test_recent_holds_the_moves_since_the_seat_last_acted():
    state = play(position("6H AS", "7H KS", "8D"), "0:6H 1:7H 0:pass 2:pass")
    assert state.view(1).recent == ((0, "pass"), (2, "pass"))
    assert state.view(0).recent == ((2, "pass"),)
    assert state.view(2).recent == ()


@pytest.mark.parametrize(("deck", "transfer", "seats"), VARIANTS)
def test_nothing_a_seat_is_given_changes_when_hidden_cards_are_swapped(deck, transfer, seats):
    """Two decks that differ in two cards are played alike, until a seat sees one of the two."""
    game, rng, compared = load_game("durak", deck=deck, transfer=transfer), Random(seats), 0
    for _ in range(8):
        order = list(game.start(seats).pieces())
        rng.shuffle(order)
        i, j = rng.sample(range(deck), 2)
        swapped = order.copy()
        swapped[i], swapped[j] = order[j], order[i]
        pair = {order[i], order[j]}
        one, other = stacked(game, seats, order), stacked(game, seats, swapped)
        if one.shown in pair or one.leader != other.leader:
            continue
        blind = set(range(seats))
        while one.movers():
            assert one.movers() == other.movers()
            blind = {seat for seat in blind if not pair & set(one.view(seat).hand)}
            for seat in blind:
                assert repr(vars(one.view(seat))) == repr(vars(other.view(seat)))
                compared += 1
            action = sensible(to_move(one), rng)
            if action in pair or action not in to_move(other).legal_actions:
                break
            one.apply(action)
            other.apply(action)
    assert compared > 20


def test_the_error_for_an_illegal_action_does_not_say_where_the_card_is():
    errors = set()
    for hands, stock in [(("6H", "7H"), "8H AC"), (("6S", "8H"), "7H AC")]:
        with pytest.raises(ValueError, match="cannot play") as caught:
            position(*hands, stock=stock).apply("7H")
        errors.add(str(caught.value))
    assert len(errors) == 1


@pytest.mark.parametrize(("deck", "transfer", "seats"), VARIANTS)
def test_a_sample_agrees_with_the_view_and_plays_on(deck, transfer, seats):
    game, rng = load_game("durak", deck=deck, transfer=transfer, max_bouts=40), Random(deck + seats)
    actions, lengths = set(game.all_actions(seats)), set()
    state = dealt(game, seats, rng)
    while state.movers():
        view = state.view(rng.randrange(seats))
        sample = view.sample(rng)
        assert sample.view(view.seat) == view
        assert sorted(sample.pieces()) == list(game.start(seats).pieces())
        assert set(to_move(sample).legal_actions) <= actions
        # Search bots take views inside a sample, and sample those in turn.
        assert to_move(to_move(sample).sample(rng)) == to_move(sample)
        sample.apply(sensible(to_move(sample), rng))
        numbers = view.encode()
        assert 0 <= min(numbers) <= max(numbers) <= 1
        lengths.add(len(numbers))
        state.apply(sensible(to_move(state), rng))
    assert lengths == {len(game.start(seats).view(0).encode())}


def test_samples_are_the_deals_that_give_the_same_first_lead_and_equally_likely():
    game = load_game("durak", deck=24)
    mine = ["9C", "9D", "9S", "10C", "10D", "JH"]

    def deal(theirs):
        return stacked(game, 2, [card for two in zip(mine, theirs) for card in two] + ["AH"])

    view = deal(["10H", "JC", "JD", "JS", "QC", "QD"]).view(0)
    assert view.attacker == 1
    possible = [cards for cards in combinations(view.unseen, 6) if {"9H", "10H"} & set(cards)]
    assert all(deal(cards).view(0) == view for cards in possible[::200])
    expected = Counter(card for cards in possible for card in cards)
    rng, draws = seeded(1), 3000
    samples = [view.sample(rng).view(1).hand for _ in range(draws)]
    assert set(samples) <= set(possible)
    for card, count in Counter(card for cards in samples for card in cards).items():
        assert abs(count / draws - expected[card] / len(possible)) < 4 * 0.5 / draws**0.5


def test_a_sample_respects_a_very_rare_first_lead():
    """The ace of trumps leads, so the other twelve are the shown card and in the stock."""
    game = load_game("durak", deck=52)
    plain = [card for card in game.start().pieces() if card.suit != "S"]
    view = stacked(game, 6, ["AS", *plain[:35], "2S"]).view(0)
    rng = seeded(2)
    for _ in range(20):
        assert sum(card.suit == "S" for card in view.sample(rng).stock) == 12


def test_the_first_lead_constrains_only_cards_that_must_date_from_the_deal():
    order = ["KH", "7C", "6C", "7D", "6D", "7S", "6S", "8C", "9C", "8D", "9D", "8S", "AH"]
    state, rng = stacked(load_game("durak"), 2, order), seeded(3)

    def trumps_held():
        hands = [state.view(0).sample(rng).view(1).hand for _ in range(200)]
        return {sum(card.suit == "H" for card in cards) for cards in hands}

    assert trumps_held() == {0}
    play(state, "0:6C 1:7C 0:pass 1:pass")
    assert trumps_held() == {0, 1}
