import json
import shutil
import sys

import pytest
from own_games import COUNTING, saying

import arena
from arena.files import CURRENT_FOLDER
from arena.games import library
from arena.replays.narration import pages
from arena.running.replaying import fetch
from arena.tournament.tables import game_id

GAME = "counting.py"
WITH_CARDS = COUNTING.replace("import os,", "from cards import Suit\nimport os,").replace(
    ", 0)  # view", ", Suit.CLUBS)"
)


@pytest.fixture(autouse=True)
def contest(space):
    space.write("library/cards.py", "import enum\nclass Suit(str, enum.Enum):\n    CLUBS = 'C'\n")
    space.write("library/sums/__init__.py", "from .inner import best\n")
    space.write("library/sums/inner.py", "def best(actions):\n    return max(actions)\n")
    space.write(GAME, WITH_CARDS)
    saying(space, "counting", middling=50)


def winners(results):
    assert results.faults.empty, results.faults["detail"][0]
    return list(results.leaderboard[results.leaderboard["wins"] > 0]["bot"])


@pytest.mark.parametrize("trusted", [False, True])
def test_bots_and_the_game_import_the_library_in_any_of_the_usual_ways(space, trusted):
    space.write("library/random.py", "raise SystemExit")
    space.write("library/table.txt", "99")
    space.write(
        "library/data.py",
        "import pathlib\nN = int(pathlib.Path(__file__).with_name('table.txt').read_text())",
    )
    ways = {
        "plain": ("import sums, random", "sums.best(view.legal_actions)"),
        "named": ("from library import sums", "sums.best(view.legal_actions)"),
        "dotted": ("import library.sums.inner", "library.sums.inner.best(view.legal_actions)"),
        "late": ("", "__import__('data').N"),
        "same_class": ("from cards import Suit", "99 * (view.extra is Suit.CLUBS)"),
        "same_again": ("import library.cards", "99 * (view.extra is library.cards.Suit.CLUBS)"),
        "the_game": ("from counting import Told", "99 * isinstance(view, Told)"),
    }
    for name, (top, action) in ways.items():
        space.bot(name, f"return {action}", top, game="counting")
    space.write("bots/counting/own/sums.py", "N = 98")
    shutil.move(
        space.bot("bot", "return sums.N + data.N - 98", "import sums, data"), "bots/counting/own"
    )
    keys = {"format": "gauntlet", "challengers": "middling", "games": 2, "trusted": trusted}
    assert sorted(winners(space.run(game=GAME, **keys))) == sorted([*ways, "own"])


def test_a_bot_imports_a_built_in_game_by_name_and_an_installed_package_comes_first(space):
    space.bot(
        "mine", "return 'roll' if isinstance(view, PigView) else 0", "from pig import PigView"
    )
    assert (
        arena.load_bot("bots/war/mine.py", "pig").act(arena.load_game("pig").start().view(0))
        == "roll"
    )
    space.write("json.py", COUNTING)
    space.bot("other", "return json.loads('3')", "import json")
    assert arena.load_bot("bots/war/other.py", "json.py").act(None) == 3


@pytest.mark.parametrize("trusted", [False, True])
def test_notes_in_the_library_are_each_bots_own_and_each_games(space, trusted):
    space.write(
        "library/notes.py", "made = []\ndef count():\n    made.append(1)\n    return len(made)\n"
    )
    for name in "ab":
        reset = "def __init__(self):\n    notes.made.clear()\n    self.moves = 0"
        act = "self.moves += 1\nassert notes.count() == self.moves\nreturn 1"
        space.bot(name, act, "import notes", reset, game="counting")
    assert space.run(game=GAME, bots=["a", "b"], games=8, trusted=trusted).faults.empty


