"""The kernel against `WarState`, stepped in plain Python."""

import random

import pytest
from war_tables import WarTable

from arena import load_game
from arena.compiled import engine, qualifies
from arena.games.war import War

PUBLISHED = ["dummie", "lowest", "highest", "simple_minded", "simple_minded_literal"]


def test_random_tables_give_the_games_of_the_python_rules():
    rng, reasons = random.Random(1), set()
    for seed in range(60):
        seated = rng.choices(PUBLISHED, k=rng.choice([2, 2, 3, 4, 7, 15]))
        limit = rng.choice([1, 12, 60, 400])
        table = WarTable(seated, seed=seed, stop_early=rng.random() < 0.5, max_rounds=limit)
        reasons.update(table.assert_same(4, start=rng.choice([0, 0, 1, 37])))
    assert reasons == {"all_out", "last_in", "max_rounds", "stop_early"}


def test_the_largest_table_gives_the_same_games():
    seated = ["simple_minded"] + ["dummie"] * (War.max_seats - 1)
    WarTable(seated, max_rounds=40).assert_same(2)


def test_a_crowd_is_played_to_its_end():
    table = WarTable(["simple_minded"] + ["dummie"] * 60, stop_early=True)
    assert "last_in" in table.assert_same(2)


def test_stop_early_comes_before_max_rounds():
    seated = ["lowest", "dummie", "dummie", "dummie"]
    records, _ = WarTable(seated, stop_early=True).compiled(1)
    assert records.reasons == ["stop_early"]
    limited = WarTable(seated, stop_early=True, max_rounds=int(records.rounds[0]))
    assert limited.assert_same(1) == ["stop_early"]


def test_a_game_longer_than_the_log_keeps_all_its_moves(monkeypatch):
    monkeypatch.setattr(engine, "_FIRST_LOG_SIZE", 5)
    WarTable(["dummie"] * 3).assert_same(3)


@pytest.mark.parametrize(
    ("game", "asks", "disabled", "expected"),
    [
        ("war", True, "0", True),
        ("war", False, "0", False),
        ("war", True, "1", False),
        ("pig", True, "0", False),
    ],
)
def test_a_table_qualifies_when_game_and_bots_do(monkeypatch, game, asks, disabled, expected):
    bots = WarTable(["dummie", "lowest"]).bots
    bots[1].cls.compiled = asks
    monkeypatch.setenv("NUMBA_DISABLE_JIT", disabled)
    assert qualifies(load_game(game), bots) is expected
