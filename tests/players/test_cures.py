"""A fault says what to do, in the same words in every run. Targets are the test's own."""

import re
import socket

import pytest
from workspaces import Workspace, bot_text

TOP = """
import multiprocessing, os, socket, sqlite3, subprocess, tempfile, urllib.request
from fractions import Fraction
from pathlib import Path
"""
CASES = {
    "socket": ("socket.socket()", "no network"),
    "urllib": ("urllib.request.urlopen('http://127.0.0.1:{port}')", "no network"),
    "subprocess": ("subprocess.run(['true'])", "no process: use threads"),
    "fork": ("os.fork()", "no process: use threads"),
    "pool": ("multiprocessing.Pool(2)", "no process: use threads"),
    "reading": ("open({secret!r})", "from files outside its own folder"),
    "writing": ("open({secret!r} + '.new', 'w')", "no writing there: write in the scratch"),
    "beside": ("Path(__file__).with_name('q.txt').write_text('x')", "own folder is read-only"),
    "itself": ("open(__file__, 'a')", "own folder is read-only"),
    "temporary": ("tempfile.mkstemp(dir=Path(__file__).parent)", "own folder is read-only"),
    "database": ("sqlite3.connect(__file__ + '.db')", "write in the scratch folder"),
    "scratch": ("open(os.getcwd())", r"IsADirectoryError.*'\.\.\./scratch-\.\.\.'$"),
    "link": ("os.symlink('a', 'b')", "cannot use the network, .* make links"),
    "float": ("return 6 / 2", r"played 3\.0 in round 1, .* use int\(\)$"),
    "fraction": ("return Fraction(3)", r"use int\(\)$"),
    "text": ("return '3'", r"text, not a number: use int\(\)$"),
    "wrong": ("return 14", r"12 13$"),
}


@pytest.fixture(scope="module")
def details(tmp_path_factory):
    """For each case, its fault's text in two workspaces."""
    found = {what: [] for what in CASES}
    with socket.create_server(("127.0.0.1", 0)) as server:
        for name in ("one", "my other"):
            space = Workspace(tmp_path_factory.mktemp("cures") / name)
            targets = {"secret": str(space.write("secret", "")), "port": server.getsockname()[1]}
            # One process plays a game for each case, in turn.
            steps = [
                f"def case_{what}():\n    {code.format(**targets)}\n"
                for what, (code, _) in CASES.items()
            ]
            order = f"CASES = iter([{', '.join(f'case_{what}' for what in CASES)}])"
            space.write(
                "bots/war/mine.py", bot_text("return next(CASES)()", TOP + "".join(steps) + order)
            )
            keys = {"game": {"name": "war", "max_rounds": 1}, "games": len(CASES)}
            records, _ = space.batch(bots=["mine", "lowest"], **keys)
            for number, what in enumerate(CASES):
                found[what] += [f for f in records.faults if f.number == number]
    return found


@pytest.mark.parametrize("what", CASES)
def test_a_fault_says_what_to_do_in_the_same_words_each_time(details, what):
    first, second = details[what]
    assert re.search(CASES[what][1], first.detail), first.detail
    assert first.detail == second.detail
    assert (first.kind == "illegal") == CASES[what][0].startswith("return")


def test_a_bot_that_runs_out_of_open_files_is_told_to_close_them(space):
    space.bot("mine", "[open(__file__) for _ in range(999)]")
    records, _ = space.batch(bots=["mine", "lowest"], games=1)
    assert "Close each file" in records.faults[0].detail


@pytest.mark.parametrize(("how", "cure"), [("", "Flush stdout"), ("end='', flush=True", "newline")])
def test_a_program_that_never_sends_its_line_is_told_how_to(space, how, cure):
    space.write("bots/war/prog/bot.yaml", "command: python3 play.py")
    text = f"""import sys\nfor line in sys.stdin: print('{{"ready": true}}', {how})"""
    space.write("bots/war/prog/play.py", text)
    assert cure in space.screening("prog", limits={"load_ms": 300}).load_error
