import re

import pytest
from own_games import COUNTING, saying, with_a_rare_line

from arena import ArenaError
from arena.games import watchdog

GAME = "counting.py"
ENDING = "return Outcome({}, (1, 2), {}, 1, 'finished')"


@pytest.fixture
def bots(space):
    return saying(space, "counting", first=77, second=78)


def definition_of(method, text):
    return next(n for n, line in enumerate(text.splitlines(), 1) if f"def {method}(" in line)


RAISED = [
    ("apply", "1 / 0", "ZeroDivisionError"),
    ("view", "raise KeyError('x')", "KeyError"),
    ("movers", "undefined", "NameError"),
    ("legal_actions", "assert False", "AssertionError"),
    ("outcome", "self.said[9]", "IndexError"),
    ("apply", "sys.exit(0)", "it calls exit"),
]
PROMISED = [
    ("outcome", ENDING.format("(float('nan'), 0)", 0), "a score of nan"),
    ("outcome", ENDING.format("(float('inf'), 0)", 0), "a score of inf"),
    ("outcome", ENDING.format("(1000, 0)", 0), "a score of 1000, outside"),
    ("outcome", ENDING.format("(1,)", 0), "a score and a place to each of 2 seats"),
    ("outcome", ENDING.format("(1, None)", 0), "a score of None"),
    ("outcome", ENDING.format("{0: 1, 1: -1}", 0), "as tuples"),
    ("outcome", ENDING.format("(1, -1)", 2), "names the winner 2"),
    ("outcome", ENDING.format("(1, -1)", -1), "names the winner -1"),
    ("outcome", ENDING.format("(1, -1)", 1), "names the winner 1"),
    ("outcome", ENDING.format("(-1, 1)", 0), "places a lower score ahead"),
    ("outcome", "return (1, -1)", "must give None or an Outcome"),
    ("movers", "return (-1,)", "a tuple of distinct seats"),
    ("movers", "return (2,)", "a tuple of distinct seats"),
    ("movers", "return ()", "nothing can happen"),
    ("legal_actions", "return ()", "is empty for a seat that moves"),
    ("legal_actions", "return None", "Return a list"),
    ("view", "return None", "must give a View"),
    ("view", "return Told(seat, (500,), 0)", "has the legal actions (500,)"),
]


@pytest.mark.parametrize("at_once", [None, 1])
@pytest.mark.parametrize(("method", "line", "message"), RAISED + PROMISED)
def test_a_rare_mistake_gives_its_line_and_its_moves(space, method, line, message, at_once):
    text, number = with_a_rare_line(method, line)
    space.write(GAME, text)
    for name, said in (("first", 77), ("second", 78)):
        act = f"return {said} if {said} in view.legal_actions else view.legal_actions[0]"
        space.bot(name, act, more=f"games_at_once = {at_once}", game="counting")
    with pytest.raises(ArenaError) as caught:
        space.batch(game=GAME, games=4, trusted=True)
    where = number if (method, line, message) in RAISED else definition_of(method, text)
    assert re.search(rf"counting.py:{where}: .*{re.escape(message)}", str(caught.value))
    assert re.search(r"moves: 77, 78, 77(, 78, 77)?$", str(caught.value))


def test_chances_that_do_not_add_up_and_a_view_that_cannot_travel_are_the_games(space, bots):
    text = with_a_rare_line("chances", "return [(1, 0.5), (2, 0.4)]")[0]
    space.write(
        GAME,
        text.replace(
            "if len(self.said) < 5 else", "if len(self.said) < 5 and not self.rare() else"
        ),
    )
    with pytest.raises(ArenaError, match=r"sum to 1, but they are 0.5, 0.4"):
        space.batch(game=GAME, games=2, trusted=True)
    space.write(GAME, with_a_rare_line("view", "return Told(seat, (77, 78), lambda: 0)")[0])
    with pytest.raises(ArenaError, match=r"(?s)a view cannot be sent.*77, 78, 77$"):
        space.batch(game=GAME, games=4)


