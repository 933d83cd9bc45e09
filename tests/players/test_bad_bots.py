"""One tournament with every kind of bad bot, beside one without them."""

import csv
import io
import re

import pytest
from workspaces import Workspace, bot_text

GOOD = ["dummie", "simple_minded", "random", "numpy_card"]
LOOP = "while True: pass"
INIT = "def __init__(self):\n    "
FINISH = "def finish(self, outcome):\n    "

# For each bot: its file, the kind of its faults, and a pattern for their detail.
BAD = {
    "import_raises": (bot_text(top="1 / 0"), "load", r"\.py:2: ZeroDivisionError"),
    "import_exits": (bot_text(top="import os; os._exit(0)"), "load", r"\.py:2: .*status 0"),
    "syntax": (bot_text("return ("), "load", r"\.py:5: SyntaxError"),
    "no_class": ("x = 1", "load", "no Bot subclass"),
    "two_classes": (bot_text() + "class Other(Mine): pass", "load", "defines Mine and Other"),
    "init_raises": (bot_text(more=INIT + "[][0]"), "crash", r"\.py:7: IndexError"),
    "init_loops": (bot_text(more=INIT + LOOP), "timeout", "every trial and test game.*move_ms"),
    "raises": (
        bot_text("raise KeyError(object())"),
        "crash",
        r"\.py:5: KeyError: <object object>$",
    ),
    "loops": (bot_text(LOOP), "timeout", "every trial and test game.*move_ms"),
    "sleeps": (bot_text("time.sleep(999)", "import time"), "timeout", "move_ms"),
    "sys_exit": (bot_text("sys.exit(3)", "import sys"), "crash", r"\.py:5: SystemExit: 3"),
    "os_exit": (bot_text("os._exit(3)", "import os"), "crash", r"\.py:5: .*status 3"),
    "segfault": (bot_text("ctypes.string_at(0)", "import ctypes"), "crash", r"\.py:5: .*SIGSEGV"),
    "glutton": (bot_text("return bytearray(900 << 20)"), "memory", r"\.py:5: MemoryError"),
    "reads_stdin": (bot_text("input()"), "crash", r"\.py:5: EOFError"),
    "floods": (
        bot_text("while True: os.write(1, b'x' * 2**20)", "import os"),
        "timeout",
        "move_ms",
    ),
    "none": (
        bot_text("pass"),
        "illegal",
        "played None in round 1, but the legal actions were: 2 3",
    ),
    "float": (bot_text("return 2.0"), "illegal", "played 2.0"),
    "text": (bot_text("return '2'"), "illegal", "played '2'"),
    "huge_text": (bot_text("return 'x' * 5_000_000"), "illegal", r"played 'x+\.\.\.x+'"),
    "huge_number": (bot_text("return 10 ** 9000"), "illegal", "played a huge number"),
    "circular": (bot_text("a = []; a.append(a); return a"), "illegal", r"played \[\[\["),
    "edits_view": (bot_text("view.hand = (13,)"), "crash", r"\.py:5: AttributeError"),
    "markup": (
        bot_text("raise ValueError('=1+1 [bold]\\x1b[2J\\n<b>')"),
        "crash",
        re.escape(r"ValueError: =1+1 [bold]\x1b[2J\n<b>"),
    ),
}
HARMLESS = {
    "finish_raises": bot_text(more=FINISH + "1 / 0"),
    "finish_loops": bot_text(more=FINISH + LOOP),
    "chatty": bot_text("print('y' * 200_000); return view.hand[0]"),
}


def rows(data):
    return list(csv.DictReader(io.StringIO(data.decode())))


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    space = Workspace(tmp_path_factory.mktemp("contest"))
    space.bot("random", "return self.rng.choice(view.hand)", top="import random; random.seed")
    space.bot("numpy_card", "return numpy.int8(view.hand[-1])", top="import numpy")
    for name, text in {**{name: case[0] for name, case in BAD.items()}, **HARMLESS}.items():
        space.write(f"bots/war/{name}.py", text)
    keys = {
        "game": {"name": "war", "max_rounds": 60},
        "games": 2,
        "limits": {"move_ms": 100, "memory_mb": 500},
        "workers": 2,
    }
    space.cli("run", space.tournament("clean", bots=GOOD, **keys), "--strict")
    everyone = space.tournament("cup", bots=[*GOOD, *BAD, *HARMLESS], **keys)
    return space, space.cli("run", everyone, "--strict", code=1).stdout


@pytest.mark.parametrize("name", BAD)
def test_a_bad_bot_loses_every_game_and_is_told_why(contest, name):
    space, printed = contest
    _, kind, detail = BAD[name]
    board, _, _, faults = map(rows, space.csvs())
    (row,) = [row for row in board if row["bot"] == name]
    own = [fault for fault in faults if fault["bot"] == name and fault["kind"] == kind]
    assert own and all(re.search(detail, fault["detail"]) for fault in own), own[:1]
    assert f"bots/war/{name}.py" in own[0]["detail"]
    assert row["draws"] == "0" and re.search(f"^{name} (has|could not load)", printed, re.M)
    if kind == "load":
        assert (row["rank"], row["rating"], row["games"]) == ("", "", "0")
    else:
        pairs = [pair for pair in rows(space.csvs()[2]) if pair["bot"] == name]
        assert [float(pair["behind"]) for pair in pairs if pair["opponent"] in GOOD] == [2] * 4


def test_bad_bots_cost_the_good_ones_nothing(contest):
    space, _ = contest
    among_good = [r for r in rows(space.csvs()[2]) if {r["bot"], r["opponent"]} <= set(GOOD)]
    assert len(among_good) == 12
    assert sorted(map(str, among_good)) == sorted(map(str, rows(space.csvs("clean")[2])))
    assert not {fault["bot"] for fault in rows(space.csvs()[3])} & {*GOOD, *HARMLESS}


def test_faults_in_finish_are_logged(contest):
    space, printed = contest
    assert re.search(r"crash in finish.*finish_raises.py:7: ZeroDivisionError", space.log())
    assert "finish_loops hangs or dies in finish()" in printed


def test_what_bots_print_is_capped_and_never_reaches_the_terminal(contest):
    space, printed = contest
    logs = space.root / "leaderboard/cup/logs"
    assert 10_000 < (logs / "chatty.log").stat().st_size < 1_001_000
    assert (logs / "floods.log").stat().st_size < 1_001_000
    assert 'loops.py", line 5 in act' in (logs / "loops.log").read_text()
    assert "yyyy" not in printed and r"[bold]\x1b[2J" in printed
    assert "\x1b" not in printed + (logs / "markup.log").read_text()


def test_no_path_of_this_machine_is_in_the_csvs(contest):
    space, _ = contest
    assert str(space.root).encode() not in b"".join(space.csvs())
