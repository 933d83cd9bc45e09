"""Bots as students really hand them in."""

import pickle
import sys
import types

import pytest
from workspaces import bot_text

import arena
from arena.files import CURRENT_FOLDER
from arena.plugins.finding import BotFinder
from arena.tournament.reading import read_tournament

WAR = arena.load_game("war")


def test_a_run_names_whatever_all_leaves_out(space):
    for name in (
        "kim/main.py",
        "zip/zip/bot.py",
        "zed.zip",
        "README.md",
        "_notes.txt",
        "a.py",
        "b.py",
    ):
        space.write(f"bots/war/{name}", "")
    notices = read_tournament({"name": "x", "game": "war"}, CURRENT_FOLDER).notices
    assert [notice.split()[0] for notice in notices] == [
        "bots/war/kim",
        "bots/war/zed.zip",
        "bots/war/zip",
    ]
    assert "needs a bot.py" in notices[0] and "Unpack" in notices[1]


def test_a_zips_wrapping_folder_gives_the_name_and_is_dropped(space):
    space.write("in/carol/hw3/bot.py", bot_text())
    space.write("in/carol/__MACOSX/._bot.py", "")
    printed = space.cli("submit", "in/carol", "--game", "war", "--replace").stdout
    assert (space.root / "bots/war/carol/bot.py").exists() and "none is replaced" in printed


def test_a_file_named_bot_takes_neither_its_neighbours_nor_the_games_folder(space):
    space.write("in/bot.py", bot_text())
    space.write("in/rival.py", bot_text())
    space.cli("submit", "in/bot.py", "--game", "war")
    assert [path.name for path in (space.root / "bots/war/bot").iterdir()] == ["bot.py"]
    space.write("bots/durak/bot.py", bot_text())
    assert (
        BotFinder("war", CURRENT_FOLDER).all()
        == ["bot"]
        == BotFinder("durak", CURRENT_FOLDER).all()
    )
    assert BotFinder("war", CURRENT_FOLDER).find_or_read("bots/war/bot/bot.py").source.is_folder


@pytest.mark.parametrize(
    "base",
    ["class Base(Bot): pass", "class _Base(Bot):\n    def act(self, view): pass\nBase = _Base"],
)
def test_a_base_class_is_not_a_second_bot(space, base):
    space.write("dave.py", bot_text("return 7", top=base).replace("Mine(Bot)", "Mine(Base)"))
    assert arena.load_bot("dave.py", WAR).act(None) == 7


def test_a_pickled_model_finds_its_class_among_the_helpers(space, monkeypatch):
    text = "class Model:\n    card = 9\n"
    model = types.ModuleType("model")
    exec(text, vars(model))
    monkeypatch.setitem(sys.modules, "model", model)
    space.write("bots/war/pat/model.pkl", pickle.dumps(model.Model()))
    space.write("bots/war/pat/model.py", text)
    top = "import pickle\nassert pickle.load(open(__file__[:-6] + 'model.pkl', 'rb')).card == 9"
    space.write("bots/war/pat/bot.py", bot_text(top=top))
    assert space.screening("pat").load_error is None


def test_a_relative_data_path_fails_under_debug_too_and_gets_its_cure(space):
    space.write("bot.py", bot_text(top="open('weights.txt')"))
    space.write("weights.txt", "")
    assert "Path(__file__)" in space.cli("check", ".", "--game", "war", code=1).stdout
    assert "weights.txt" in space.cli("check", ".", "--game", "war", "--debug", code=1).stderr
