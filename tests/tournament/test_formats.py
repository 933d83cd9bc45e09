import math
from collections import Counter
from functools import cache
from itertools import combinations
from pathlib import Path
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from simulated import entry, records_of

from arena import load_game
from arena.games.war import War
from arena.tournament.formats.catalog import FORMATS
from arena.tournament.formats.matches import match_points
from arena.tournament.formats.scores import Score, score_of
from arena.tournament.formats.swiss import pair_off
from arena.tournament.model import Tournament
from arena.tournament.roles import roles_of
from arena.tournament.tables import Meeting, Table


def cup(bots, format, game=None, seats=2, **settings):
    entries = tuple(entry(f"b{index:02}") for index in range(bots))
    format = FORMATS[format](*settings.values())
    return Tournament(Path(), "cup", game or load_game("war"), entries, format, seats, games=10)


def count_tables(t):
    return t.format.count_tables(roles_of(t.bots, t.sides))


def names(batch):
    return [bot.name for bot in batch.table.bots]


def lower_name_wins(batch):
    """A judge gives the number of games that the first bot wins."""
    return 10


def by_luck(seed):
    return lambda batch: Random(f"{seed} {batch.table.label} {batch.start}").choice([3, 5, 7])


def hold(tournament, judge=lower_name_wins, seed=1, absent=()):
    """All the meetings and the matches. Checks that each table's games are numbered in one run."""
    held, played = [], Counter()

    def records(meeting):
        """Games that give the points that the judge does, and the opposite scores."""
        assert meeting in held
        wins = judge(meeting)
        places = [[1, 2]] * wins + [[2, 1]] * (10 - wins)
        return [records_of([[0, 1]] * 10, places, meeting.start, scores=places)]

    schedule = tournament.schedule(seed, absent, SimpleNamespace(records=records))
    for batches in tournament.format.rounds(schedule):
        assert batches
        for batch in batches:
            assert (batch.start, len(batch)) == (played[batch.table.label], 10)
            played[batch.table.label] = batch.stop
        held += batches
    return held, schedule.matches


@pytest.mark.parametrize(
    ("tournament", "tables"),
    [
        (cup(6, "round_robin", seats=3), 20),
        (cup(6, "gauntlet", seats=3, challengers=("b01", "b04")), 12),
        (cup(3, "lineup", lineup=((1,), (0, 2), (1, 2, 5))), 6),
        (cup(9, "balanced", seats=4, tables=17), 17),
        (cup(7, "swiss", rounds=4), 12),
        (cup(7, "knockout"), 6),
    ],
)
def test_tables_and_their_sizes_are_known_beforehand(tournament, tables):
    held, _ = hold(tournament)
    assert len({batch.table.label for batch in held}) == count_tables(tournament) == tables
    assert tournament.format.seat_counts(tournament.seats) == sorted({b.table.sides for b in held})
    without, _ = hold(tournament, absent={"b01"})
    assert without
    assert not any("b01" in names(batch) for batch in without)


def test_a_huge_schedule_is_counted_without_being_listed():
    assert count_tables(cup(60, "round_robin", seats=30)) == 118_264_581_564_861_424


def test_a_lineup_leaves_out_a_bot_with_no_copies():
    held, _ = hold(cup(2, "lineup", lineup=((2,), (0, 3))))
    assert [batch.table.label for batch in held] == ["b00*2", "b00*2 b01*3"]


def test_challengers_meet_the_rest_and_not_each_other():
    held, _ = hold(cup(4, "gauntlet", challengers=("b00", "b03")))
    assert {b.table.label for b in held} == {"b00 b01", "b00 b02", "b01 b03", "b02 b03"}


@pytest.mark.parametrize(
    ("bots", "seats", "tables"), [(6, 2, 15), (7, 3, 7), (20, 4, 63), (4, 4, 3), (11, 6, 40)]
)
def test_balanced_tables_even_out_appearances_and_meetings(bots, seats, tables):
    tournament = cup(bots, "balanced", seats=seats, tables=tables)
    held, _ = hold(tournament)
    assert {len(names(batch)) for batch in held} == {seats}
    appearances = Counter(name for batch in held for name in names(batch))
    assert len(appearances) == bots
    assert np.ptp(list(appearances.values())) <= 1
    met = Counter(pair for batch in held for pair in combinations(names(batch), 2))
    # Tables drawn blindly would give a binomial variance: nearly as large as the mean.
    assert np.var([met[pair] for pair in combinations(sorted(appearances), 2)]) < 0.4


@pytest.mark.parametrize("format", ["balanced", "swiss"])
def test_the_seed_decides_the_draw(format):
    tournament = cup(12, format, count=6)
    assert hold(tournament, seed=5) == hold(tournament, seed=5) != hold(tournament, seed=6)


