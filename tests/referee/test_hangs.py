"""A hang costs its own game, and Arena gives up on a bot only when it never finishes one."""

import csv

import pytest
from workspaces import ROOT

from arena.referee.referee import LOSSES_IN_A_ROW
from arena.running.giving_up import TIMEOUTS_IN_A_ROW

DILEMMA = {"name": str(ROOT / "tournaments/games/prisoners_dilemma.yaml"), "rounds": 30}
TIGHT = {"limits": {"move_ms": 30}}
HANG = "while True: pass"


@pytest.mark.slow
def test_a_bot_that_hangs_in_half_its_games_loses_just_the_games_that_an_exception_would(space):
    act = "if {}.random() < 0.2:\n    {}\nreturn 2 if view.sticks % 3 == 0 else 1"
    keys = {"game": "nim_rand", "bots": ["mine", "take_one"], "games": 40, **TIGHT}
    for generator in ("self.rng", "random"):
        outcomes = []
        for trouble in ("1 / 0", HANG):
            space.bot("mine", act.format(generator, trouble), "import random", game="nim_rand")
            records, _ = space.batch(**keys)
            outcomes.append((records.winners.tolist(), [fault.number for fault in records.faults]))
        assert outcomes[0] == outcomes[1]
        faulted = outcomes[0][1]
        assert len(faulted) < 30 and any({n + 1, n + 2} <= {*faulted} for n in faulted)


def test_a_long_streak_forfeits_the_rest_of_the_batch_as_not_played(space):
    space.bot("mine", HANG)
    records, _ = space.batch(bots=["mine", "lowest"], games=50, limits={"move_ms": 10})
    rest = 50 - LOSSES_IN_A_ROW
    assert records.reasons == ["forfeit"] * LOSSES_IN_A_ROW + ["not_played"] * rest
    assert sum(fault.detail.startswith("not played") for fault in records.faults) == rest


@pytest.mark.slow
def test_a_bot_that_always_hangs_is_waited_for_a_fixed_number_of_times(space):
    space.bot("always", HANG, game="prisoners_dilemma")
    bots = ["always", "cooperator", "defector", "grudger"]
    results = space.run(game=DILEMMA, bots=bots, games=100, **TIGHT)
    assert results.leaderboard.set_index("bot")["faults"].to_dict()["always"] == 300
    assert space.log().count("with 1 faults") == TIMEOUTS_IN_A_ROW
    rows = list(csv.DictReader(space.cli("export", "cup").stdout.splitlines()))
    assert {row["reason"] for row in rows if "always" in row["table"]} == {"not_played"}


def test_a_bot_that_hangs_in_every_trial_game_but_not_against_every_rival_is_played(space):
    act = f"if view.last and 'defect' in view.last:\n    {HANG}\nreturn 'cooperate'"
    space.bot("naive", act, game="prisoners_dilemma")
    assert space.screening("naive", game=DILEMMA, **TIGHT).timeout
    results = space.run(game=DILEMMA, bots=["naive", "cooperator", "defector"], games=4, **TIGHT)
    own = results.tables[results.tables["bot"] == "naive"]
    assert dict(zip(own["table"], own["mean_score"])) == {
        "cooperator naive": 90,
        "defector naive": 0,
    }
