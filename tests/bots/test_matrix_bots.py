"""The shipped bots of the repeated matrix games."""

import pytest

from arena import load_bot, load_game
from arena.plugins.finding import shipped


def play(name, rounds, *bot_names):
    """A name may also be a script, with a letter for each action."""
    game = load_game(shipped("tournaments") / f"games/{name}.yaml", rounds=rounds)
    bots = [n if n.isupper() else load_bot(n, game, seed=s) for s, n in enumerate(bot_names)]
    by_letter = {action[0].upper(): action for action in game.all_actions()}
    state, letters = game.start(), ""
    for index in range(rounds):
        actions = [
            by_letter[bot[index]] if isinstance(bot, str) else bot.act(state.view(seat))
            for seat, bot in enumerate(bots)
        ]
        letters += actions[1][0].upper()
        state.apply(*actions)
    return letters, state.outcome().scores


@pytest.mark.parametrize(
    ("bot", "replies"),
    [
        ("cooperator", "CCCCCCC"),
        ("defector", "DDDDDDD"),
        ("tit_for_tat", "CCDCDDC"),
        ("grudger", "CCDDDDD"),
        ("win_stay_lose_shift", "CCDDCDD"),
    ],
)
def test_classic_strategy_replies_as_in_the_literature(bot, replies):
    assert play("prisoners_dilemma", 7, "CDCDDCC", bot)[0] == replies


def test_tit_for_tat_loses_only_the_first_round_to_a_defector():
    assert play("prisoners_dilemma", 200, "tit_for_tat", "defector")[1] == (199, 204)


@pytest.mark.parametrize(
    ("bot", "share"), [("coin_flipper", 1 / 2), ("generous_tit_for_tat", 1 / 3)]
)
def test_random_strategy_cooperates_with_a_defector_at_its_rate(bot, share):
    letters, _ = play("prisoners_dilemma", 2000, "defector", bot)
    assert letters.count("C") / 2000 == pytest.approx(share, abs=4 * 0.5 / 2000**0.5)


@pytest.mark.parametrize(
    ("winner", "loser", "margin"),
    [
        ("beat_last", "rock", 98),
        ("pattern_reader", "beat_last", 60),
        ("pattern_reader", "cycler", 80),
    ],
)
def test_rock_paper_scissors_bot_punishes_the_habit_it_looks_for(winner, loser, margin):
    assert play("rock_paper_scissors", 100, winner, loser)[1][0] >= margin
