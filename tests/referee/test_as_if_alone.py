"""A bot makes the moves, and has the limits, that it would with a process for one game."""

import pytest
from workspaces import ROOT

import arena

DILEMMA = {"name": str(ROOT / "tournaments/games/prisoners_dilemma.yaml"), "rounds": 12}
GAME = "prisoners_dilemma"
MODES = pytest.mark.parametrize("trusted", [False, True])
# Each counts its own moves, and defects from the sixth on. Then: act, top, more.
DECIDE = "\nreturn 'defect' if {} > 5 else 'cooperate'"
COUNTERS = {
    "global": ("global n\nn = 1 if view.round == 1 else n + 1" + DECIDE.format("n"), "", ""),
    "class_list": (
        "self.seen.append(1)" + DECIDE.format("len(self.seen)"),
        "",
        "seen = []\ndef __init__(self): self.seen.clear()",
    ),
    "default": (
        DECIDE.format("count(view.round == 1)"),
        "def count(reset, seen=[]):\n    if reset: seen.clear()\n    seen.append(1)\n"
        "    return len(seen)",
        "",
    ),
    "closure": (
        DECIDE.format("count(view.round == 1)"),
        "def make():\n    n = 0\n    def count(reset):\n        nonlocal n\n"
        "        n = 1 if reset else n + 1\n        return n\n    return count\ncount = make()",
        "",
    ),
    "cache": (
        "if view.round == 1: seen.cache_clear()\nseen().append(1)" + DECIDE.format("len(seen())"),
        "import functools\n@functools.cache\ndef seen(): return []",
        "",
    ),
    "on_the_game": (
        "self.game.n = 1 if view.round == 1 else self.game.n + 1" + DECIDE.format("self.game.n"),
        "",
        "",
    ),
}
# Against a cooperator: five rounds that pay 3, then seven that pay 5.
COUNTERS_SCORE = 5 * 3 + 7 * 5


def scores(results):
    return dict(zip(results.leaderboard["bot"], results.leaderboard["mean_score"]))


@MODES
def test_notes_kept_anywhere_are_one_games(space, trusted):
    for name, parts in COUNTERS.items():
        space.bot(name, *parts, game=GAME)
    keys = {"format": "gauntlet", "challengers": ["cooperator"], "bots": ["all", "cooperator"]}
    found = scores(space.run(game=DILEMMA, games=10, trusted=trusted, **keys))
    assert found == dict.fromkeys(COUNTERS, COUNTERS_SCORE) | {"cooperator": 5 * 3}


@MODES
def test_copies_at_one_table_do_not_share_their_notes(space, trusted):
    space.bot("mine", *COUNTERS["global"], game=GAME)
    records, _ = space.batch(
        game=DILEMMA, format="lineup", lineup={"mine": 2}, games=2, trusted=trusted
    )
    assert records.scores.tolist() == [[5 * 3 + 7 * 1] * 2] * 2


@MODES
def test_a_bots_own_clock_counts_only_its_game(space, trusted):
    act = """
        until = time.process_time() + 0.001
        while time.process_time() < until: pass
        return "cooperate" if until < self.ends else "defect"
    """
    more = "def __init__(self): self.ends = time.process_time() + 0.1"
    space.bot("mine", act, "import time", more, game=GAME)
    records, _ = space.batch(game=DILEMMA, bots=["mine", "cooperator"], games=20, trusted=trusted)
    assert set(records.scores.ravel()) == {36}


def test_global_generators_give_one_game_whatever_the_mode_the_rival_and_the_batch(space):
    act = "return random.choice(view.legal_actions[:: int(np.random.choice([1, -1]))])"
    top = "import random, numpy as np"
    space.bot("draws", act, top, game=GAME)
    space.bot("seeds", act, top, "def __init__(self): random.seed(1); np.random.seed(1)", game=GAME)
    keys = {"game": DILEMMA, "bots": ["draws", "seeds"], "games": 6}
    isolated, trusted = (space.batch(**keys, trusted=each)[0] for each in (False, True))
    assert isolated.moves == trusted.moves and isolated.divisible
    by_seat = [
        [moves[seat::2] for seat in (n % 2, 1 - n % 2)] for n, moves in isolated.moves.items()
    ]
    assert len({tuple(draws) for draws, _ in by_seat}) == 6
    assert len({tuple(seeds) for _, seeds in by_seat}) == 1


AT_ONCE = """
live = 0
def __init__(self): Mine.live += 1; print(Mine.live)
def __del__(self): Mine.live -= 1
"""


@pytest.mark.parametrize(
    ("declared", "key", "most"),
    [(None, None, 1), (4, None, 4), (256, 1, 1), (256, 3, 3), (None, 9, 1)],
)
def test_games_at_once_overrides_the_judgement(space, declared, key, most):
    space.bot("mine", more=AT_ONCE + f"games_at_once = {declared}", game=GAME)
    space.run(game=DILEMMA, bots=["mine", "cooperator"], games=12, games_at_once=key)
    log = (space.root / "leaderboard/cup/logs/mine.log").read_text()
    assert max(int(line.split()[-1]) for line in log.splitlines()) == most


