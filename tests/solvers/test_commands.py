import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

import arena
from arena.cli.app import app
from arena.solvers.plotting import payoff_lines

EXAMPLES = Path(__file__).parents[2] / "tournaments" / "games"


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def output(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def test_solve_lists_the_pure_strategies_of_the_small_tree():
    found = json.loads(output("solve", EXAMPLES / "small_tree.yaml", "--method=matrix", "--json"))
    assert found["strategies"] == [["LL", "LR", "RL", "RR"], ["L", "M", "R"]]
    assert found["matrix"] == [[7, 3, -1], [7, 3, 4], [2, 2, 2], [2, 2, 2]]
    assert (found["value"], found["method"]) == (3, "saddle_point")


def test_solve_prints_the_method_the_matrix_and_exact_mixes():
    lines = [" ".join(line.split()) for line in output("solve", "micro_poker").splitlines()]
    assert lines[0] == "Value of micro_poker for seat 0: 1"
    assert lines[1].startswith("Method: closed_form")
    assert {"fold -5 5", "hold 10 -5", "Seat 0 plays: fold (3/5), hold (2/5)"} <= set(lines)


def test_solve_states_the_tolerance_of_a_rounded_value():
    text = output("solve", "pig", "--set", "goal=10")
    assert "0.418849, to within 1e-" in text
    assert "more views" in text


def test_exploit_says_whether_it_is_exact():
    common = "--game", "micro_poker", "--trusted"
    assert "an estimate" in output("exploit", "honest", *common)
    found = json.loads(output("exploit", "bluffer", *common, "--param", "bluff=0.4", "--json"))
    # Seeing half the time, it pays 5/2 to a seat that always holds: 3/2 over the value.
    assert (found["losses"], found["exploitability"]) == ([0, 1.5], 0.75)
    assert found["estimate"] is False


def test_the_plot_draws_each_reply_and_marks_the_best_guarantee():
    (axes,) = payoff_lines(arena.solve("micro_poker")).axes
    drawn = {line.get_label(): line.get_xydata().tolist() for line in axes.lines}
    assert drawn["against fold"] == [[0, 10], [1, -5]]
    assert drawn["against see"] == [[0, -5], [1, 5]]
    assert drawn["best: 1 at p = 3/5"] == [[0.6, 1]]


def test_the_plot_is_seat_ones_when_only_it_has_two_strategies():
    Path("$^$.yaml").write_text("matrix: [[3, 0], [0, 1], [-1, -1]]")
    (axes,) = payoff_lines(arena.solve("$^$.yaml")).axes
    assert "best: -3/4 at p = 1/4" in [line.get_label() for line in axes.lines]
    output("solve", "$^$.yaml", "--plot", "lines.PNG")
    assert Path("lines.PNG").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("game", "file", "message"),
    [
        ("nim_rand", "lines.png", "two pure strategies"),
        ("micro_poker", "lines.txt", "must end in"),
        ("micro_poker", "missing/lines.svg", "cannot write"),
    ],
)
def test_a_plot_that_cannot_be_made_says_why(game, file, message):
    with pytest.raises(arena.ArenaError, match=message):
        output("solve", game, "--plot", file)
    assert not list(Path().iterdir())
