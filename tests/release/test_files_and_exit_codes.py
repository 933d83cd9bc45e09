"""The release's YAML keys and exit codes, pinned by using them.

The tournaments in stores/workspace pin the rest of the keys: `as`, `rounds`, `lineup`,
`stop_early`, `limits` and their defaults, and the other formats and ratings. The files in games/
pin those of matrices and trees.
"""

import os
import signal

import pytest
from workspaces import until

import arena

FOUR = "bots: [first, last, mixed, cycler]\n"


def run(space, text):
    common = "game: nim_rand\nseed: 1\ntrusted: true\nworkers: 1\n"
    return arena.run(space.write("tournaments/cup.yaml", common + text))


def test_by_default_all_bots_meet_in_pairs_for_100_games(released):
    results = run(released, "")
    everyone = {"first", "last", "mixed", "cycler", "global_notes"}
    assert set(results.leaderboard["bot"]) == everyone
    assert results.tables["table"].nunique() == 10
    assert set(results.tables["games"]) == {100} and set(results.tables["seats"]) == {2}
    assert results.leaderboard["rating"].is_monotonic_decreasing


def test_a_balanced_tournament_has_so_many_tables_under_its_own_name(released):
    keys = (
        "name: spring\nformat: balanced\ntables: 2\ngames: 2\nratings: trueskill\nrank_by: rating"
    )
    results = run(released, FOUR + keys)
    assert results.tables["table"].nunique() == 2 and list(results.leaderboard["games"]) == [2] * 4
    assert (released.root / "leaderboard/spring.csv").exists()


def test_challengers_meet_only_the_rest_and_are_ranked_by_score(released):
    keys = "format: gauntlet\nchallengers: [first, last]\ngames: 10\nrank_by: score"
    results = run(released, FOUR + keys)
    met = {"cycler first", "cycler last", "first mixed", "last mixed"}
    assert set(results.tables["table"]) == met
    assert results.leaderboard["mean_score"].is_monotonic_decreasing


def test_a_lineup_takes_a_number_a_list_and_a_range(released):
    lineup = {"first": 1, "last": [0, 2], "mixed": "1..2"}
    game = {"name": "war", "max_rounds": 2}
    results = released.run(game=game, format="lineup", lineup=lineup, games=1, trusted=True)
    tables = {"first mixed", "first mixed*2", "first last*2 mixed", "first last*2 mixed*2"}
    assert set(results.tables["table"]) == tables


def test_params_come_from_a_mapping_or_a_file_beside_all(released):
    more = "def __init__(self, take=0):\n    self.take = take"
    released.bot("taker", "return min(self.take, view.sticks)", more=more, game="nim_rand")
    released.write("tournaments/params/two.yaml", "take: 2\n")
    results = run(
        released,
        "format: round_robin\ngames: 2\nbots:\n- all\n- {name: taker, params: {take: 1}}\n"
        "- {name: taker, as: filed, params: params/two.yaml}\n- {name: taker, as: bare}\n",
    )
    assert {"taker", "filed", "first"} < set(results.leaderboard["bot"])
    assert set(results.faults["bot"]) == {"bare"}


def test_a_programs_command_is_a_line_or_a_list(released):
    script = (
        "import json, sys\n"
        "for message in map(json.loads, sys.stdin):\n"
        "    if 'protocol' in message:\n"
        "        print(json.dumps({'ready': sys.argv[1:] == ['two words']}), flush=True)\n"
        "    elif 'view' in message:\n"
        "        print(json.dumps({'id': message['id'], 'action': 1}), flush=True)\n"
    )
    commands = {"line": "python3 play.py 'two words'", "list": "[python3, play.py, two words]"}
    for name, command in commands.items():
        released.write(f"bots/{name}/bot.yaml", f"command: {command}\n")
        released.write(f"bots/{name}/play.py", script)
    results = run(released, "bots: [line, list]\ngames: 2")
    assert results.faults.empty and list(results.leaderboard["games"]) == [2, 2]


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("-h", 0),
        ("check first --game micro_poker", 0),
        ("check unloadable --game war", 1),
        ("submit bots/war/unloadable.py --game war --name entry", 1),
        ("run tournaments/faults.yaml --strict --workers 1", 1),
        ("run tournaments/missing.yaml", 2),
        ("run tournaments/faults.yaml --no-such-flag", 2),
    ],
)
def test_a_command_ends_with_the_released_exit_code(released, line, code):
    assert "Traceback" not in released.cli(*line.split(), code=code).stderr


def test_an_interrupted_run_exits_with_130(released):
    act = "open('playing', 'w').close()\ntime.sleep(60)"
    top = f"import os, time; os.chdir({str(released.root)!r})"
    released.bot("sleeps", act, top=top)
    file = released.tournament(bots=["sleeps", "first"], trusted=True, workers=1)
    with released.start("run", file) as process:
        until(lambda: (released.root / "playing").exists() or process.poll() is not None)
        os.killpg(process.pid, signal.SIGINT)
        said = process.communicate()[0]
    assert process.returncode == 130, said