@pytest.mark.parametrize(("line", "score"), [("games_at_once: 1", COUNTERS_SCORE), ("", 60)])
def test_a_program_is_interleaved_unless_its_file_says_not(space, line, score):
    space.write(f"bots/{GAME}/mine/bot.yaml", f"command: sh play.sh\n{line}")
    script = """while read -r line; do case $line in
        *'"protocol"'*) echo '{"ready": true}' ;;
        *'"start"'*) n=0 ;;
        *'"view"'*) n=$((n + 1)); [ $n -gt 5 ] && a=defect || a=cooperate
            echo "${line%%,*}, \\"action\\": \\"$a\\"}" ;;
    esac; done"""
    space.write(f"bots/{GAME}/mine/play.sh", script)
    records, _ = space.batch(game=DILEMMA, bots=["mine", "cooperator"], games=8)
    assert records.scores[-1].max() == score
    said = space.cli("check", "mine", "--game", DILEMMA["name"]).stdout
    assert ("scores will be wrong" in said) == (score != COUNTERS_SCORE)


LEAKS = {
    "file on self": ("self.file = open(os.devnull)", 300),
    "files in a cycle": ("self.me, self.files = self, [open(os.devnull) for _ in range(100)]", 8),
    "files for ever": ("KEPT.extend(os.open(os.devnull, 0) for _ in range(100))", 8),
    "idle threads": (
        "[threading.Thread(target=time.sleep, args=[99], daemon=True).start() for _ in 'abc']",
        30,
    ),
    "garbage": ("self.me, self.table = self, bytearray(40 << 20)", 12),
    "memory for ever": ("KEPT.append(bytearray(40 << 20))", 12),
    "a growing log": ("open('log', 'ab').write(bytes(20 << 20))", 8),
}


@pytest.mark.parametrize("promise", [None, 256])
@pytest.mark.parametrize("leak", LEAKS)
def test_limits_are_one_games(space, leak, promise):
    code, games = LEAKS[leak]
    more = f"games_at_once = {promise}\ndef __init__(self): {code}"
    space.bot("mine", top="import os, threading, time; KEPT = []", more=more, game=GAME)
    keys = {"bots": ["mine", "cooperator"], "games": games, "limits": {"memory_mb": 200}}
    assert space.batch(game=DILEMMA | {"rounds": 2}, **keys)[0].faults == []


def test_a_thread_left_spinning_does_not_time_out_the_next_game(space):
    top = "import threading, time\ndef spin():\n    while True: pass"
    more = "def finish(self, outcome): threading.Thread(target=spin, daemon=True).start()"
    space.bot("mine", "time.sleep(0.3); return 'defect'", top, more, game=GAME)
    keys = {"bots": ["mine", "cooperator"], "games": 3, "limits": {"move_ms": 150}}
    assert space.batch(game=DILEMMA | {"rounds": 1}, **keys)[0].faults == []


def test_one_game_that_is_over_a_limit_by_itself_is_a_fault(space):
    more = "def __init__(self):\n    if self.rng.random() < 0.5: self.kept = {}"
    keys = {"game": DILEMMA, "bots": ["mine", "cooperator"], "games": 10}
    faulted = []
    for excess in ("1 / 0", "[open(os.devnull) for _ in range(999)]", "bytearray(2 << 30)"):
        space.bot("mine", top="import os", more=more.format(excess), game=GAME)
        faulted.append([fault.number for fault in space.batch(**keys)[0].faults])
    assert faulted[0] == faulted[1] == faulted[2] != []


def test_exploit_gives_such_a_bot_one_view_at_a_time(space):
    more = "def __init__(self):\n    global first\n    first = True"
    act = "global first\nwas, first = first, False\nreturn view.legal_actions[0 if was else -1]"
    space.bot("mine", act, more=more, game="nim_rand")
    found, plain = (arena.exploit(bot, "nim_rand", samples=3) for bot in ("mine", "take_one"))
    assert found.losses == plain.losses


def test_check_says_which_way_a_bot_will_play_and_why(space):
    space.bot("notes", *COUNTERS["global"], game=GAME)
    said = space.cli("check", "notes", "--game", DILEMMA["name"]).stdout
    for words in ("one game at a time", '"n"', f"bots/{GAME}/notes.py:6", "on self"):
        assert words in said
    assert "games_at_once" not in said, "the promise would give this bot wrong scores"
    assert "many games at once" in space.cli("check", "grudger", "--game", DILEMMA["name"]).stdout


def test_check_warns_of_a_promise_that_the_bot_does_not_keep(space):
    for name, act, warned in [
        ("false", COUNTERS["global"][0], True),
        ("true", "return 'defect'", False),
    ]:
        space.bot(name, act, more="games_at_once = 256", game=GAME)
        said = space.cli("check", name, "--game", DILEMMA["name"], "--set", "rounds=12").stdout
        assert ("scores will be wrong" in said) == warned


@pytest.mark.slow
def test_a_trusted_run_warns_of_a_bot_that_may_keep_its_notes_in_a_file(space):
    space.bot("filer", "open('notes.txt', 'w').close()\nreturn 'defect'", game=GAME)
    file = space.tournament(game=DILEMMA, bots=["filer", "grudger"], games=2)
    assert "during a game: filer." in space.cli("run", file, "--trusted").stderr
    assert "filer" not in space.cli("run", file).stderr
