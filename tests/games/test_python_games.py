"""A user's own game, from a Python file."""

import pickle
import subprocess
import sys

import pytest

from arena import ArenaError, load_game
from arena.games.blame import game_file_error
from arena.games.catalog import spec_of
from arena.plugins.finding import shipped

TIC_TAC_TOE = shipped("tournaments") / "games/tic_tac_toe.py"
HEAD = "import arena\nclass Mine(arena.Game):\n"
START = "    def start(self, seats=2):\n        return 1 // 0\n"


def test_tic_tac_toe_has_the_known_number_of_positions():
    seen, states = {}, [load_game(TIC_TAC_TOE).start()]
    while states:
        state = states.pop()
        if state.key() not in seen:
            seen[state.key()] = state.outcome()
            for seat in state.movers():
                for action in state.legal_actions(seat):
                    states.append(state.copy())
                    states[-1].apply(action)
    winners = [outcome.winner for outcome in seen.values() if outcome]
    assert (len(seen), winners.count(0), winners.count(1), winners.count(None)) == (
        5478,
        626,
        316,
        16,
    )


def test_a_view_reaches_a_process_that_has_only_the_text(tmp_path):
    game = load_game(TIC_TAC_TOE)
    state = game.start()
    state.apply(4)
    script = (
        "import pickle, sys; pickle.load(sys.stdin.buffer).load();"
        "print(pickle.load(sys.stdin.buffer).sample(None).key(),"
        " {'yaml', 'numpy', 'pandas'} & set(sys.modules))"
    )
    sent = pickle.dumps(spec_of(game)) + pickle.dumps(state.view(1))
    done = subprocess.run(
        [sys.executable, "-c", script], input=sent, capture_output=True, cwd=tmp_path, check=True
    )
    assert done.stdout.split() == [b"....X....", b"set()"]


@pytest.fixture
def game_from(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(text, **options):
        (tmp_path / "random.py").write_text(text)
        return load_game("random.py", **options)

    return load


def test_keyword_defaults_are_the_options(game_from):
    text = HEAD + "    def __init__(self, size=3, wild=False):\n        self.size = size\n" + START
    game = game_from(text, size="7")
    assert (game.name, game.size, dict(game.options)) == ("random", 7, {"size": 7, "wild": False})
    with pytest.raises(ArenaError, match='Did you mean "size"'):
        game_from(text, sise=7)


def test_a_base_class_in_the_file_is_not_a_second_game(game_from):
    assert game_from(HEAD + START + "class Variant(Mine):\n    version = 5\n").version == 5


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("import arena\nclass Mine(arena.Game)\n", "2: SyntaxError: expected ':'"),
        ("\n\nimport no_such_helpers", "3: ModuleNotFoundError: .* modules in library/"),
        ("def f():\n    return {}[1]\nf()", "2: KeyError: 1"),
        ("\nraise SystemExit(3)", "2: it calls exit"),
        ("import arena", "1: no Game subclass"),
        (HEAD + "    pass", r"2: Mine has no start\(self, seats\)"),
        (HEAD + START + "class Other(arena.Game): pass", "5: .* this has Mine and Other"),
        (HEAD + START + "    def __init__(self, size): pass", '5: the option "size" must be'),
        (
            HEAD + START + "    def __init__(self):\n        raise ValueError('too big')",
            "6: too big",
        ),
        (HEAD + START + "    def __init__(self):\n        self.x.y = 1", "6: AttributeError"),
        (
            "import arena, dataclasses\n@dataclasses.dataclass(frozen=True)\n"
            "class Mine(arena.Game):\n" + START,
            "2: FrozenInstanceError",
        ),
    ],
)
def test_a_file_that_cannot_load_gets_its_own_line(game_from, text, message):
    with pytest.raises(ArenaError, match=f"^random.py:{message}"):
        game_from(text)


def test_an_error_in_play_is_traced_to_the_file_and_no_other_is(game_from):
    with pytest.raises(ZeroDivisionError) as theirs:
        game_from(HEAD + START).start()
    assert str(game_file_error(theirs.value)).startswith("random.py:4: ZeroDivisionError")
    with pytest.raises(ValueError, match="cannot play") as ours:
        load_game("war").start().apply(1, 1)
    assert game_file_error(ours.value) is None
