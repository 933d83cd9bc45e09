import subprocess
import sys

import pytest
from workspaces import bot_text

import arena

HEAVY = {"numpy", "pandas", "scipy", "numba", "matplotlib"}


def test_every_public_name_loads():
    assert all(getattr(arena, name) is not None for name in arena.__all__)
    with pytest.raises(AttributeError):
        arena.Referee  # noqa: B018


def test_help_imports_no_numeric_library():
    command = [sys.executable, "-X", "importtime", "-m", "arena", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported and not imported & HEAVY


def test_a_bots_process_imports_no_numeric_library(space):
    space.bot(
        "spy", f"assert not {HEAVY} & set(sys.modules)\nreturn view.hand[0]", top="import sys"
    )
    assert not space.batch(bots=["spy", "dummie"], games=1)[0].faults


def test_run_works_from_a_script_with_no_main_guard(space):
    script = space.write(
        "script.py",
        "import arena\nprint('once')\n"
        "r = arena.run({'name': 'x', 'game': 'war', 'bots': ['dummie', 'lowest'], 'games': 4})\n"
        "print(r.leaderboard['games'].tolist(), len(r.tables), len(r.pairs), len(r.faults))\n",
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("once\n[4, 4] 2 2 0\n", "")


def test_an_author_can_ask_a_seeded_bot_about_a_position(space):
    more = "def __init__(self, top=1):\n    self.top, self.limit = top, self.game.max_rounds"
    space.write("mine.py", bot_text("return self.rng.choice(view.hand[-self.top:])", more=more))
    game = arena.load_game("war", max_rounds="1e3")
    view = game.position([[2, 5, 9], [4]]).view(0)
    bots = [
        arena.load_bot("mine.py", game, seed=seed % 20, params={"top": "2"}) for seed in range(40)
    ]
    cards = [bot.act(view) for bot in bots]
    assert set(cards) == {5, 9} and cards[:20] == cards[20:]
    assert bots[0].limit == 1000


@pytest.mark.parametrize("name", ["pig", "nim_rand", "micro_poker", "war", "durak"])
def test_a_mistyped_move_does_not_make_a_position(name):
    with pytest.raises(ValueError):
        arena.load_game(name).start(2).apply("Roll")


def test_a_pig_position_can_be_set_up():
    view = arena.load_game("pig").position([10, 70], total=20, seat=1).view(1)
    assert arena.load_bot("hold_at", "pig").act(view) == "hold"