def test_a_library_that_keeps_no_notes_leaves_a_bot_interleaved(space):
    space.bot("mine", "return best(view.legal_actions)", "from sums import best", game="counting")
    assert not space.screening("mine", game=GAME).interleaving.alone
    space.write("library/sums/inner.py", "seen = []\ndef best(actions):\n    seen.append(1)\n")
    assert "library/sums/inner.py:3" in space.screening("mine", game=GAME).interleaving.why


@pytest.mark.parametrize("game", [GAME, pytest.param("war", marks=pytest.mark.slow)])
def test_an_edit_makes_games_stale_and_an_old_game_keeps_its_library(space, game):
    space.bot(
        "mine",
        "return best(view.legal_actions)",
        "from sums import best",
        "compiled = True",
        game="any",
    )
    keys = {"game": game, "bots": ["mine", "lowest" if game == "war" else "middling"]}
    keys |= {"games": 4, "trusted": True}
    assert (space.played(**keys), space.played(**keys)) == (4, 0)
    assert ("compiled, with 0" in space.log()) == (game == "war")
    before = space.export()
    space.write("library/sums/inner.py", "def best(actions):\n    return min(actions)\n")
    assert space.played(**keys) == 4 and space.export() != before
    assert "library" in space.cli("history", "cup").stdout
    shutil.rmtree("library")
    old = space.cli("replay", "cup", before.splitlines()[-1].split(",")[0], "--run", 1)
    assert not old.stderr and f"(mine) plays {13 if game == 'war' else 99}" in old.stdout
    space.cli("prune", "cup", "--keep", 1)
    space.cli("export", "cup", "--files", "kept")
    assert "min(" in (space.root / "kept/library/sums/inner.py").read_text()


def test_an_error_in_the_library_names_its_file_and_line(space):
    space.write("library/sums/inner.py", "def best(actions):\n    return actions[500]\n")
    space.bot("mine", "return best(view.legal_actions)", "from sums import best", game="counting")
    detail = space.run(game=GAME, games=1).faults["detail"][0]
    assert detail.startswith("bots/counting/mine.py:5, in library/sums/inner.py:2: IndexError")
    assert library.COPY_PREFIX not in (space.root / "leaderboard/cup/logs/mine.log").read_text()
    replay = fetch("cup", game_id("middling mine", 0), CURRENT_FOLDER)
    assert "mine crashed" in list(pages(replay.game, replay.played))[-1]
    for text in ("\ndef (", "\n1 / 0"):
        space.write("library/cards.py", text)
        with pytest.raises(arena.ArenaError, match=r"^library/cards.py:2: "):
            arena.load_game(GAME)


def test_a_python_program_can_import_it_and_no_bot_can_change_it(space):
    main = """
import json, sys, sums
print('{"ready": true}', flush=True)
for line in map(json.loads, sys.stdin):
    if "view" in line:
        action = sums.best(line["view"]["legal_actions"])
        print(json.dumps({"id": line["id"], "action": action}), flush=True)
"""
    space.write("bots/counting/program/main.py", main)
    space.write(
        "bots/counting/program/bot.yaml", json.dumps({"command": [sys.executable, "main.py"]})
    )
    assert winners(space.run(game=GAME, games=2)) == ["program"]
    space.bot("scribbler", "open(sums.__file__, 'a')", "import sums", game="counting")
    assert "PermissionError" in space.run(game=GAME, games=1).faults["detail"][0]


def test_links_and_too_many_files_are_refused_and_a_folder_without_code_is_no_library(
    space, monkeypatch
):
    (link := space.root / "library/secret.py").symlink_to(space.root / GAME)
    with pytest.raises(arena.ArenaError, match=r"library/secret.py is a link"):
        arena.load_game("war")
    link.unlink()
    monkeypatch.setattr(library, "MOST_FILES", 2)
    with pytest.raises(arena.ArenaError, match="library/ holds over 2 files"):
        arena.load_game("war")
    shutil.rmtree("library")
    space.write("library/book.pdf", "")
    assert library.read_library(space.root) is None
