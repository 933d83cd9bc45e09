"""`games`, `moves` and `arena.results`."""

import io
from random import Random

import pandas as pd
import pytest
from notebooks import DILEMMA

import arena
from arena import ArenaError
from arena.analysis.move_rows import moves_by_the_rules, moves_of_a_matrix
from arena.tournament.deals import draw

PAYS = {("cooperate", "cooperate"): 3, ("defect", "cooperate"): 5, ("defect", "defect"): 1}
KEEP = {"trusted": True, "moves": "all"}


def test_games_is_the_export(space):
    space.bot("shaky", "return 1 / 0 if self.rng.random() < 0.02 else view.hand[0]")
    games = space.run(bots=["shaky", "dummie", "lowest"], seats=3, games=6, trusted=True).games
    exported = pd.read_csv(io.StringIO(space.export()), keep_default_na=False)
    pd.testing.assert_frame_equal(games, exported, check_dtype=False)
    assert set(games.fault) == {"", "crash"}


def test_under_noise_moves_has_what_was_chosen_and_what_was_scored(space):
    game = DILEMMA | {"rounds": 30, "noise": 0.2, "end_chance": 0.05}
    results = space.run(game=game, bots=["tit_for_tat", "defector"], games=20)
    moves = results.moves
    assert list(moves.columns) == ["game_id", "turn", "seat", "bot", "action", "chosen"]
    assert set(moves.query("bot == 'defector'").chosen) == {"defect"}
    assert 0.1 < (moves.action != moves.chosen).mean() < 0.3
    for row in results.games.itertuples():
        own = moves.query("game_id == @row.game_id and seat == @row.seat")
        other = list(moves.query("game_id == @row.game_id and seat != @row.seat").action)
        assert list(own.turn) == list(range(1, row.rounds + 1)) and set(own.bot) == {row.bot}
        assert sum(PAYS.get(pair, 0) for pair in zip(own.action, other)) == row.score
        if row.bot == "tit_for_tat":
            assert list(own.chosen) == ["cooperate", *other[:-1]]


def test_a_matrixs_rows_are_those_that_its_rules_give(space):
    # Its labels are also chance's own words.
    file = space.write("m.yaml", "matrix: {stands: [1, 2, 3], ends: [4, 5, 6], 0 ends: [7, 8, 9]}")
    for options in ({}, {"noise": 0.4, "end_chance": 0.02}):
        game, rng, moves = arena.load_game(file, rounds=40, **options), Random(1), []
        state = game.start(2)
        while state.outcome() is None:
            step = [rng.choice(state.legal_actions(seat)) for seat in state.movers()]
            state.apply(*(step := step or [draw(state.chances(), rng.random())]))
            moves += step
        fast, plain = moves_of_a_matrix(game, 2, moves), moves_by_the_rules(game, 2, moves)
        assert [list(column) for column in (*fast[:3], fast.chosen)] == [*plain[:3], plain.chosen]
        assert fast.played == [action for actions in state.view(0).history for action in actions]


def test_numbers_stay_numbers_and_chance_has_no_rows(space):
    results = space.run(game="nim_rand", bots=["uniform", "hasty"], games=6, **KEEP)
    assert set(results.moves.bot) == {"uniform", "hasty"}
    war = space.run("war", bots=["lowest", "dummie"], games=2, **KEEP).moves
    assert war.action.dtype == "int64" and war.action.equals(war.chosen)
    assert list(war.query("turn == 1 and bot == 'lowest'").action) == [2, 2]


def test_a_move_of_the_opening_or_of_the_referee_is_no_bots(space):
    moves = space.run(
        game=DILEMMA, bots=["cooperator", "defector"], games=4, openings=3, **KEEP
    ).moves
    assert set(moves[moves.bot.isna()].turn) == {1, 2, 3} and len(moves) == 80
    assert set(moves.query("bot == 'cooperator'").action) == {"cooperate"}
    space.bot("quits", "return 1 / 0 if view.round > 2 else view.hand[0]")
    moves = space.run(bots=["quits", "dummie", "lowest"], seats=3, games=1, **KEEP).moves
    seat = moves.query("bot == 'quits'").seat.iloc[0]
    assert set(moves[moves.bot.isna()].seat) == {seat}
    assert moves.query("bot == 'quits'").turn.max() + 1 == moves[moves.bot.isna()].turn.min()


def test_moves_that_were_not_kept_raise_and_name_the_key(space):
    results = space.run(game=DILEMMA, bots=["cooperator", "defector"], games=4, trusted=True)
    with pytest.raises(ArenaError, match='"moves: all"'):
        _ = results.moves
    assert len(results.games) == 8


def test_a_result_reads_its_own_run_after_a_later_one_and_from_another_folder(space, monkeypatch):
    first = space.run(game=DILEMMA, bots=["cooperator", "defector"], games=2, trusted=True)
    space.run(game=DILEMMA, bots=["grudger", "defector"], games=4, trusted=True)
    assert set(arena.results("cup").games.bot) == {"grudger", "defector"}
    assert arena.results("cup", run=1).leaderboard.equals(first.leaderboard)
    with pytest.raises(ArenaError, match=r'no results named "cap".* Did you mean "cup"'):
        arena.results("cap")
    monkeypatch.chdir(space.root.parent)
    assert set(first.games.bot) == set(first.moves.bot) == {"cooperator", "defector"}


def test_in_a_notebook_a_result_is_its_leaderboard_and_a_bots_words_stay_text(space):
    space.bot("rude", "raise ValueError('<script>alert(1)</script>')")
    page = space.run(bots=["rude", "dummie"], games=2, trusted=True)._repr_html_()
    assert "<td>dummie</td>" in page and "rude has 2 faults" in page
    assert "<script>" not in page and "&lt;script&gt;" in page
