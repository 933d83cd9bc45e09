import pickle
from itertools import product
from random import Random

import pytest
from durak_play import VARIANTS, dealt, hand, play, position, stacked, to_move

from arena import ArenaError, Card, load_game
from arena.games.conformance import check_game


def round_robin(*hands):
    return [card for cards in zip(*map(str.split, hands)) for card in cards]


def legal(state):
    return " ".join(to_move(state).legal_actions)


@pytest.mark.parametrize(("deck", "transfer", "seats"), VARIANTS)
def test_every_variant_conforms(deck, transfer, seats):
    game = load_game("durak", deck=deck, transfer=transfer, max_bouts=40)
    assert check_game(game, seats, playouts=2, seed=seats) == []


def test_a_card_is_its_text_but_sorts_by_rank():
    assert (Card("10S"), Card("10S").rank, Card("10S").suit, Card("AD").rank) == (
        "10S",
        10,
        "S",
        14,
    )
    assert sorted(map(Card, ["AC", "10S", "KD", "7H", "10C"])) == ["7H", "10C", "10S", "KD", "AC"]
    assert Card("9S") < "10C" <= Card("10C")
    assert Card(" 7h ") is Card("7H") is pickle.loads(pickle.dumps(Card("7H")))
    assert {"7H": 1}[Card("7H")] == 1
    with pytest.raises(ValueError, match="'1H' is not a card"):
        Card("1H")
    with pytest.raises(AttributeError):
        Card("7H").rank = 14


@pytest.mark.parametrize(("deck", "lowest"), [(24, 9), (36, 6), (52, 2)])
def test_a_deck_runs_from_its_lowest_rank_to_the_ace(deck, lowest):
    cards = load_game("durak", deck=deck).start().pieces()
    assert [(card.rank, card.suit) for card in cards] == list(product(range(lowest, 15), "CDHS"))


def test_bad_options_and_too_many_seats_are_refused():
    with pytest.raises(ArenaError, match="deck must be 24, 36 or 52, not 32"):
        load_game("durak", deck=32)
    with pytest.raises(ArenaError, match="max_bouts must be from 1"):
        load_game("durak", max_bouts=0)
    with pytest.raises(ArenaError, match="takes 2 to 4 seats, not 5"):
        load_game("durak", deck=24).start(5)
    with pytest.raises(ArenaError, match="takes 2 to 6 seats, not 7"):
        load_game("durak", deck=52).start(7)


@pytest.mark.parametrize(
    ("hands", "more", "message"),
    [
        (["7H", "7H"], {}, "7H is given more than once"),
        (["7H", "2H"], {}, "2H is not in the deck of 36"),
        (["7H", ""], {}, "at least one card"),
        (["7H", "8H"], {"trumps": "X"}, "trumps must be"),
        (["7H", "8H"], {"stock": "9C 9D"}, "must end with the shown trump"),
        (["7H", "8H"], {"attacker": 2}, "attacker must be a seat"),
        (["7H", "8H"], {"known": "9H"}, "9H is given as known"),
    ],
)
def test_an_impossible_position_is_refused(hands, more, message):
    with pytest.raises(ValueError, match=message):
        position(*hands, **more)


def test_rule_1_the_lowest_trump_attacks_and_the_shown_card_is_drawn_last():
    hands = "6C 7C 8C 9C 10C 9H", "6D 7D 8D 9D 10D AH", "6S 7S 8S 9S 10S 8H"
    state = stacked(load_game("durak"), 3, [*round_robin(*hands), "6H"])
    view = to_move(state)
    assert (view.seat, view.defender, view.trumps, view.shown, view.stock) == (2, 0, "H", "6H", 18)
    assert set(view.hand) == set(hands[2].split())
    assert view.known == ((), (), ())
    assert state.stock[-1] == "6H"


def test_rule_1_seat_0_attacks_when_nobody_has_a_trump():
    hands = "7C 8C 9C 10C JC QC", "6D 7D 8D 9D 10D JD"
    assert stacked(load_game("durak"), 2, [*round_robin(*hands), "6H"]).movers() == (0,)


