import io
import signal

import numpy as np
import pandas as pd
import pytest
from notebooks import DILEMMA
from workspaces import until

import arena
from arena import ArenaError
from arena.report.charts import Plot
from arena.report.sweep_curves import sweep_charts
from arena.running.runner import Watcher
from arena.running.sweeping import run_sweep
from arena.tournament.reading import read_tournament_or_sweep

KEYS = {"game": DILEMMA, "bots": ["coin_flipper", "tit_for_tat"], "games": 4, "trusted": True}
MEASURE = "mean_score", "score_low", "score_high"


def read(space, sweep, **keys):
    keys = {"name": "cup", "seed": 1, "workers": 1, **KEYS, "sweep": sweep, **keys}
    return read_tournament_or_sweep(keys, space.root)


def labels(space, sweep, **keys):
    return [t.name.removeprefix("cup/") for _, t in read(space, sweep, **keys).points]


@pytest.mark.slow
def test_each_point_is_the_tournament_with_those_values(space):
    sweep = {"game.noise": [0, 0.25], "coin_flipper.kindness": [0.2, 1]}
    results = space.run(**KEYS, sweep=sweep, moves="all")
    bots = [{"name": "coin_flipper", "params": {"kindness": 0.2}}, "tit_for_tat"]
    alone = space.run(
        "alone", **KEYS | {"game": DILEMMA | {"noise": 0.25}, "bots": bots}, moves="all"
    )
    for opened in (results, arena.results("cup")):
        for name in ("leaderboard", "tables", "pairs", "faults", "games", "moves"):
            whole, expected = getattr(opened, name), getattr(alone, name)
            assert list(whole.columns) == [*sweep, *expected.columns]
            point = whole.query("`game.noise` == 0.25 and `coin_flipper.kindness` == 0.2")
            assert point[expected.columns].to_csv(index=False) == expected.to_csv(index=False)
    folder = space.root / "leaderboard/cup"
    written = pd.read_csv(folder / "sweep.csv").drop(columns="role")
    pd.testing.assert_frame_equal(
        written, results.leaderboard.drop(columns="role"), check_dtype=False
    )
    exported = pd.read_csv(io.StringIO(space.cli("export", "cup").stdout), keep_default_na=False)
    pd.testing.assert_frame_equal(exported, results.games, check_dtype=False)
    assert (folder / "sweep.png").read_bytes().startswith(b"\x89PNG")
    assert space.cli("leaderboard", "cup").stdout.count("ranked by mean score") == 4


def test_a_rerun_plays_only_new_points_and_edited_bots(space):
    def played(values):
        sweep = read(space, {"game.noise": values}, bots=["mine", "defector", "cooperator"])
        return [sum(run.modes.values()) for run in run_sweep(sweep, Watcher()).runs]

    space.bot("mine", game="any")
    assert played([0.1]) == [12]
    assert played(["0.10", 0.2]) == [0, 12]
    space.bot("mine", "return view.legal_actions[1]", game="any")
    assert played([0.2]) == [8]
    assert set(arena.results("cup").leaderboard["game.noise"]) == {0.2}


@pytest.mark.slow
def test_an_interrupted_sweep_resumes_and_is_never_read_in_part(space):
    gate = space.write("gate", "")
    wait = f"while self.game.noise > 0.15 and os.path.exists({str(gate)!r}): time.sleep(0.01)"
    space.bot("waits", f"{wait}\nreturn 'defect'", top="import os, time", game="any")
    keys = KEYS | {"bots": ["waits", "cooperator"], "sweep": {"game.noise": [0.1, 0.2]}}
    running = space.start("run", file := space.tournament(**keys))
    until(lambda: "this is run 1" in space.log("cup/game.noise=0.2"))
    running.send_signal(signal.SIGINT)
    assert "the same command resumes" in running.communicate()[0]
    assert "has not finished" in space.cli("leaderboard", "cup", code=2).stderr
    gate.unlink()
    assert "Played 4 games trusted; 4 were stored already." in space.cli("run", file).stdout


