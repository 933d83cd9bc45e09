"""No submission is lost to another that comes at once, or to a kill."""

import shutil
from pathlib import Path

import pytest
from killing import killed_at_every_step
from workspaces import bot_text

from arena import ArenaError, load_game
from arena.contest.submitting import Submission
from arena.plugins.finding import BotFinder

OLD, NEW = bot_text("return 2"), bot_text("return 3")


def submission(space, path, replace):
    finder = BotFinder("war", space.root)
    entry = finder.find_handed_in(path)
    return Submission(finder, entry, load_game("war"), replace=replace), entry


def submit(space, path):
    begun, entry = submission(space, path, replace=True)
    begun.enter(entry)


def entered(space):
    path = Path(BotFinder("war", space.root).find("ada").source.path)
    return (path / "bot.py" if path.is_dir() else path).read_text()


def kept(space):
    return [path.read_text() for path in sorted(space.root.glob("replaced/**/*.py"))]


def test_of_two_that_are_checked_at_once_under_one_name_the_second_is_refused(space):
    space.write("one/ada.py", OLD)
    space.write("two/Ada/bot.py", NEW)
    first, second = (submission(space, path, False) for path in ("one/ada.py", "two/Ada"))
    first[0].enter(first[1])
    with pytest.raises(ArenaError, match='there is a bot named "ada"'):
        second[0].enter(second[1])
    assert entered(space) == OLD


def test_commands_that_replace_one_bot_at_once_lose_no_version(space):
    texts = [bot_text(f"return view.hand[-1]  # {number}") for number in range(3)]
    for number, text in enumerate(texts):
        space.write(f"in{number}/ada.py", text)
    options = "--game", "war", "--set", "max_rounds=2", "--replace"
    for process in [space.start("submit", f"in{n}/ada.py", *options) for n in range(3)]:
        assert "Submitted as ada" in process.communicate()[0]
    assert sorted([entered(space), *kept(space)]) == texts


@pytest.mark.slow
@pytest.mark.parametrize("old", ["ada.py", "Ada.py", "ada/bot.py"])
@pytest.mark.parametrize("new", ["ada.py", "ada/bot.py"])
def test_a_kill_during_a_replacement_leaves_one_version_entered(space, old, new):
    space.write(f"in/{new}", NEW)
    space.write("in/other.py", bot_text())
    seen = set()
    for step in killed_at_every_step(lambda: submit(space, f"in/{new.partition('/')[0]}")):
        if step:
            seen.add(now := entered(space))
            assert now == OLD or kept(space) == [OLD]
            submit(space, "in/other.py")
            assert entered(space) == now and len(list(Path("bots/war").iterdir())) == 2
        for folder in ("bots", "replaced"):
            shutil.rmtree(folder, ignore_errors=True)
        space.write(f"bots/war/{old}", OLD)
    assert seen == {OLD, NEW}
