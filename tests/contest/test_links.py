"""A stranger's link is refused by name, and the organiser's own works."""

import pytest
from typer.testing import CliRunner
from workspaces import bot_text

from arena import ArenaError
from arena.cli.app import app

SECRET = "the_organisers_words"


def invoke(*arguments):
    return CliRunner().invoke(app, arguments)


@pytest.mark.parametrize(
    "command", ["submit --force --game war", "check --game war", "check --game war --debug"]
)
@pytest.mark.parametrize(
    ("link", "target", "given"),
    [
        ("in/eve.py", "private/bot.py", "in/eve.py"),
        ("in/eve.py", "private/bot.py", "in/eve"),
        ("in/eve.py", "private/missing.py", "in/eve.py"),
        ("in/eve", "private", "in/eve"),
        ("in/eve", "private", "in/eve/"),
        ("in/eve", "private", "in/eve/bot.py"),
        ("in/eve/hw3", "private", "in/eve"),
        ("in/eve/bot.py", "private/bot.py", "in/eve"),
        ("in/eve/hw3/bot.py", "private/bot.py", "in/eve"),
        ("in/eve/bot.yaml", "private/bot.py", "in/eve/bot.yaml"),
    ],
)
def test_a_link_is_refused_by_name(space, command, link, target, given):
    space.write("private/bot.py", f"{SECRET} (")
    (space.root / link).parent.mkdir(parents=True)
    (space.root / link).symlink_to(space.root / target)
    result = invoke(*command.split(), given)
    assert isinstance(result.exception, ArenaError) and result.output == ""
    said = str(result.exception)
    assert said.startswith(f"{link} is a link") and "private" not in said and SECRET not in said
    assert not (space.root / "bots").exists()


def test_a_link_is_not_read_as_a_game_file(space):
    (space.root / "eve.yaml").symlink_to(space.write("private.yaml", f"{SECRET}: 1"))
    assert str(invoke("check", "eve.yaml").exception).startswith("eve.yaml is a link")


def test_a_link_in_bots_and_a_linked_inbox_keep_working(space):
    (space.root / "bots/war").mkdir(parents=True)
    (space.root / "bots/war/mine.py").symlink_to(space.write("drafts/v2.py", bot_text()))
    (space.root / "inbox").symlink_to("drafts")
    for given in ("mine", "bots/war/mine.py", "inbox/v2.py"):
        assert "passed" in invoke("check", given, "--game", "war").output
    assert space.batch(bots=["mine", "lowest"], games=1)[0].faults == []
