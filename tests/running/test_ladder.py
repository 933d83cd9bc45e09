from collections import Counter

import numpy as np
import pytest
from simulated_runs import SimulatedRun, rank_error, shuffled_field

from arena import ArenaError
from arena.running.runner import Watcher, run_tournament
from arena.tournament.formats.balanced import Balanced
from arena.tournament.formats.ladder import FIRST_GAMES, Ladder

KEYS = {"game": {"name": "pig", "goal": 15}, "format": "ladder", "trusted": True, "budget": 120}


def holds_at(space, name, limit):
    space.bot(name, f'return "hold" if view.total >= {limit} else "roll"', game="pig")


@pytest.fixture
def field(space):
    for limit in (1, 3, 6, 9, 12, 15, 18):
        holds_at(space, f"at_{limit}", limit)
    return space


def games_of(space, run=None):
    """By bot, and as a set of rows."""
    rows = space.export(run=run).splitlines()[1:]
    return Counter(row.split(",")[3] for row in rows), set(rows)


@pytest.mark.slow
def test_the_games_are_the_same_for_any_workers_and_however_the_budget_was_reached(field):
    assert field.played("whole", **KEYS, workers=2) == 120
    steps = [field.played(**KEYS | {"budget": budget}) for budget in (50, 76, 120, 76, 120)]
    assert steps == [50, 26, 44, 0, 0]
    assert field.export() == field.export("whole") and field.csvs() == field.csvs("whole")
    assert field.export(run=4) == field.export(run=2)


@pytest.mark.slow
@pytest.mark.parametrize("games", [2, 3])
def test_an_interrupted_run_resumes_to_the_same_games(field, games):
    class Interrupts(Watcher):
        left = 11

        def played(self, games):
            self.left -= 1
            if not self.left:
                raise KeyboardInterrupt

    keys = KEYS | {"games": games}
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            run_tournament(field.read(**keys, workers=2), Interrupts())
    assert 0 < field.played(**keys) < field.played("whole", **keys)
    assert field.export() == field.export("whole")


def test_a_new_bot_gets_its_first_games_and_all_the_others_keep_counting(field):
    field.played(**KEYS)
    before = games_of(field)[1]
    holds_at(field, "new", 10)
    assert field.played(**KEYS) == FIRST_GAMES
    counts, rows = games_of(field)
    assert counts["new"] == FIRST_GAMES and rows > before
    assert field.played(**KEYS) == 0


def test_a_new_version_catches_up_and_undoing_it_plays_nothing(field):
    field.played(**KEYS)
    counts, before = games_of(field)
    holds_at(field, "at_9", 10)
    assert field.played(**KEYS) == counts["at_9"]
    now, rows = games_of(field)
    assert now["at_9"] >= 0.7 * counts["at_9"]
    assert rows > {row for row in before if "at_9" not in row}
    holds_at(field, "at_9", 9)
    assert field.played(**KEYS) == 0 and field.export() == field.export(run=1)


def test_fresh_plays_the_same_ladder_again_and_prune_keeps_it_whole(field):
    assert field.played(**KEYS) == field.played(**KEYS, fresh=True) == 120
    assert field.export() == field.export(run=1)
    field.cli("prune", "cup", "--keep", 1)
    assert field.played(**KEYS) == 0


@pytest.mark.parametrize(("bots", "seats"), [(2, 2), (31, 2), (7, 6), (20, 3)])
def test_the_budget_is_met_and_no_bot_starves(bots, seats):
    run = SimulatedRun(Ladder(60 * seats), shuffled_field(bots, 60, 0), seats, seats, 0)
    games = run.judged()["games"]
    assert games.sum() == 60 * seats * seats and np.ptp(games) <= seats


def test_a_budget_too_small_for_the_field_still_seats_everyone():
    assert SimulatedRun(Ladder(1), shuffled_field(9, 9, 0), 2, 2, 0).judged()["games"].min() == 2


def test_bots_that_never_vary_are_given_new_rivals():
    skills = shuffled_field(20, 35, 0)
    met = [len(SimulatedRun(Ladder(300), skills, 2, 2, 0, fixed).played) for fixed in (skills, ())]
    assert met[0] > 1.3 * met[1]


@pytest.mark.slow
def test_it_needs_fewer_games_than_balanced_tables():
    assert rank_error(10, Ladder(1200), 60, 35)[0] < rank_error(10, Balanced(900), 60, 35)[0]


@pytest.mark.slow
def test_among_near_equals_it_meets_as_many_rivals_as_random_tables_do():
    ladder = SimulatedRun(Ladder(1800), shuffled_field(60, 0, 0), 2, 2, 0)
    pairs = 60 * 59 / 2
    assert len(ladder.played) > 0.9 * pairs * (1 - (1 - 1 / pairs) ** 900)


def test_its_keys_are_checked_and_an_unfair_ranking_is_told(field):
    with pytest.raises(ArenaError, match='a ladder needs the key "budget"'):
        field.read(game="pig", format="ladder")
    with pytest.raises(ArenaError, match='Add "format: ladder"'):
        field.read(game="pig", budget=10)
    assert field.read(**KEYS).games == 2 and not field.read(**KEYS).notices
    assert "does not rank them fairly" in field.read(**KEYS, rank_by="wins").notices[0]
