from random import Random
from types import SimpleNamespace

import pytest
from durak_brute_force import action_values, situation, small_endgame, spread
from durak_play import play, position, to_move

from arena import load_bot, load_game
from arena.games.durak.endgame import EndgameSearch


@pytest.mark.slow
@pytest.mark.parametrize(("transfer", "count"), [(False, 1200), (True, 800)])
def test_the_search_agrees_with_brute_force(transfer, count):
    rng, seen = Random(1), set()
    # One cache for all, so that a wrong entry would spoil later answers.
    cache = {}
    for _ in range(count):
        state = small_endgame(rng, 6, transfer)
        values, verdict = action_values(state), to_move(state).solve(cache=cache)
        assert verdict.value == values[verdict.action] == max(values.values()), str(state)
        seen |= {state.phase, verdict.value}
    assert seen >= {"lead", "defend", "throw_in", "pile_on", "settle", -1, 0, 1}


def test_a_repeated_position_is_a_draw_but_is_not_cached_as_one():
    """Loops seldom decide real endgames, so this searches made-up games that are full of them."""
    rng = Random(3)
    for _ in range(500):
        nodes = [("lead", rng.random() < 0.5, number) for number in range(8)]
        moves = {node: dict(zip("ab", rng.sample([*nodes, -1, 1], 2))) for node in nodes}
        graph = {node: (max if node[1] else min, moves[node]) for node in nodes}
        values = spread(graph, {-1: -1, 1: 1})
        search = EndgameSearch(
            SimpleNamespace(key=str, moves=lambda at, moves=moves: moves[at].items())
        )
        for node in nodes:
            if node[1]:
                assert search.best(node, "ab", 10_000).value == values[node]


def test_the_search_lets_the_opponent_forfeit():
    state = position("9D JH JS KC", "10C JD QS")
    assert to_move(state).solve().value == max(action_values(state).values()) == -1


def test_the_search_never_forfeits():
    view = to_move(play(position("6H AS", "7H 6D"), "0:6H 1:7H 0:pass"))
    assert view.solve(prefer=["take"]).action == "pass"


def test_only_the_mover_in_a_two_seat_endgame_has_a_verdict():
    assert to_move(position("6H", "7H", stock="AC")).solve() is None
    assert to_move(position("6H", "7H", "8H")).solve() is None
    assert position("6H", "7H").view(1).solve() is None
    state = play(position("6H", "7D", "8S"), "0:6H 1:take")
    assert to_move(state).solve()[:2] == ("8S", 1)


@pytest.mark.parametrize("nodes", [0, 1, 100])
def test_past_its_budget_the_search_gives_an_unproved_action(nodes):
    view = to_move(position("6H 7S 8D 9H JS QC", "6D 7C 8H 9S JD KH"))
    verdict = view.solve(nodes, prefer=["AS", "9H"])
    assert (verdict.action, verdict.value, verdict.nodes) == ("9H", None, nodes)


def test_the_same_cards_in_another_order_are_searched_once():
    start, cache = position("6H 6S 7D 8D 9C", "7H 7S 8S 9H JD"), {}
    first = to_move(play(start.copy(), "0:6H 1:7H 0:6S 1:7S")).solve(cache=cache)
    again = to_move(play(start.copy(), "0:6S 1:7S 0:6H 1:7H")).solve(cache=cache)
    assert first.nodes > again.nodes == 0
    assert again[:2] == first[:2]


@pytest.mark.parametrize("transfer", [False, True])
def test_hand_value_wins_a_proved_win_against_every_reply_with_no_nodes_left(transfer):
    rng, proved = Random(2), 0
    bot = load_bot("hand_value", load_game("durak", transfer=transfer))

    def always_wins(state, seat, path, safe):
        if outcome := state.outcome():
            return outcome.winner == seat
        key = situation(state)
        if key not in safe:
            assert key not in path, f"it goes round in circles:\n{state}"
            view = to_move(state)
            for action in [bot.act(view)] if view.seat == seat else view.legal_actions:
                child = state.copy()
                child.apply(action)
                if not always_wins(child, seat, path | {key}, safe):
                    return False
            safe.add(key)
        return True

    for _ in range(300):
        state = small_endgame(rng, 8, transfer)
        bot.nodes_left, bot.proofs = 0, {}
        if to_move(state).solve(cache=bot.proofs).value == 1:
            proved += 1
            assert always_wins(state, state.turn, frozenset(), set()), str(state)
    assert proved > 100