@pytest.mark.slow
def test_a_point_answers_to_the_commands_and_a_name_may_change_its_kind(space):
    folder = space.root / "leaderboard/cup"
    space.run(**KEYS)
    results = space.run(**KEYS, sweep={"game.rounds": "2..3"})
    assert not folder.with_suffix(".csv").exists()
    assert "game.rounds" not in arena.results("cup", run=1).leaderboard
    point, game = "cup/game.rounds=3", results.games.game_id[0]
    assert "Round 3 of 3" in space.cli("replay", point, game).stdout
    assert "coin_flipper" in space.cli("history", f"leaderboard/{point}").stdout
    space.run(**KEYS)
    assert "game.rounds" not in arena.results("cup").leaderboard
    assert not (folder / "sweep.csv").exists()
    space.run("other", **KEYS, sweep={"game.rounds": 2})
    said = space.cli("replay", "other", game, code=2).stderr
    assert "other is a sweep. Name one of its points: other/game.rounds=2" in said


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ("1..3", ["1", "2", "3"]),
        (["1 to 2", 10], ["1", "2", "10"]),
        ("2, 4", ["2", "4"]),
        (range(5, 7), ["5", "6"]),
        (np.linspace(2, 4, 2), ["2", "4"]),
        (7, ["7"]),
    ],
)
def test_values_may_be_written_in_the_usual_ways(space, values, expected):
    assert labels(space, {"Game.Rounds": values}) == [f"game.rounds={n}" for n in expected]


def test_a_points_folder_is_safe_and_does_not_depend_on_the_order_of_keys(space):
    sweep = {"game.rounds": 2, "coin_flipper.mode": ["../a b", True, [1, 2], "x" * 300, "x" * 301]}
    found = labels(space, sweep)
    assert found == labels(space, dict(reversed(sweep.items()))) and len(set(found)) == 5
    assert found[0] == "coin_flipper.mode=..%2Fa%20b,game.rounds=2"
    assert max(map(len, found)) <= 150


def test_an_option_may_be_valid_only_with_the_swept_one(space):
    game = DILEMMA | {"rounds": 1, "end_chance": 0.5}
    assert labels(space, {"game.rounds": [5]}, game=game) == ["game.rounds=5"]


@pytest.mark.parametrize(
    ("sweep", "said"),
    [
        ("{noise: [0, 1]}", ":3: a swept key must be game.OPTION or BOT.PARAM"),
        ("{game.nois: [0]}", 'has no option "nois". Did you mean "noise"'),
        ("{game.noise: [0, 2]}", ":3: prisoners_dilemma: noise must be from 0 to 1"),
        ("{game.noise: 0..0.5}", "a rising range of up to 1,000 whole numbers, or a list"),
        ("{game.rounds: 1..999999999}", "a rising range of up to 1,000"),
        ("{game.rounds: 1..40, coin_flipper.kindness: 1..40}", "1,600 points, and the limit"),
        ("\n  game.noise: 0,1", "a list in brackets, with a point in each decimal"),
        ("{game.rounds: 3-1}", "a rising range of up to 1,000"),
        ("{game.noise: []}", "game.noise has no values"),
        ("{game.noise: [0.1, 0.10]}", "the point game.noise=0.1 comes twice"),
        ("{game.noise: 0, GAME.noise: 0}", '"game.noise" is swept twice'),
        ("{coin_fliper.kindness: 1}", 'no bot named "coin_fliper" plays .* "coin_flipper"'),
        ("[game.noise]", "sweep must be a mapping"),
    ],
)
def test_a_mistake_is_refused_before_any_game(space, sweep, said):
    text = f"game: {DILEMMA['name']}\nbots: [coin_flipper, defector]\nsweep: {sweep}\n"
    with pytest.raises(ArenaError, match=said):
        arena.run(space.write("tournaments/cup.yaml", text))
    assert not (space.root / "leaderboard").exists()


def test_a_param_that_the_bot_lacks_stops_the_sweep(space):
    with pytest.raises(ArenaError, match=r'could not load: .*no param "kind".* "kindness"'):
        space.run(**KEYS, sweep={"coin_flipper.kind": [0, 1]})


def test_a_command_for_one_tournament_refuses_a_sweep(space):
    with pytest.raises(ArenaError, match="a sweep is many tournaments"):
        space.read(**KEYS, sweep={"game.noise": [0]})


def test_the_chart_has_each_bots_scores_and_band_in_the_order_of_the_key(space):
    space.bot(
        "says", "return self.word", more="def __init__(self, word): self.word = word", game="any"
    )
    sweep = {"says.word": ["defect", "cooperate"]}
    results = space.run(**KEYS | {"bots": ["says", "coin_flipper"]}, sweep=sweep)
    boards = [each.leaderboard for each in results._of_points]
    (chart,) = sweep_charts("", results._points, boards, MEASURE)
    rows = results.leaderboard.query("bot == 'says'")
    curve = chart.curves[0]
    assert (curve.label, list(curve.xs), chart.x_names) == ("says", [0, 1], sweep["says.word"])
    assert [list(each) for each in (curve.ys, curve.low, curve.high)] == [
        list(rows[column]) for column in MEASURE
    ]
    assert [text for _, text in Plot(chart).x.ticks] == sweep["says.word"]
    assert (
        "says.word%3Ddefect/index.html" in (space.root / "leaderboard/cup/index.html").read_text()
    )
