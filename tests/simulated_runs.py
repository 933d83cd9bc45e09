"""Whole runs between bots of known skill. Only the games are made up, from the TrueSkill model:
the formats, the repeats, the ratings and the intervals are Arena's own."""

import zlib
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.special import ndtr, ndtri
from simulated import BETA, description_of, entry, records_of

from arena import load_game
from arena.analysis.standings import summarise
from arena.hashing import hashed
from arena.store.stored_run import StoredTable
from arena.tournament.deals import Deals
from arena.tournament.model import Tournament


class SimulatedRun:
    """A table of none but `unvarying` bots repeats its games. If `seats_matter`, each seating of
    such a table has a game of its own; otherwise all have the same one.

    A seat's score is the share of its rivals that it finished ahead of.
    """

    folder = Path()

    def __init__(self, format, skills, seats, games, seed, unvarying=(), seats_matter=True):
        self.skills, self.seed = skills, seed
        self.unvarying, self.seats_matter = set(unvarying), seats_matter
        self.description = description_of("cup", skills, format=format.name, finished=True)
        self.played = defaultdict(dict)
        bots = tuple(map(entry, skills))
        t = Tournament(Path(), "cup", load_game("war"), bots, format, seats, games)
        for meetings in format.rounds(t.schedule(seed, (), self)):
            for part in (part for meeting in meetings for part in meeting.parts()):
                self.played[stored(part.table)][part.start] = self._play(part)

    def _play(self, batch):
        table, numbers = batch.table, np.arange(batch.start, batch.stop)
        deals, names = Deals(self.seed, table), [bot.name for bot in table.bots]
        bots = np.array([deals.seating(number) for number in numbers.tolist()])
        draws = numbers + 1
        if self.unvarying.issuperset(names):
            draws = hashed(*bots.T) if self.seats_matter else 0 * numbers
        key = np.full(bots.shape, zlib.crc32(f"{self.seed} {table.label}".encode()))
        bits = hashed(key, draws[:, None], bots)
        luck = ndtri(((bits >> np.uint64(12)) + 0.5) / 2**52)
        shown = np.array([self.skills[name] for name in names])[bots] + BETA * luck
        behind = (shown[:, None, :] > shown[:, :, None]).sum(axis=2)
        digests = hashed(*bits.T) & ~np.uint64(0xFF) | bits.sum(axis=1) & np.uint64(0xFF)
        scores = 1 - behind / (table.sides - 1)
        return records_of(bots, 1 + behind, batch.start, scores, digests=digests)

    # As the store is to a format

    def planned(self, bots):
        return []

    def plan(self, meetings):
        pass

    def records(self, of):
        if isinstance(of, StoredTable):
            return [records for _, records in sorted(self.played[of].items())]
        return [self.played[stored(of.table)][part.start] for part in of.parts()]

    # As a stored run is to the results

    def tables(self):
        return sorted(self.played, key=lambda table: table.label)

    def judged(self):
        """The leaderboard, with each bot's true skill, and its expected score at its tables."""
        board = summarise(self).leaderboard.set_index("bot")
        expected = defaultdict(float)
        for table, batches in self.played.items():
            skills = np.array([self.skills[name] for name in table.names])
            shares = (ndtr((skills[:, None] - skills) / (2**0.5 * BETA)).sum(axis=1) - 0.5) / (
                table.sides - 1
            )
            for name, share in zip(table.names, shares):
                expected[name] += share * sum(map(len, batches.values()))
        board["skill"] = board.index.map(self.skills)
        board["skill"] += 25 - board["skill"].mean()
        board["expected"] = board.index.map(expected) / board["games"]
        return board


def stored(table):
    return StoredTable(table.label, tuple(bot.name for bot in table.bots), table.copies)


def shuffled_field(bots, span, seed):
    """Skills evenly spread over `span`, in no order of names."""
    skills = np.random.default_rng(seed).permutation(np.linspace(-span / 2, span / 2, bots))
    return {f"bot{index:04}": 25 + skill for index, skill in enumerate(skills)}


def coverages(runs, format, bots, span, seats, games, unvarying=0.0, seats_matter=True):
    """How often the 95% intervals hold the true skill, and how often the expected score."""
    held = []
    for seed in range(runs):
        skills = shuffled_field(bots, span, seed)
        fixed = list(skills)[: round(unvarying * bots)]
        board = SimulatedRun(format, skills, seats, games, seed, fixed, seats_matter).judged()
        skill = abs(board["mu"] - board["skill"]) < 1.96 * board["sigma"]
        score = board["expected"].between(board["score_low"], board["score_high"])
        held.append((skill.mean(), score.mean()))
    return tuple(np.mean(held, axis=0))


def rank_error(runs, format, bots, span, seats=2):
    """How many places a bot is from its true rank on average, and the standard error of that."""
    errors = []
    for seed in range(runs):
        board = SimulatedRun(format, shuffled_field(bots, span, seed), seats, seats, seed).judged()
        errors.append(abs(board["rank"] - board["skill"].rank(ascending=False)).mean())
    return np.mean(errors), np.std(errors, ddof=1) / runs**0.5