def test_rule_1_the_last_card_dealt_is_shown_when_there_is_no_stock():
    view = stacked(load_game("durak", deck=24), 4, []).view(0)
    assert (view.stock, view.shown, view.trumps, view.known[3]) == (0, "AS", "S", ("AS",))


def test_rule_2_the_leader_must_play_and_the_defender_beats_or_takes():
    state = position("9H 9C", "8H 10H AS 6C 10C")
    assert legal(state) == "9C 9H"
    assert legal(play(state.copy(), "0:9H")) == "6C 10C 10H take"
    assert legal(play(state.copy(), "0:9C")) == "10C take"


@pytest.mark.parametrize("action", ["pass", "take", "8H", "9h", 9, None, ("9H",)])
def test_rule_2_an_illegal_action_changes_nothing(action):
    state = position("9H 9C", "8H 10H")
    before = state.key()
    with pytest.raises(ValueError, match="cannot play"):
        state.apply(action)
    assert state.key() == before


def test_rule_3_attackers_are_asked_in_order_and_again_after_each_card():
    state = position("7D AS", "6H KS", "8H 9D 10S JS", "8D QS", attacker=1)
    play(state, "1:6H 2:8H")
    assert legal(state) == "pass"
    play(state, "1:pass")
    assert legal(state) == "8D pass"
    play(state, "3:8D 2:9D 1:pass 3:pass 0:pass")
    assert to_move(state).phase == "settle"


def test_rule_3_an_empty_hand_is_not_asked():
    play(position("6H", "7H 8H", "AS"), "0:6H 1:7H 2:pass 1:pass")


def test_rule_3_attacks_stop_at_the_size_of_the_defenders_hand():
    state = play(position("6H 6D 6S", "7H 7D"), "0:6H 1:7H 0:6D 1:7D")
    assert (state.movers(), to_move(state).phase) == ((1,), "settle")


def test_rule_3_attacks_stop_at_six():
    state = position("6H 6D 6S 7S 8H 8D 8S", "7H 7D 9S 8C 9H 9D AC")
    play(state, "0:6H 1:7H 0:6D 1:7D 0:6S 1:9S 0:7S 1:8C 0:8H 1:9H 0:8D 1:9D")
    assert (state.movers(), to_move(state).phase) == ((1,), "settle")


def test_rule_4_cards_are_added_after_a_take_and_the_defender_loses_its_turn():
    state = position("6H 6C AS", "7D 8D 9D", "6D 6S KS")
    play(state, "0:6H 1:take 0:pass 2:6D 0:6C")
    assert hand(state, 1) == "6C 6D 6H 7D 8D 9D"
    assert state.view(0).known[1] == ("6C", "6D", "6H")
    assert (to_move(state).seat, to_move(state).phase, to_move(state).defender) == (2, "lead", 0)


def test_rule_5_a_pass_discards_the_table_and_the_defender_leads():
    state = play(position("6H AS", "7H KS"), "0:6H 1:7H 0:pass")
    assert legal(state) == "pass take"
    assert not {"6H", "7H"} & set(state.view(0).discards)
    view = to_move(play(state, "1:pass"))
    assert (view.seat, view.phase, view.hand) == (1, "lead", ("KS",))
    assert {"6H", "7H"} <= set(view.discards)


def test_rule_5_nobody_adds_cards_to_a_forfeit():
    state = play(position("6H 6S", "7H KS"), "0:6H 1:7H 0:pass 1:take")
    assert (hand(state, 1), state.movers(), to_move(state).phase) == ("6H 7H KS", (0,), "lead")


def test_rule_6_the_main_attacker_refills_first_and_the_defender_last():
    hands = "6S 7S 8S 9S 10S", "6H 6D 7D 8D 9D 10D", "7H 8H 9H 10H JH QH", "6C 7C 8C 9C 10C"
    state = position(*hands, stock="AD AH AS AC", attacker=1)
    play(state, "1:6H 2:7H 1:pass 3:pass 0:pass 2:pass")
    assert [state.view(seat).hand[-1] for seat in (1, 3, 0, 2)] == ["AD", "AH", "AS", "AC"]
    assert state.view(0).known == ((), (), ("AC",), ())