@pytest.mark.slow
@pytest.mark.parametrize("line", ["1 / 0", "os._exit(3)"])
def test_a_run_that_a_mistake_stops_blames_no_bot_and_keeps_its_games(space, bots, line):
    text, number = with_a_rare_line("apply", line)
    space.write(GAME, text)
    saying(space, "counting", other=5)
    file = space.tournament(game=f"../{GAME}", bots=["first", "other"], games=2)
    space.cli("run", file)
    before = space.csvs()
    space.tournament(game=f"../{GAME}", games=2)
    told = space.cli("run", file, code=2).stderr
    assert f"counting.py:{number}: " in told and "77, 78, 77" in told
    assert not re.search("Traceback|first|second", told) and space.csvs() == before
    assert space.played(game=GAME, bots=["first", "other"], games=2) == 0


@pytest.mark.parametrize("line", ["time.sleep(999)", "[0 for _ in iter(int, 1) if 0]"])
def test_a_hang_is_stopped_at_its_line(space, bots, monkeypatch, line):
    monkeypatch.setattr(watchdog, "LONGEST_CALL", 1)
    text, number = with_a_rare_line("apply", line)
    space.write(GAME, text)
    told = rf"(?s)counting.py:{number}: the game hangs: apply\(\).*77, 78, 77$"
    with pytest.raises(ArenaError, match=told), watchdog.watching_games():
        space.batch(game=GAME, games=2, trusted=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("time.sleep(999)", "the game hangs: apply"),
        ("__import__('ctypes').string_at(0)", "the game crashed Python"),
        ("sum(iter(int, 1))", "the game hangs"),
    ],
)
def test_a_game_that_hangs_or_kills_a_worker_is_named(space, bots, line, message):
    text, number = with_a_rare_line("apply", line)
    space.write(GAME, text)
    told = space.cli("run", space.tournament(game=f"../{GAME}", games=2), code=2).stderr
    assert f"counting.py:{number}: {message}" in told


def test_a_game_that_cannot_load_in_the_sandbox_blames_no_bot(space, bots):
    data = space.write("data.txt", "7")
    space.write(GAME, COUNTING + f"SIZE = open({str(data)!r}).read()\n")
    with pytest.raises(ArenaError, match=r"counting.py cannot be loaded in the sandbox.*py:\d+"):
        space.run(game=GAME, games=2)
    assert space.run(game=GAME, games=2, trusted=True).faults.empty


def test_an_openspiel_game_that_reads_a_file_blames_no_bot(space):
    pytest.importorskip("pyspiel")
    nodes = 'p "" 1 1 "" { "a" "b" } 0\nt "" 1 "" { 1, -1 }\nt "" 2 "" { -1, 1 }\n'
    tree = space.write("small.efg", 'EFG 2 R "small" { "x" "y" }\n' + nodes)
    game = {"name": "openspiel:efg_game", "filename": str(tree)}
    keys = {"game": game, "bots": ["uniform", {"name": "uniform", "as": "twin"}], "games": 2}
    with pytest.raises(
        ArenaError, match=r"(?s)efg_game cannot be loaded in the sandbox.*--trusted"
    ):
        space.run(**keys)
    assert space.run(trusted=True, **keys).faults.empty


@pytest.mark.slow
@pytest.mark.parametrize("games_at_once", [1, 8])
def test_decoding_a_large_view_is_not_on_the_bots_clock(space, bots, games_at_once):
    # Decoding sleeps, which the meter charges for, so no machine is too quick or too slow for this.
    slow = "class Slow(str):\n    def __reduce__(self):\n        return wait, (str(self),)\n"
    slow += "def wait(text):\n    time.sleep(0.1 * (os.getenv('USER') == 'bot'))\n"
    slow += "    return text\n"
    space.write(GAME, COUNTING.replace(", 0)  # view", ", Slow('x' * 2_000_000))") + slow)
    limits = {"move_ms": 25, "game_ms": 60}
    keys = {"games": 2, "limits": limits, "games_at_once": games_at_once}
    assert space.run(game=GAME, **keys).faults.empty
    space.bot("first", "time.sleep(0.3)\nreturn 1", "import time", game="counting")
    assert set(space.run(game=GAME, **keys).faults["bot"]) == {"first"}
