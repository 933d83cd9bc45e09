"""The lockstep referee plays what the plain loop plays."""

from functools import partial

import pytest
from workspaces import ROOT, first_round

from arena.games.sides import sides_of
from arena.players.cache import PlayerCache
from arena.referee.referee import Findings, Referee

GAMES = ROOT / "tournaments/games"
ERRATIC = """
luck = self.rng.random()
if luck < 0.01: return "nonsense"
if luck < 0.02: 1 / 0
return self.rng.choice(view.legal_actions)
"""
NOISY_THREE_WAYS = {
    "name": str(GAMES / "rock_paper_scissors.yaml"),
    "rounds": 12,
    "noise": 0.6,
    "end_chance": 0.05,
}
FRAIL = "def __init__(self):\n    assert self.rng.random() > 0.1"


def facts(game):
    return game.bots, game.moves, game.outcome, game.faults, game.faulted_at


@pytest.mark.slow
@pytest.mark.parametrize("trusted", [True, False])
@pytest.mark.parametrize(
    ("game", "seats", "more"),
    [
        ({"name": "war", "max_rounds": 30}, 2, {}),
        ({"name": "war", "max_rounds": 60}, 5, {"stop_early": True}),
        ("durak", 2, {}),
        ("durak", 4, {}),
        ({"name": "pig", "goal": 30}, 2, {}),
        ("nim_rand", 2, {}),
        ("micro_poker", 2, {}),
        ({"name": str(GAMES / "prisoners_dilemma.yaml"), "rounds": 20}, 2, {}),
        ({"name": str(GAMES / "prisoners_dilemma.yaml"), "rounds": 20, "noise": 0.1}, 2, {}),
        ({"name": str(GAMES / "no_saddle.yaml"), "rounds": 30, "end_chance": 0.1}, 2, {}),
        (NOISY_THREE_WAYS, 2, {}),
        (str(GAMES / "kuhn.yaml"), 2, {}),
        (str(GAMES / "tic_tac_toe.py"), 2, {}),
    ],
)
def test_moves_faults_and_outcomes_equal_the_plain_loops(space, game, seats, more, trusted):
    space.bot("erratic", ERRATIC, more=FRAIL, game="any")
    lineup = {"erratic": seats // 2, "uniform": seats - seats // 2}
    # More games than are ever in step, so that new ones start as others end.
    games = 300 if trusted and seats == 2 else 30
    t = space.read(game=game, format="lineup", lineup=lineup, games=games, **more)
    (batch,), sides = first_round(t), sides_of(t.game, seats)
    players = PlayerCache(space.root, space.root)
    try:
        player_for = partial(players.get, t.game, t.limits, trusted)
        fast, plain = (
            Referee(t.game, sides, batch, 1, player_for, Findings(), stop_early=t.stop_early)
            for _ in "ab"
        )
        in_step = {}
        fast.play(range(games), lambda ended: in_step.update({ended.number: facts(ended)}))
        singly = {n: facts(plain.play_one(n)) for n in range(games)}
    finally:
        players.close()
    assert in_step == singly
    assert 0 < sum(bool(faults) for *_, faults, _ in singly.values()) < games
