import itertools
import math
import runpy

import pytest
from scipy.stats import chisquare
from workspaces import ROOT

import arena

BASELINE = runpy.run_path(str(ROOT / "benchmarks" / "war_baseline.py"))
WAR = arena.load_game("war")
SIMPLE = ["simple_minded", "simple_minded_bold", "simple_minded_literal"]
LITERALLY = {
    "simple_minded": BASELINE["simple_minded"],
    "lowest": lambda hand, rivals, phase: hand[0],
    "highest": lambda hand, rivals, phase: hand[0] if phase == "discard" else hand[-1],
}


@pytest.mark.parametrize("name", SIMPLE)
def test_simple_minded_players_match_the_worked_examples(name):
    bot = arena.load_bot(name, WAR)
    for first_rival, card in (([4, 5, 7, 7, 9], 10), ([4, 5, 7, 7, 9, 12], 12)):
        state = WAR.position([[8, 9, 10, 10, 12], first_rival, [2, 3], [5, 9]])
        assert bot.act(state.view(0)) == card


def test_the_three_simple_minded_players_differ_where_their_rules_do():
    state = WAR.position([[2, 3, 4, 5, 9], [3, 8, 9], [2, 4, 5]])
    assert [arena.load_bot(name, WAR).act(state.view(0)) for name in SIMPLE] == [2, 9, 5]


@pytest.mark.parametrize(
    "copies", [c for c in itertools.product(range(3), repeat=3) if c.count(0) < 2]
)
def test_deterministic_bots_end_as_in_the_baseline(space, copies):
    lineup = {name: n for name, n in zip(LITERALLY, copies) if n}
    game = {"name": "war", "max_rounds": 400}
    keys = {"format": "lineup", "lineup": lineup, "stop_early": True, "trusted": True}
    records, _ = space.batch(game=game, games=1, **keys)
    strategies = [LITERALLY[sorted(lineup)[bot]] for bot in records.bots[0]]
    winner = strategies[records.winners[0]] if records.winners[0] >= 0 else None
    assert (winner, records.rounds[0]) == BASELINE["play"](strategies, 400)


@pytest.mark.parametrize("name", SIMPLE)
def test_copies_of_a_simple_minded_player_leave_no_winner(space, name):
    records, _ = space.batch(format="lineup", lineup={name: 4}, games=1, trusted=True)
    assert records.winners.tolist() == [-1]


def test_a_war_keeps_discards_secret_and_charges_a_lone_fighter():
    state = WAR.position([[2, 3, 4, 5, 6, 9], [7, 9], [8]], wins=[[], [2], []])
    state.apply(9, 9, 8)
    assert state.movers() == (0,)
    state.apply(3)
    view = state.view(0)
    assert (view.phase, view.hand, view.rivals) == ("discard", (2, 4, 5, 6), (1,))
    assert (view.hands, view.pot) == (((2, 3, 4, 5, 6), (7,), ()), (8, 9, 9))
    for card in (2, 4, 5):
        state.apply(card)
    after = state.view(1)
    assert after.hands == ((6,), (2,), ())
    assert after.wins[0] == (2, 3, 4, 5, 7, 8, 9, 9)
    assert state.seats_in() == (0, 1)


def test_a_pot_that_nobody_can_fight_for_carries_over():
    state = WAR.position([[9], [9]], wins=[[5], [4]])
    state.apply(9, 9)
    assert (state.view(0).pot, state.view(0).round) == ((9, 9), 2)
    state.apply(5, 4)
    assert state.outcome() == arena.Outcome((1, 0), (1, 2), 0, 2, "last_in")


def test_at_max_rounds_seats_are_placed_by_the_sum_of_their_cards():
    state = arena.load_game("war", max_rounds=1).position([[2, 13], [3, 4], [2]])
    state.apply(2, 4, 2)
    assert state.outcome() == arena.Outcome((0, 0, 0), (1, 2, 3), None, 1, "max_rounds")


@pytest.mark.parametrize("answer", [14, 0, -1, 300, "2", (2,), None])
def test_an_illegal_card_changes_nothing(answer):
    state = WAR.start(2)
    before = state.key()
    with pytest.raises(ValueError, match="cannot play"):
        state.apply(2, answer)
    assert state.key() == before


PUBLISHED = runpy.run_path(str(ROOT / "benchmarks" / "published.py"))


@pytest.mark.parametrize("name", PUBLISHED["FIGURES"])
def test_win_rates_and_rounds_match_the_published_study(space, name):
    dummies, games = PUBLISHED["DUMMIES"], 1500
    lineup = {name: 1, "dummie": list(dummies)}
    keys = {"format": "lineup", "lineup": lineup, "stop_early": True, "trusted": True}
    tables = space.run(games=games, **keys).tables
    both = 1 / games + 1 / PUBLISHED["GAMES"]
    rows = tables[tables["bot"] == name].itertuples()
    for row, rate, rounds, spread in zip(rows, *PUBLISHED["FIGURES"][name].values(), strict=True):
        assert abs(row.win_rate - rate) < 3.5 * math.sqrt(rate * (1 - rate) * both)
        assert abs(row.rounds_to_win - rounds) < 3.5 * spread * math.sqrt(both / rate)


def test_dummies_alone_win_equally_from_every_seat(space):
    records, _ = space.batch(format="lineup", lineup={"dummie": 4}, games=400, trusted=True)
    assert chisquare([(records.winners == seat).sum() for seat in range(4)]).pvalue > 0.001