@pytest.mark.parametrize("bots", range(2, 66))
def test_swiss_seats_everyone_once_a_round_with_fair_byes_and_no_rematch(bots):
    held, matches = hold(cup(bots, "swiss", rounds=0 if bots < 20 else 4), by_luck(bots))
    count = matches[-1].round
    for number in range(1, count + 1):
        seated = [name for match in matches if match.round == number for name in match.bots]
        assert len(seated) == len(set(seated)) == bots
    byes = [match.bots[0] for match in matches if len(match.bots) == 1]
    assert len(byes) == len(set(byes)) == count * (bots % 2)
    assert len({batch.table for batch in held}) == len(held)
    assert sum(match_points(matches).values()) == len(matches)


def test_swiss_pairs_bots_on_equal_points():
    _, matches = hold(cup(16, "swiss", rounds=4))
    assert Counter(match_points(matches).values()) == {4: 1, 3: 4, 2: 6, 1: 4, 0: 1}


def test_a_long_swiss_shares_out_its_byes_and_rematches():
    held, matches = hold(cup(3, "swiss", rounds=9), by_luck(0))
    assert set(Counter(m.bots[0] for m in matches if len(m.bots) == 1).values()) == {3}
    assert set(Counter(batch.table for batch in held).values()) == {3}


@settings(derandomize=True, deadline=None, database=None, max_examples=100)
@given(st.integers(2, 11), st.integers(0, 10**6))
def test_swiss_pairing_has_as_few_rematches_as_brute_force_finds(bots, seed):
    rng = np.random.default_rng(seed)
    met = np.triu(rng.choice(3, (bots, bots), p=[0.35, 0.55, 0.1]), 1)
    met += met.T
    byes = rng.integers(0, 2, bots).tolist()

    @cache
    def fewest(left):
        if not left:
            return 0
        return min(met[min(left), b] + fewest(left - {min(left), b}) for b in left - {min(left)})

    everyone = frozenset(range(bots))
    due = [bot for bot in everyone if byes[bot] == min(byes)] if bots % 2 else [None]
    pairs, idle = pair_off(met, sorted(rng.integers(0, 9, bots) / 2)[::-1], byes, Random(seed))
    assert idle in due
    assert sorted(bot for pair in pairs for bot in pair) == sorted(everyone - {idle})
    assert sum(met[pair] for pair in pairs) == min(fewest(everyone - {bot}) for bot in due)


@pytest.mark.parametrize("bots", range(2, 66))
def test_knockout_gives_byes_to_the_best_seeds_and_keeps_them_apart(bots):
    depth = math.ceil(math.log2(bots))
    _, matches = hold(cup(bots, "knockout"))
    byes = sorted((m.round, m.winner) for m in matches if len(m.bots) == 1)
    assert byes == [(1, f"b{seed:02}") for seed in range(2**depth - bots)]
    for number in range(1, depth + 1):
        through = sorted(match.winner for match in matches if match.round == number)
        assert through == [f"b{seed:02}" for seed in range(2 ** (depth - number))]


@pytest.mark.parametrize("bots", range(2, 66))
def test_knockout_puts_out_every_bot_but_one_exactly_once(bots):
    _, matches = hold(cup(bots, "knockout"), by_luck(bots))
    out = set()
    for match in matches:
        assert out.isdisjoint(match.bots)
        out |= set(match.bots) - {match.winner}
        if match.points:
            assert match.points[match.bots.index(match.winner)] == max(match.points)
    assert len(out) == bots - 1
    assert matches[-1].winner not in out


@pytest.mark.parametrize(("play_off", "winner"), [(4, "b01"), (5, "b00")])
def test_a_level_knockout_match_has_a_play_off_and_then_goes_to_the_seed(play_off, winner):
    def judge(batch):
        return play_off if batch.start else 5

    held, (final,) = hold(cup(2, "knockout"), judge)
    assert (len(held), final.winner, sum(final.points)) == (2, winner, 20)
    assert "play-off" in final.note


def test_matches_are_decided_on_the_objective_of_the_game():
    class ForScore(War):
        objective = "score"

    assert hold(cup(2, "knockout", game=ForScore()))[1][0].winner == "b01"


@pytest.mark.parametrize("format", ["swiss", "knockout", "round_robin"])
@pytest.mark.parametrize("absent", [{"b00"}, {"b00", "b01"}])
def test_nothing_is_played_when_too_few_bots_load(format, absent):
    assert hold(cup(2, format), absent=absent) == ([], [])


def test_a_score_shares_a_level_games_point():
    bots, places = [[0, 1], [1, 0], [0, 1], [1, 0]], [[1, 2], [1, 2], [2, 2], [2, 1]]
    games = records_of(bots, places, 10, scores=[[9, 0], [3, 1], [0, 0], [0, 9]])
    score = score_of(Meeting(Table.of(map(entry, "ab")), 11, 13), [games.between(11, 13)])
    assert score == Score({"a": 0.5, "b": 1.5}, {"a": 1, "b": 3})
