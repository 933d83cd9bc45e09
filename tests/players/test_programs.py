import json
import shutil
import subprocess
import sys
from dataclasses import asdict

import pytest
from workspaces import ROOT

EXAMPLES = ROOT / "docs" / "examples"
READY = "read line; echo '{\"ready\": true}'\n"


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def as_player(space, name):
    lineup = {"player": 2, "dummie": 2}
    keys = {"format": "lineup", "lineup": lineup, "games": 12}
    records, _ = space.batch(bots=[{"name": name, "as": "player"}], **keys)
    assert records.faults == []
    return records.moves, records.places.tolist()


def script(space, text, name="prog"):
    space.write(f"bots/war/{name}/bot.yaml", "command: ./play.sh")
    space.write(f"bots/war/{name}/play.sh", "#!/usr/bin/env sh\n" + text)


@needs("node")
def test_javascript_plays_the_same_games_as_python(space):
    space.cli("submit", EXAMPLES / "simple_js", "--game", "war")
    assert as_player(space, "simple_js") == as_player(space, "simple_minded")


@needs("cc")
def test_c_plays_the_same_games_as_python(space):
    folder = shutil.copytree(EXAMPLES / "highest_c", space.root / "bots/war/highest_c")
    subprocess.run(["cc", "-O2", "-o", "bot", "bot.c"], cwd=folder, check=True)
    assert as_player(space, "highest_c") == as_player(space, "highest")


@pytest.mark.parametrize("python", ["python3", sys.executable])
def test_an_interpreter_is_found_by_name_or_by_path(space, python):
    space.write("bots/war/prog/bot.yaml", f"command: [{python}, play.py]")
    space.write(
        "bots/war/prog/play.py", "import json\nprint(json.dumps({'ready': True}), flush=True)"
    )
    assert space.screening("prog").load_error is None


def test_a_program_hears_the_documented_lines(space):
    script(
        space,
        'while read -r line; do echo "$line" >&2; case $line in\n'
        '*protocol*) echo \'{"ready": true, "name": "x"}\';;\n'
        '*view*) echo "${line%%,*}, \\"action\\": 13}";;\n'
        "esac; done",
    )
    bots = [{"name": "prog", "params": {"a": [1]}}, "lowest"]
    with space.worker(game={"name": "war", "max_rounds": 1}, bots=bots, games=2) as (do, t):
        from workspaces import first_round

        from arena.workers.jobs import Play

        (batch,) = first_round(t)
        text = "".join(do(Play(batch)).output["prog"] for _ in range(2))
    opening, start, _, view, _, outcome, *_ = (
        json.loads(x.partition("] ")[2]) for x in text.splitlines()
    )
    assert opening == {
        "protocol": 1,
        "game": "war",
        "options": {"max_rounds": 1},
        "params": {"a": [1]},
        "limits": asdict(t.limits),
    }
    assert start["id"] == view["id"] == outcome["id"] and set(start["start"]) == {"seat", "seed"}
    assert view["view"]["hand"] == view["view"]["legal_actions"] == list(range(2, 14))
    assert set(outcome["outcome"]) == {"scores", "places", "winner", "rounds", "reason"}


@pytest.mark.parametrize(
    ("text", "kind", "detail"),
    [
        (READY + "while read line; do echo thinking; done", "illegal", "wrote 'thinking'"),
        (
            READY + 'while read line; do echo \'{"id": 1, "action": 2}\'; done',
            "illegal",
            "in order",
        ),
        (READY + "while :; do printf %09999d 0; done", "illegal", "huge answer"),
        (READY + "while read line; do :; done", "timeout", "move_ms"),
        (READY + "while :; do :; done", "timeout", "move_ms"),
        (READY + "read line; exit 4", "crash", "status 4"),
    ],
)
def test_a_program_that_answers_garbage_late_or_never_only_forfeits(space, text, kind, detail):
    script(space, text)
    records, _ = space.batch(bots=["prog", "lowest"], games=2, limits={"move_ms": 80})
    assert [records.bots[row, seat] for row, seat in enumerate(records.winners)] == [0, 0]
    assert [(fault.kind, detail in fault.detail) for fault in records.faults] == [(kind, True)] * 2


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("command: no_such_runtime x", r"bot.yaml:1: \"no_such_runtime\" is neither"),
        ("command: /bin/../bin/sh x", "is neither a file in the bot's folder"),
        ("comand: sh", 'Did you mean "command"'),
        ("command: sh -c 'read a; echo {}'", '{"ready": true}'),
        ("command: [sh, -c, 'read a; read b']", "load_ms"),
    ],
)
def test_a_program_that_cannot_start_has_a_load_fault(space, command, message):
    space.write("bots/war/prog/bot.yaml", command)
    error = space.screening("prog", limits={"load_ms": 100}).load_error
    assert message.replace("\\", "") in error


def test_a_program_is_sandboxed_even_in_a_trusted_run(space):
    secret = space.write("secret", "x\n")
    script(space, f"read x < '{secret}' || exit 7")
    assert "status 7" in space.screening("prog", trusted=True).load_error
