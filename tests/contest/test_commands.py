import contextlib
import json
import os
import pty
import subprocess

import pytest
from typer.testing import CliRunner
from workspaces import ARENA, bot_text

from arena import ArenaError
from arena.cli.app import app
from arena.plugins.finding import is_legal, legal_name


def command(*arguments, code=0):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.output


def files(space):
    return {path: path.read_bytes() for path in space.root.rglob("*") if path.is_file()}


def test_a_newcomers_first_bot_gets_a_rank(space):
    command("init")
    command("new", "my-bot", "--game", "nim_rand")
    assert "Time per move" in command("check", "my-bot.py", "--game", "nim_rand")
    command("submit", "my-bot.py", "--game", "nim_rand")
    printed = command("run", space.tournament(game="nim_rand", games=4))
    assert "leaderboard/cup.csv" in printed and "games a second" in printed
    assert b",my-bot," in space.csvs()[0]
    assert "my-bot" in command("leaderboard", "cup")


@pytest.mark.parametrize(
    "game", ["war", "durak", "pig", "micro_poker", "tournaments/games/kuhn.yaml"]
)
def test_a_starter_plays_legally(space, game):
    command("init")
    command("new", "007", "--game", game)
    assert "007 passed" in command("check", "007.py", "--game", game)


def test_init_and_new_overwrite_nothing(space):
    mine = [space.write(name, "mine") for name in ("bots/war/dummie.py", "a.py")]
    command("init")
    with pytest.raises(ArenaError, match="there already"):
        command("new", "a", "--game", "war")
    assert [path.read_text() for path in mine] == ["mine", "mine"]


def test_listing_runs_no_code_and_obeys_no_escape(space):
    space.write("bots/war/loud.py", '"""\\x1b[2J Idea."""\nopen("ran", "w")')
    listed = command("list", "bots")
    assert r"\x1b[2J Idea." in listed and "simple_minded" in listed
    assert not (space.root / "ran").exists()
    assert "2 to 6" in command("list", "games")


def test_check_explains_a_fault_and_a_failed_submit_changes_nothing(space):
    space.write("mine.py", bot_text("print('thinking'); return 14"))
    before = files(space)
    printed = command("submit", "mine.py", "--game", "war", code=1)
    assert "illegal: mine.py: played 14 in round 1" in printed and "] thinking" in printed
    assert files(space) == before and not (space.root / "bots").exists()
    command("submit", "mine.py", "--game", "war", "--force")
    assert (space.root / "bots/war/mine.py").exists()


def test_check_uses_the_sandbox_and_a_tournaments_terms(space):
    space.write("nosy.py", bot_text("os.fork()", "import os"))
    assert "PermissionError" in command("check", "nosy.py", "--game", "war", code=1)
    space.write("picky.py", bot_text("assert len(view.hands) == 3\nwhile True: pass"))
    cup = space.tournament(seats=3, limits={"move_ms": 30})
    assert "over 30 ms" in command("check", "picky.py", "--tournament", cup, code=1)


@pytest.mark.parametrize(
    "act",
    [
        "SEEN.append(1); return view.hand[len(SEEN) % len(view.hand)]",
        "return view.hand[os.urandom(1)[0] % len(view.hand)]",
    ],
)
def test_check_warns_of_a_bot_whose_trials_differ(space, act):
    space.write("mine.py", bot_text(act, "import os; SEEN = []"))
    assert "went differently" in command("check", "mine.py", "--game", "war")
    assert "warning" not in command("check", "dummie", "--game", "war")


def test_debug_gives_prints_a_debugger_and_the_bots_own_traceback(space):
    space.write("mine.py", bot_text("print('hand', view.hand[0])\nbreakpoint()\n1 / 0"))
    done = space.cli(
        "check", "mine.py", "--game", "war", "--debug", code=1, input="p view.round + 41\nc\n"
    )
    assert "hand 2" in done.stdout and "(Pdb) 42" in done.stdout
    assert 'File "mine.py", line 7' in done.stderr and "arena/" not in done.stderr


def test_a_bots_file_is_never_run_as_a_game(space):
    space.write(
        "sly.py", bot_text(top="from arena import Game; open('ran', 'w')") + "class G(Game): pass"
    )
    with pytest.raises(ArenaError, match="add --game"):
        command("check", "sly.py")
    assert not (space.root / "ran").exists()


def test_submit_needs_replace_for_any_name_in_use(space):
    space.write("in/Lowest.py", bot_text())
    with pytest.raises(ArenaError, match=r'named "lowest".*--replace'):
        command("submit", "in/Lowest.py", "--game", "war")
    command("submit", "in/Lowest.py", "--game", "war", "--replace")
    space.write("in/lowest/bot.py", bot_text())
    command("submit", "in/lowest", "--game", "war", "--replace")
    assert os.listdir(space.root / "bots/war") == ["lowest"]


def test_submit_writes_only_inside_bots(space):
    space.write("in/bot.py", bot_text())
    command("submit", "in", "--game", "war", "--name", "../../../evil")
    assert (space.root / "bots/war/evil/bot.py").exists()
    (space.root / "in/data").symlink_to(space.root / "bots")
    with pytest.raises(ArenaError, match="a link that leads out"):
        command("submit", "in", "--game", "war")


@pytest.mark.parametrize(
    ("messy", "name"),
    [
        ("My Bot (final).PY", "My_Bot_final"),
        ("=1+1", "1_1"),
        ("ALL", "ALL_bot"),
        ("_-x", "x"),
        ("??", "bot"),
    ],
)
def test_a_messy_name_becomes_a_legal_one(messy, name):
    assert legal_name(messy) == name and is_legal(name)


def on_a_terminal(*arguments):
    """What reaches a terminal on stderr, and a pipe on stdout."""
    ours, theirs = pty.openpty()
    run = subprocess.Popen(
        [*ARENA, *arguments],
        stdout=subprocess.PIPE,
        stderr=theirs,
        env=os.environ | {"TERM": "xterm"},
    )
    os.close(theirs)
    seen = b""
    with contextlib.suppress(OSError):  # how Linux tells that the other end has closed
        while more := os.read(ours, 4096):
            seen += more
    os.close(ours)
    piped = run.communicate()[0]
    assert run.returncode == 0
    return seen.decode(), piped.decode()


def test_a_terminal_gets_a_progress_bar(space):
    seen, _ = on_a_terminal("run", space.tournament(bots=["dummie", "lowest"], games=50))
    assert "━" in seen and "games a second" in seen


def test_the_spinner_stays_out_of_piped_json(space):
    seen, piped = on_a_terminal("solve", "nim_rand", "--set", "sticks=3", "--json")
    assert "solving" in seen and json.loads(piped)["value"] == 0.5


def test_debug_plays_the_trial_game_that_failed(space):
    space.write("rare.py", bot_text("return view.hand[0] if view.seat else 1 / 0"))
    space.write("other.py", bot_text("return 1 / 0 if view.seat else view.hand[0]"))
    for name in ("rare", "other"):
        assert "ZeroDivisionError" in command("check", name, "--game", "war", "--debug", code=1)


def test_params_come_from_a_file_and_go_to_the_first_bot_compared(space):
    space.write("tuned.yaml", "limit: 2\n")
    printed = command(
        "compare",
        "hold_at",
        "hold_at",
        "--game",
        "pig",
        "--param",
        "tuned.yaml",
        "--json",
        "--seed",
        1,
        "--workers",
        1,
    )
    assert '"verdict": "second"' in printed
