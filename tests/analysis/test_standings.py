import csv
import io
import statistics
import subprocess
import sys
from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest
from scipy.stats import binomtest
from simulated import field, play, records_of, results_of, round_robin, table_of, write_store

from arena.analysis.csv_files import write_csvs
from arena.cli.standings import show
from arena.tournament.formats.matches import Match
from arena.tournament.records import SeatFault
from arena.tournament.tables import game_id

DUEL = table_of(a=1, b=1)


@pytest.fixture(scope="module")
def mixed():
    """Copies, ties, uneven scores, and a table whose bots are not in the order of their names."""
    rng, skills = np.random.default_rng(0), {"a": 28, "b": 25, "c": 22}
    played = {}
    for table in (DUEL, table_of(c=3, a=1, b=2), table_of(b=1, c=4)):
        games = play(table, skills, 90, rng, margin=1.5)
        games.scores = rng.normal(size=games.scores.shape)
        games.rounds = rng.integers(1, 500, len(games))
        played[table] = [games]
    return played


def each_game(played):
    for table, (records,) in played.items():
        for row in range(len(records)):
            names = [table.names[bot] for bot in records.bots[row]]
            winner = names[records.winners[row]] if records.winners[row] >= 0 else None
            seats = list(zip(names, records.places[row], records.scores[row]))
            yield table, seats, winner, int(records.rounds[row])


def test_leaderboard_agrees_with_counting_game_by_game(mixed, tmp_path):
    board = results_of(tmp_path / "cup", mixed).leaderboard
    assert board.bot.tolist() == ["a", "b", "c"]
    for row in board.itertuples():
        ends, scores = Counter(), []
        for _, seats, winner, _ in each_game(mixed):
            if own := [(place, score) for name, place, score in seats if name == row.bot]:
                drew = winner is None and min(own)[0] == 1
                ends["wins" if winner == row.bot else "draws" if drew else "losses"] += 1
                scores += [score for _, score in own]
        assert ends == {"wins": row.wins, "draws": row.draws, "losses": row.losses}
        assert row.games == ends.total()
        assert row.mean_score == pytest.approx(statistics.mean(scores), abs=1e-6)
        assert row.rating == pytest.approx(row.mu - 3 * row.sigma, abs=1e-9)


def test_pairs_agree_with_comparing_seat_by_seat(mixed, tmp_path):
    expected = Counter()
    for _, seats, _, _ in each_game(mixed):
        copies = Counter(name for name, _, _ in seats)
        for (a, here, _), (b, there, _) in product(seats, seats):
            result = "ahead" if here < there else "level" if here == there else "behind"
            if a != b:
                expected[a, b, result] += 1 / copies[a] / copies[b]
    pairs = results_of(tmp_path / "cup", mixed).pairs.set_index(["bot", "opponent"])
    assert pairs.stack().to_dict() == pytest.approx(dict(expected), abs=1e-6)


def test_tables_agree_with_scipy_and_the_statistics_module(mixed, tmp_path):
    tables = results_of(tmp_path / "cup", mixed).tables
    assert len(tables) == 7
    for row in tables.itertuples():
        won = [n for t, _, w, n in each_game(mixed) if (t.label, w) == (row.table, row.bot)]
        interval = binomtest(len(won), 90).proportion_ci(method="wilson")
        assert (row.win_low, row.win_high) == pytest.approx(tuple(interval), abs=1e-6)
        assert row.rounds_to_win == pytest.approx(statistics.mean(won), abs=1e-4)
        assert row.rounds_to_win_sd == pytest.approx(statistics.stdev(won), abs=1e-4)


def test_wins_are_counted_by_seat(tmp_path):
    games = records_of([[0, 1], [1, 0], [0, 1], [1, 0]], [[1, 2], [1, 2], [2, 1], [1, 1]])
    seat_wins = results_of(tmp_path / "cup", {DUEL: [games]})._details.seat_wins
    assert seat_wins.to_numpy().tolist() == [[2, 0, 4, 2], [2, 1, 4, 1]]


@pytest.mark.parametrize("ratings", ["trueskill", "trueskill_online", "elo"])
def test_csvs_do_not_depend_on_where_batches_were_cut_or_when_they_came(mixed, tmp_path, ratings):
    def cut(games):
        for start, stop in reversed(list(pairwise([0, 1, 8, 50, 90]))):
            columns = (games.bots, games.places, games.scores, games.rounds)
            bots, places, scores, rounds = (column[start:stop] for column in columns)
            yield records_of(bots, places, start, scores, rounds)

    def written(folder, played):
        write_csvs(results_of(folder / "cup", played, ratings=ratings), folder / "cup")
        return {path.name: path.read_bytes() for path in folder.rglob("*.csv")}

    whole = written(tmp_path / "whole", mixed)
    assert set(whole) == {"cup.csv", "tables.csv", "pairs.csv", "faults.csv", "times.csv"}
    assert written(tmp_path / "cut", {t: cut(g) for t, (g,) in reversed(mixed.items())}) == whole


