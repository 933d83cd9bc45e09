import os

import psutil
import pytest

SHORT = {"name": "war", "max_rounds": 6}
BURN = """
import threading, time
def burn(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end: pass
"""
ON_EVERY_PIPE = """
for descriptor in range(3, 20):
    with contextlib.suppress(OSError):
        os.write(descriptor, b'\\x80\\x04junk\\n')
return 2
"""


def faults(space, games=1, **limits):
    records, _ = space.batch(game=SHORT, bots=["mine", "lowest"], games=games, limits=limits)
    return records.faults


@pytest.mark.parametrize("where", ["top", "prepare"])
def test_loading_has_its_own_limit(space, where):
    def screened(code):
        prepare = f"@classmethod\ndef prepare(cls, game):\n    {code}"
        space.bot("mine", top=BURN + code * (where == "top"), more=prepare * (where == "prepare"))
        return space.screening("mine", limits={"move_ms": 50, "load_ms": 700})

    assert screened("burn(0.15)").load_error is None
    assert "took over 700 ms to load" in screened("burn(99)").load_error


def test_the_game_limit_adds_up_moves_and_ignores_other_games_in_step(space):
    space.bot("mine", "burn(0.01); return view.hand[-1]", BURN)
    assert faults(space, games=6, move_ms=50, game_ms=200) == []
    assert "over 30 ms in a game" in faults(space, move_ms=50, game_ms=30)[0].detail


def test_time_spent_in_other_threads_counts(space):
    act = (
        "t = threading.Thread(target=burn, args=[9]); t.start(); t.join(0.25); return view.hand[0]"
    )
    space.bot("mine", act, BURN)
    assert faults(space, move_ms=150)[0].kind == "timeout"


def test_a_bot_cannot_gain_time_by_lying_about_its_progress(space):
    act = "cell = sys.stdout._cell\nwhile True: cell[0] = (cell[0] + 1) % 8"
    space.bot("mine", act, "import sys")
    assert [fault.kind for fault in faults(space, games=4, move_ms=40)] == ["timeout"] * 4


def test_waiting_for_a_core_forfeits_nobody(space):
    """The bot shares one core with twelve busy processes, so that its 30 ms moves take long."""
    space.bot("mine", "burn(0.03); return view.hand[-1]", BURN)
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(before)})
    hogs = [psutil.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(12)]
    try:
        keys = {"game": {"name": "war", "max_rounds": 1}, "limits": {"move_ms": 80}}
        assert space.batch(bots=["mine", "lowest"], games=1, **keys)[0].faults == []
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()
        os.sched_setaffinity(0, before)


def test_one_hang_costs_one_game_and_the_others_start_again_from_their_seeds(space):
    act = "if view.round == 2 and self.rng.random() < 0.15: {}\nreturn self.rng.choice(view.hand)"
    keys = {"game": SHORT, "bots": ["mine", "dummie"], "games": 12, "limits": {"move_ms": 60}}
    results = []
    for trouble in ("1 / 0", "burn(99)", "os._exit(1)"):
        space.bot("mine", act.format(trouble), BURN + "import os")
        records, _ = space.batch(**keys)
        results.append(([fault.number for fault in records.faults], records.moves))
    assert 0 < len(results[0][0]) < 6
    assert results[0] == results[1] == results[2]


def test_memory_of_other_games_in_step_is_not_held_against_a_bot(space):
    space.bot("mine", more="def __init__(self):\n    self.table = bytearray(30 << 20)")
    assert faults(space, games=12, memory_mb=150) == []


@pytest.mark.parametrize(
    "act",
    [
        "while True: HOARD.append(b'x' * 2**20)",
        "mmap.mmap(-1, 1 << 30)",
        "open('big', 'wb').write(bytes(70 << 20))",
        "for n in range(9): open(str(n), 'wb').truncate(60 << 20)\ntime.sleep(9)",
    ],
)
def test_memory_and_scratch_space_are_bounded(space, act):
    space.bot("mine", act, "import mmap, time; HOARD = []")
    assert faults(space, memory_mb=150)[0].kind == "memory"


def test_garbage_on_the_reply_line_only_forfeits(space):
    space.bot("mine", ON_EVERY_PIPE, "import contextlib, os")
    assert "broke the protocol" in faults(space)[0].detail