def test_rule_6_a_seat_that_refills_is_not_out():
    state = play(position("6H", "7H", stock="AC"), "0:6H 1:7H 1:pass")
    outcome = state.outcome()
    assert (outcome.scores, outcome.winner, outcome.reason) == ((-1, 1), 1, "fool")


def test_rule_6_places_follow_going_out_and_the_turn_passes_on():
    state = play(position("6H 6S", "7H", "8D", "9D AS"), "0:6H 1:7H 1:pass")
    assert state.seats_in() == (0, 2, 3)
    outcome = play(state, "2:8D 3:9D 0:pass 3:pass 3:AS 0:take").outcome()
    assert (outcome.places, outcome.winner, outcome.rounds) == ((4, 1, 2, 3), 1, 3)
    assert outcome.scores == (-1, 1 / 3, 1 / 3, 1 / 3)


def test_rule_6_seats_out_together_share_a_place_and_neither_wins():
    outcome = play(position("6H", "7H", "AS"), "0:6H 1:7H 1:pass").outcome()
    assert (outcome.places, outcome.winner, outcome.scores) == ((1, 1, 3), None, (0.5, 0.5, -1))


def test_rule_6_all_score_0_with_no_fool():
    outcome = play(position("6H", "7H"), "0:6H 1:7H 1:pass").outcome()
    assert (outcome.scores, outcome.winner, outcome.reason) == ((0, 0), None, "all_out")


def test_rule_7_a_transfer_moves_the_attack_on():
    state = position("6H AS", "6C 6D 7H KS", "8H 8D 9S", transfer=True)
    assert legal(play(state, "0:6H")) == "6C 7H transfer take"
    assert legal(play(state, "1:transfer")) == "6C 6D"
    view = to_move(play(state, "1:6D"))
    assert (view.attacker, view.defender, view.limit, view.open_card) == (1, 2, 3, "6H")
    assert legal(state) == "8H take"
    play(state, "2:8H 2:8D 1:pass 0:pass 2:pass")


@pytest.mark.parametrize(
    ("hands", "script", "transfer"),
    [
        (("6H AS KS", "6D 7H"), "0:6H", False),
        (("6H AS", "6D 7H"), "0:6H", True),
        (("6H AS KS", "7D 7H"), "0:6H", True),
        (("6H 6S AS KS QS JS", "6D 7H 8S"), "0:6H 1:7H 0:6S", True),
    ],
    ids=["no option", "next hand too small", "no such rank", "one card beaten"],
)
def test_rule_7_a_transfer_is_not_always_allowed(hands, script, transfer):
    assert "transfer" not in legal(play(position(*hands, transfer=transfer), script))


def test_rule_7_the_seat_that_transferred_refills_first():
    state = position("6H 8H 8D", "6D 7S", stock="AC", transfer=True)
    play(state, "0:6H 1:transfer 1:6D 0:8H 0:8D 0:pass")
    assert (hand(state, 1), state.outcome().winner) == ("7S AC", 0)


def test_rule_8_seats_still_in_at_max_bouts_share_a_place():
    state = position("6H", "7D", "8D", "9D AS", max_bouts=2)
    outcome = play(state, "0:6H 1:take 2:8D 3:9D 1:pass 3:take").outcome()
    assert (outcome.places, outcome.scores, outcome.winner) == ((1, 3, 2, 3), (0, 0, 0, 0), 0)
    assert (outcome.reason, outcome.rounds) == ("max_bouts", 2)


@pytest.mark.parametrize("seats", range(2, 7))
def test_rule_8_bots_that_always_take_reach_an_end(seats):
    game = load_game("durak")
    state, moves = dealt(game, seats, Random(seats)), 0
    while state.movers():
        actions = state.legal_actions(state.movers()[0])
        state.apply(actions[-1])
        moves += 1
    assert moves < game.max_moves
    outcome = state.outcome()
    assert (outcome.reason, outcome.rounds) == ("max_bouts", 500) or outcome.reason == "fool"
    if seats == 3:
        assert (outcome.reason, outcome.places) == ("max_bouts", (1, 1, 1))
