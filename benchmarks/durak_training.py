"""Trains the network of the Durak bot `self_taught` by self-play, with PPO.

    OPENBLAS_NUM_THREADS=1 python -m benchmarks.durak_training WEIGHTS.npz

The policy sees only views. Its critic, which is not shipped, also sees the rival's hand: that
takes much of the luck of the deal out of the updates.
"""

import argparse
import time
from itertools import pairwise
from random import Random
from typing import NamedTuple

import numpy as np

from arena.games.durak import Durak
from arena.games.durak.cards import cards_of
from arena.games.durak.state import DurakState
from bots.durak.self_taught.features import Array, describe, grids, mask, rival_of, summary
from bots.durak.self_taught.network import forward, join

GAMES_A_ROUND = 500
MINIBATCH = 1024
HIDDEN = (128, 64)
TRACE_DECAY = 0.8
CLIP = 0.2


class Learner:
    """A network, with backpropagation and Adam."""

    def __init__(self, inputs: int, rng: np.random.Generator) -> None:
        self.weights: list[Array] = []
        for rows, columns in pairwise((inputs, *HIDDEN, 1)):
            scale = (2 / rows) ** 0.5 if columns > 1 else 0.01
            matrix = rng.normal(0, scale, (rows, columns))
            self.weights += matrix.astype(np.float32), np.zeros(columns, np.float32)
        self.means = [np.zeros_like(each) for each in self.weights]
        self.squares = [np.zeros_like(each) for each in self.weights]
        self.steps = 0

    def descend(self, layers: list[Array], slope: Array, rate: float) -> None:
        """`slope` is the derivative of the loss by each row's score."""
        self.steps += 1
        rate *= (1 - 0.999**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        slope = slope.astype(np.float32)[:, None]
        for depth in reversed(range(len(layers) - 1)):
            gradients = layers[depth].T @ slope, slope.sum(0)
            if depth:
                slope = slope @ self.weights[2 * depth].T
                slope *= layers[depth] > 0
            for at, gradient in enumerate(gradients, 2 * depth):
                # The small constants keep idle weights' averages from going denormal, and slow.
                self.means[at] += 0.1 * (gradient - self.means[at]) + 1e-20
                self.squares[at] += 0.001 * (gradient * gradient - self.squares[at]) + 1e-20
                self.weights[at] -= rate * self.means[at] / (np.sqrt(self.squares[at]) + 1e-8)


class Decisions(NamedTuple):
    situations: Array
    secrets: Array
    counts: Array
    actions: Array
    chosen: Array
    log_chances: Array
    players: Array
    """The game's number times six, plus the seat."""


def deal(rng: Random) -> DurakState:
    """Mostly the standard game for two, and otherwise any other."""
    game, seats = Durak(max_bouts=60), 2
    if rng.random() < 0.25:
        game = Durak(rng.choice((24, 36, 36, 36, 52)), rng.random() < 0.4, max_bouts=60)
        seats = rng.randint(2, game.max_seats)
    state = game.start(seats)
    deck = list(state.pieces())
    rng.shuffle(deck)
    for card in deck:
        state.apply(card)
    return state


def log_softmax(scores: Array, counts: Array) -> Array:
    starts = np.cumsum(counts) - counts
    shifted = scores - np.repeat(np.maximum.reduceat(scores, starts), counts)
    logs: Array = shifted - np.repeat(np.log(np.add.reduceat(np.exp(shifted), starts)), counts)
    return logs


def has_choice(state: DurakState) -> bool:
    """Play on to the next real choice. Forfeits are left to the endgame search."""
    while state.movers():
        legal = state.legal_actions(state.turn)
        if len(legal) > 1 and state.phase != "settle":
            return True
        state.apply(legal[0])
    return False


def self_play(states: list[DurakState], policy: Learner, rng: np.random.Generator) -> Decisions:
    steps = []
    live = list(enumerate(states))
    while live := [(number, state) for number, state in live if has_choice(state)]:
        views = [state.view(state.turn) for _, state in live]
        situations, actions = describe(views, [state.options.transfer for _, state in live])
        counts = np.array([len(view.legal_actions) for view in views])
        starts = np.cumsum(counts) - counts
        scores = forward(policy.weights, join(situations, actions, counts))[-1][:, 0]
        logs = log_softmax(scores, counts)
        noisy = logs + rng.gumbel(size=len(logs))
        best = np.flatnonzero(noisy == np.repeat(np.maximum.reduceat(noisy, starts), counts))
        chosen = best[np.searchsorted(best, starts)] - starts
        secrets, players = [], []
        for (number, state), view, index in zip(live, views, chosen.tolist()):
            secrets.append(mask(cards_of(state.hands[rival_of(view)]), view.trumps))
            players.append(6 * number + view.seat)
            state.apply(view.legal_actions[index])
        told = summary(grids(secrets))
        steps.append((situations, told, counts, actions, chosen, logs[starts + chosen], players))
    return Decisions(*map(np.concatenate, zip(*steps)))


def returns(states: list[DurakState], players: Array, values: Array) -> Array:
    """For each decision, a blend of that player's later values and its final score."""
    ahead = {
        6 * number + seat: score
        for number, state in enumerate(states)
        for seat, score in enumerate(state.standing().scores)
    }
    targets = []
    for player, value in zip(players[::-1].tolist(), values[::-1].tolist()):
        targets.append(ahead[player])
        ahead[player] = value + TRACE_DECAY * (ahead[player] - value)
    return np.array(targets[::-1], np.float32)


def learn(
    states: list[DurakState],
    policy: Learner,
    critic: Learner,
    rng: np.random.Generator,
    left: float,
) -> float:
    """Play the games and update both networks; `left` falls from 1 to 0. Returns the entropy."""
    played = self_play(states, policy, rng)
    rate, curiosity = 1e-3 * left + 2e-5, 0.03 * left + 0.005
    judged = np.hstack([played.situations, played.secrets])
    values = forward(critic.weights, judged)[-1][:, 0]
    targets = returns(states, played.players, values)
    advantages = (targets - values) / (targets - values).std()
    firsts = np.cumsum(played.counts) - played.counts
    for batch in np.array_split(rng.permutation(len(values)), 1 + len(values) // MINIBATCH):
        layers = forward(critic.weights, judged[batch])
        critic.descend(layers, (layers[-1][:, 0] - targets[batch]) / len(batch), rate)

        counts = played.counts[batch]
        starts = np.cumsum(counts) - counts
        rows = np.repeat(firsts[batch] - starts, counts) + np.arange(counts.sum())
        inputs = join(played.situations[batch], played.actions[rows], counts)
        layers = forward(policy.weights, inputs)
        logs = log_softmax(layers[-1][:, 0], counts)
        chances, chosen = np.exp(logs), starts + played.chosen[batch]
        ratios = np.exp(logs[chosen] - played.log_chances[batch])
        pull = advantages[batch] * ratios * ((ratios - 1) * np.sign(advantages[batch]) < CLIP)
        entropy = -np.add.reduceat(chances * logs, starts)
        slope = chances * (np.repeat(pull + curiosity * entropy, counts) + curiosity * logs)
        slope[chosen] -= pull
        policy.descend(layers, slope / len(batch), rate)
    return float(entropy.mean())


def main() -> None:
    parser = argparse.ArgumentParser(description="Train self_taught's network by self-play.")
    parser.add_argument("weights", help="the .npz file to write")
    parser.add_argument("--games", type=int, default=400_000)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    dealer, rng = Random(args.seed), np.random.default_rng(args.seed)
    state = deal(dealer)
    situation, action = describe([state.view(state.turn)], [False])
    policy = Learner(situation.shape[1] + action.shape[1], rng)
    critic = Learner(situation.shape[1] + summary(grids([0])).shape[1], rng)
    rounds = max(1, args.games // GAMES_A_ROUND)
    for done in range(1, rounds + 1):
        states = [deal(dealer) for _ in range(GAMES_A_ROUND)]
        entropy = learn(states, policy, critic, rng, 1 - (done - 1) / rounds)
        if done % 20 == 0 or done == rounds:
            np.savez(args.weights, *[each.astype(np.float16) for each in policy.weights])
            games, seconds = done * GAMES_A_ROUND, time.process_time()
            print(f"{games:,} games, entropy {entropy:.2f}, {seconds:.0f} CPU s", flush=True)


if __name__ == "__main__":
    main()
