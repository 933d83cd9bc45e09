"""Six classic strategies under noise: their exact scores, and Arena's."""

import numpy as np
from notebooks import DILEMMA

ROUNDS, NOISE = 50, 0.05
PAYS = np.array([[3, 0], [5, 1]])
# From what a strategy remembers, its chance of defecting. It remembers its own last action, the
# other's, and whether the other has ever defected. 1 stands for defecting.
STRATEGIES = {
    "cooperator": lambda own, other, wronged: 0,
    "defector": lambda own, other, wronged: 1,
    "tit_for_tat": lambda own, other, wronged: other,
    "grudger": lambda own, other, wronged: wronged,
    "win_stay_lose_shift": lambda own, other, wronged: own ^ other,
    "coin_flipper": lambda own, other, wronged: 0.5,
}


def exact_score(bot, opponent, noise=NOISE):
    """By the Markov chain over both seats' memories."""
    states, score = {(0, 0, 0, 0): 1.0}, 0.0
    for _ in range(ROUNDS):
        following = {}
        for (a, b, b_has, a_has), chance in states.items():
            meant = STRATEGIES[bot](a, b, b_has), STRATEGIES[opponent](b, a, a_has)
            p, q = (each * (1 - noise) + (1 - each) * noise for each in meant)
            for x, y in np.ndindex(2, 2):
                weight = chance * (p if x else 1 - p) * (q if y else 1 - q)
                key = x, y, b_has | y, a_has | x
                following[key] = following.get(key, 0) + weight
                score += weight * PAYS[x, y]
        states = following
    return score


def run(space, games, **keys):
    game = DILEMMA | {"rounds": ROUNDS, "noise": NOISE}
    return space.run(game=game, bots=list(STRATEGIES), games=games, self_play=True, **keys)


def scores_by_pair(results):
    """For each bot and opponent: the mean score, and its standard error. A deal is one draw."""
    games = results.games
    deals = games.game_id.str.rpartition("-")[2].astype(int) // 2
    by_deal = games.groupby(["table", "bot", deals]).score.mean().groupby(["table", "bot"])
    found = {}
    for (table, bot), scores in by_deal:
        others = [name for name in table.removesuffix("*2").split() if name != bot]
        found[bot, (others or [bot])[0]] = scores.mean(), scores.sem()
    return found
