"""`self.limits`, `self.time_left()` and `increment_ms`, and the same for programs."""

import json
import os
import sys
from contextlib import contextmanager

import psutil
import pytest

import arena

TOP = """
import time
def burn(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end: pass
"""
SEARCH = """
import json, sys, time
for line in sys.stdin:
    message = json.loads(line)
    if "protocol" in message:
        print(json.dumps(message["limits"]), file=sys.stderr)
        print('{"ready": true}', flush=True)
    elif "view" in message:
        end = time.process_time() + message["time_left_ms"] / 1000 - 0.004
        print(message["time_left_ms"], message["game_time_left_ms"], file=sys.stderr)
        while time.process_time() < end: pass
        action = message["view"]["legal_actions"][0]
        print(json.dumps({"id": message["id"], "action": action}), flush=True)
"""


def play(space, rounds, games=1, trusted=False, **limits):
    keys = {"game": {"name": "war", "max_rounds": rounds}, "bots": ["mine", "highest"]}
    records, report = space.batch(games=games, trusted=trusted, limits=limits, **keys)
    lines = report.output.get("mine", "").splitlines()
    return records.faults, [line.partition("] ")[2] for line in lines]


@contextmanager
def one_busy_core():
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(before)})
    hogs = [psutil.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(3)]
    try:
        yield
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()
        os.sched_setaffinity(0, before)


@pytest.mark.parametrize("trusted", [False, True])
def test_time_left_counts_down_in_the_move_and_the_game_and_gains_the_increment(space, trusted):
    act = """
        burn(0.05)
        print(self.limits.move_ms, self.time_left(), self.time_left("game"))
        return view.hand[0]
    """
    space.bot("mine", act, TOP)
    faults, lines = play(space, 2, 2, trusted, move_ms=2000, game_ms=9000, increment_ms=1000)
    assert faults == [] and len(lines) == 4
    # Waiting for a core costs a little more, and nothing gives time back.
    for line, game in zip(lines, [8.95, 9.9] * 2):
        limit, move_left, game_left = map(float, line.split())
        assert limit == 2000 and 1.6 < move_left <= 1.95 and game - 0.5 < game_left <= game


def test_the_increment_is_enforced(space):
    space.bot("mine", "burn(0.03); return view.hand[0]", TOP)
    assert play(space, 6, 2, game_ms=100, increment_ms=40)[0] == []
    assert "game_ms" in play(space, 10, 2, game_ms=100, increment_ms=10)[0][0].detail


@pytest.mark.parametrize("waiting", ["pass", "time.sleep(0.001)"])
def test_a_search_that_spends_all_it_is_told_of_never_forfeits_on_a_busy_core(space, waiting):
    space.bot("mine", f"while self.time_left() > 0.001: {waiting}\nreturn view.hand[0]", TOP)
    with one_busy_core():
        assert play(space, 4, 2, move_ms=100, game_ms=250)[0] == []


def test_a_program_is_told_its_limits_and_may_spend_its_time_in_each_of_several_games(space):
    space.write("bots/war/mine/bot.yaml", f"command: [{sys.executable}, play.py]")
    space.write("bots/war/mine/play.py", SEARCH)
    faults, (limits, *times) = play(space, 3, 3, move_ms=200, game_ms=500)
    assert faults == []
    assert json.loads(limits).items() >= {"move_ms": 200, "increment_ms": 0}.items()
    told = [tuple(map(int, line.split())) for line in times]
    assert told[:3] == [(190, 490)] * 3 and len(told) == 9
    assert all(move == game < 190 for move, game in told[6:])


def test_time_left_counts_down_under_load_bot(space):
    act = "t = self.time_left(); burn(0.05); return t, self.time_left(), self.time_left('game')"
    space.bot("mine", act, TOP)
    bot = arena.load_bot("mine", "war")
    calls = [bot.act(None) for _ in range(2)]
    assert bot.limits.move_ms == 1000
    assert all(0.8 < first <= 1 and then <= first - 0.05 for first, then, _ in calls)
    assert calls[1][2] <= calls[0][2] - 0.05 <= 9.9


@pytest.mark.parametrize("name", ["limits", "time_left"])
@pytest.mark.parametrize(
    ("act", "more"),
    [
        ("return self.NAME", "NAME = 7"),
        ("return self.NAME", "def __init__(self): self.NAME = 7"),
        ("return self.NAME", "@property\ndef NAME(self): return 7"),
        ("return self.NAME()", "def NAME(self): return 7"),
        ("if not hasattr(self, 'NAME'): self.NAME = 7\nreturn self.NAME", ""),
        ("self.NAME = getattr(self, 'NAME', 6) + 1\nreturn self.NAME", ""),
        ("try: self.NAME += 1\nexcept AttributeError: self.NAME = 7\nreturn self.NAME", ""),
    ],
)
def test_a_bot_keeps_a_name_that_it_uses_for_something_else(space, name, act, more):
    space.bot("mine", act.replace("NAME", name), more=more.replace("NAME", name))
    assert arena.load_bot("mine", "war").act(None) == 7