def test_an_unfinished_run_with_a_gap_names_the_right_game(tmp_path):
    late = records_of([[1, 0]], [[2, 1]], start=49, faults=[SeatFault(49, 0, "crash", "oops")])
    played = {DUEL: [records_of([[0, 1]], [[1, 2]]), late]}
    results = results_of(tmp_path / "cup", played)
    assert results.faults.to_numpy().tolist() == [["b", game_id("a b", 49), "crash", "oops"]]


def test_bots_without_games_come_last_and_unrated(tmp_path):
    played = {table_of(NA=1, z=1): [records_of([[0, 1]], [[1, 2]], scores=[[1, -1e-9]])]}
    results = results_of(tmp_path / "cup", played, idle=["b", "a"], unloadable={"a": "=1+1\x1b"})
    write_csvs(results, tmp_path / "cup")
    lines = (tmp_path / "cup.csv").read_text().splitlines()
    assert lines[1].startswith("1,NA,")
    assert lines[2].endswith(",1,0,0,1,0.000000,0.000000,0,0.000000,1.000000,")
    assert lines[3:] == [",b,,,,0,0,0,0,,,0,,,", ",a,,,,0,0,0,0,,,1,,,"]
    assert (tmp_path / "cup/faults.csv").read_text().splitlines()[1] == "a,,load,'=1+1\\x1b"


def test_a_run_with_no_games_has_empty_tables(tmp_path):
    results = results_of(tmp_path / "cup", {}, unloadable={"a": "broken"})
    write_csvs(results, tmp_path / "cup")
    assert (tmp_path / "cup/pairs.csv").read_text() == "bot,opponent,ahead,level,behind\n"
    assert results.leaderboard["rank"].isna().tolist() == [True]


def test_seats_that_all_faulted_lose(tmp_path):
    board = results_of(tmp_path / "cup", {DUEL: [records_of([[0, 1]], [[2, 2]])]}).leaderboard
    assert board[["rank", "draws", "losses"]].to_numpy().tolist() == [[1, 0, 1], [1, 0, 1]]


@pytest.mark.parametrize(
    ("rank_by", "first"), [("rating", "a"), ("wins", "a"), ("score", "b"), ("matches", "b")]
)
def test_rank_by_chooses_the_order(tmp_path, rank_by, first):
    games = records_of([[0, 1]] * 3, [[1, 2], [1, 2], [2, 1]], scores=[[1, 0], [1, 0], [0, 9]])
    matches = [Match(1, ["a", "b"], [2, 9], "b")]
    results = results_of(tmp_path / "cup", {DUEL: [games]}, rank_by=rank_by, matches=matches)
    assert results.leaderboard.bot[0] == first
    assert results.leaderboard["rank"].tolist() == [1, 2]


def test_a_round_robin_of_30_bots_is_ranked_by_skill(tmp_path):
    skills = field(30, 2)
    results = results_of(tmp_path / "cup", round_robin(skills, 2, 60, np.random.default_rng(1)))
    assert results.leaderboard.bot.tolist() == list(skills)[::-1]


def test_standings_show_markup_and_escapes_as_text(tmp_path, capsys):
    show(results_of(tmp_path / "cup", {}, unloadable={"[red]a": "[/b] \x1b[2J"}))
    printed = capsys.readouterr().out
    assert printed.count("[red]a") == 2
    assert "[/b] \\x1b[2J" in printed


def test_commands_print_the_standings_and_every_seat(tmp_path):
    faults = [SeatFault(1, 0, "timeout", "slow")]
    games = records_of([[0, 1], [1, 0]], [[1, 1], [2, 1]], rounds=[7, 9], faults=faults)
    write_store(tmp_path / "leaderboard/cup", {DUEL: [games]})

    def arena(*words):
        command = [sys.executable, "-m", "arena", *words]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert "cup: 2 games of war" in arena("leaderboard", "cup").stdout
    rows = list(csv.reader(io.StringIO(arena("export", "cup").stdout)))
    assert ",".join(rows[0]) == "game_id,table,seat,bot,place,score,rounds,reason,fault"
    assert len(rows) == 5
    assert ",".join(rows[3]) == f"{game_id('a b', 1)},a b,0,b,2,0.000000,9,finished,timeout"
    missing = arena("export", "cap")
    assert (missing.returncode, missing.stdout) == (2, "")
    assert 'Did you mean "cup"' in missing.stderr
