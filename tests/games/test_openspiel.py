"""OpenSpiel's games through the adapter."""

import marshal
import pickle
import sys
from collections import Counter
from random import Random

import pytest

import arena
from arena import ArenaError, load_bot, load_game
from arena.games.conformance import check_game
from arena.games.openspiel.game import POSITIONAL
from arena.games.packing import packing_of

pyspiel = pytest.importorskip("pyspiel")

SMALL = {
    "breakthrough": "(rows=4,columns=2)",
    "clobber": "(rows=2,columns=4)",
    "connect_four": "(rows=4,columns=3)",
    "hex": "(board_size=3,swap=true)",
    "mnk": "(m=3,n=3,k=3)",
}
KINDS = [
    "kuhn_poker(players=3)",
    "leduc_poker",
    "goofspiel(num_cards=3,imp_info=true)",
    "matrix_rps",
    "oshi_zumo(coins=4)",
    "pig(winscore=6)",
    "catch",
    "phantom_ttt",
    "negotiation",
    "euchre",
    "misere(game=tic_tac_toe())",
    "coop_to_1p",
    "repeated_poker(universal_poker_game_string=universal_poker(),max_num_hands=2)",
    "python_kuhn_poker",
]


def after(name, *actions, **options):
    game = load_game(f"openspiel:{name}", **options)
    state = game.start(game.min_seats)
    for action in actions:
        state.apply(action)
    return state


@pytest.mark.parametrize("name", KINDS + [n + SMALL.get(n, "") for n in sorted(POSITIONAL)])
def test_each_kind_of_game_conforms(name):
    game = load_game(f"openspiel:{name}")
    playouts = 2 if name in ("othello", "euchre", "negotiation") else 12
    assert check_game(game, game.min_seats, playouts) == []


@pytest.mark.parametrize(
    ("name", "value"), [("kuhn_poker", -1 / 18), ("leduc_poker", -0.0856), ("tic_tac_toe", 0)]
)
def test_solved_values_are_the_published_ones(name, value):
    assert arena.solve(load_game(f"openspiel:{name}")).value == pytest.approx(value, abs=5e-5)


@pytest.mark.parametrize(("name", "gain"), [("kuhn_poker", 11 / 24), ("leduc_poker", 2.3736)])
def test_uniform_play_has_the_published_exploitability(name, gain):
    found = arena.exploit("uniform", load_game(f"openspiel:{name}"))
    assert found.exploitability == pytest.approx(gain, abs=5e-5)


@pytest.mark.parametrize("name", ["leduc_poker", "gin_rummy", "euchre", "oh_hell", "hearts"])
def test_not_a_byte_sent_to_a_seat_depends_on_the_others_cards(name):
    game, rng = load_game(f"openspiel:{name}"), Random(0)
    state, deal = game.start(game.min_seats), []
    while state.chances():
        deal.append(rng.choice(state.chances())[0])
        state.apply(deal[-1])
    (seat,) = state.movers()

    def sent(state):
        return marshal.dumps(packing_of(game).packed_views(state, state.movers()), 2), pickle.dumps(
            state.view(seat)
        )

    alike = 0
    for _ in range(60):
        index, other = rng.randrange(len(deal)), game.start(game.min_seats)
        changed = list(deal)
        for position, _ in enumerate(deal):
            offered = [action for action, _ in other.chances()]
            if offered and (position == index or changed[position] not in offered):
                changed[position] = rng.choice(offered)
            if offered:
                other.apply(changed[position])
        if changed != deal and other.movers() == (seat,):
            same = other.view(seat).infoset == state.view(seat).infoset
            alike += same
            assert not same or sent(other) == sent(state)
    assert alike > 0


def test_sample_deals_the_hidden_card_by_its_odds_and_the_rng_alone():
    view, rng = after("kuhn_poker", 0, 2, 1).view(1), Random(5)
    counts = Counter(view.sample(rng).raw.history()[0] for _ in range(2000))
    assert counts.keys() == {0, 1}
    assert counts[0] == pytest.approx(1000, abs=4 * 500**0.5)


def test_mcts_says_why_it_cannot_play_a_large_game_with_secrets():
    with pytest.raises(ArenaError, match="too large to list what a seat's view may hide"):
        load_bot("mcts", load_game("openspiel:dark_chess"))


def test_mcts_takes_a_win_at_connect_four():
    state = after("connect_four", 3, 0, 3, 0, 3, 1)
    bot = load_bot("mcts", load_game("openspiel:connect_four"))
    assert bot.act(state.view(0)) == 3


def test_actions_are_openspiels_numbers_and_read_as_its_names():
    view = pickle.loads(pickle.dumps(after("kuhn_poker", 0, 1).view(0)))
    assert view.legal_actions == (0, 1)
    assert [f"{action}" for action in view.legal_actions] == ["Pass", "Bet"]
    theirs = pyspiel.load_game("kuhn_poker").new_initial_state().child(0).child(1)
    assert list(view.tensor) == theirs.information_state_tensor(0)


def test_only_games_whose_board_tells_all_merge_move_orders():
    assert after("tic_tac_toe", 0, 4, 8).view(1) == after("tic_tac_toe", 8, 4, 0).view(1)
    assert after("go", 0, 4, 8, board_size=5).key() != after("go", 8, 4, 0, board_size=5).key()


def test_a_game_that_draws_for_itself_is_dealt_by_the_arenas_chance():
    deals = [str(after("negotiation", *seed)) for seed in [(1, 2, 3), (1, 2, 3), (3, 2, 1)]]
    assert deals[0] == deals[1] != deals[2]


def test_options_may_be_keywords_or_part_of_the_name():
    assert load_game("openspiel:kuhn_poker", players="3").max_seats == 3
    assert load_game("OpenSpiel: kuhn_poker(players=4)").max_seats == 4
    assert len(after("hex", board_size=3).legal_actions(0)) == 9
    state = after("misere", 0, 3, 1, 4, 2, game="tic_tac_toe")
    assert state.outcome().scores == (-1, 1)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("conect_four", {}, 'Did you mean "connect_four"'),
        ("", {}, 'no game named ""'),
        ("kuhn_poker", {"player": 3}, 'no option "player". Did you mean "players"'),
        ("kuhn_poker(player=3)", {}, 'no option "player". Did you mean "players"'),
        ("kuhn_poker(players=3", {}, "cannot read"),
        ("kuhn_poker(players=x)", {}, "cannot start it with these options"),
        ("kuhn_poker", {"players": "many"}, "must be a whole number"),
        ("kuhn_poker", {"players": 99}, "cannot start it with these options"),
        ("misere", {}, 'needs the option "game"'),
        ("misere", {"game": "negotiation"}, "draws its own random numbers"),
        ("crossword", {}, "action structs only"),
        ("mfg_garnet", {}, "mean-field game"),
    ],
)
def test_a_game_that_cannot_be_had_is_explained(name, options, message):
    with pytest.raises(ArenaError, match=message):
        load_game(f"openspiel:{name}", **options)


def test_the_wrong_number_of_seats_names_the_option_that_sets_it():
    with pytest.raises(ArenaError, match=r'takes 2 seats, not 3\. Its option "players"'):
        load_game("openspiel:kuhn_poker").start(3)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    with pytest.raises(ArenaError, match=r"openspiel extra.*pip install open_spiel"):
        load_game("openspiel:chess")
