import re
import shutil
from dataclasses import replace

import pytest
from browsing import replays_in
from workspaces import bot_text

import arena
from arena.errors import ArenaError
from arena.files import CURRENT_FOLDER
from arena.players.debugging import BotFailed
from arena.replays.debugging import debug
from arena.replays.narration import pages
from arena.replays.paging import step_through
from arena.replays.replay_data import replay_data
from arena.running.replaying import _played_again, fetch
from arena.store.database import Store
from arena.tournament.steps import Cursor
from arena.tournament.tables import game_id

SHORT_WAR = {"name": "war", "max_rounds": 20}


def debugged(replay, bot, seat=None):
    lines = []
    debug(replay, bot, seat, lines.append)
    return "\n".join(lines)


def test_a_game_played_again_from_a_secret_seed_has_the_moves_that_were_kept(space):
    arena.run({"name": "cup", "game": "durak", "bots": ["greedy", "uniform"], "games": 2})
    kept = fetch("cup", game_id("greedy uniform", 1), CURRENT_FOLDER)
    with Store(kept.folder) as store:
        again = _played_again(store, kept, store.run().batch_of(kept.played.table, 1))
    assert (again.played, again.notes) == (kept.played, [])
    assert ", 0 not as the record" in debugged(kept, "uniform")


@pytest.mark.slow
def test_an_unkept_game_reaches_its_stored_outcome_with_copies_and_an_early_stop(space):
    lineup = {"lowest": 1, "dummie": 3}
    space.run(format="lineup", lineup=lineup, games=8, stop_early=True, trusted=True)
    replay = fetch("cup", game_id("dummie*3 lowest", 7), CURRENT_FOLDER)
    rows = [row.split(",") for row in space.cli("export", "cup").stdout.splitlines()[-4:]]
    cursor = Cursor(replay.game, 4, replay.played.moves)
    assert len(list(cursor)) >= int(rows[0][6]) == cursor.state.standing().rounds
    assert replay.played.names == [row[3] for row in rows]
    assert replay.notes == []
    assert ", 0 not as the record" in debugged(replay, "dummie")


def test_an_unkept_game_is_played_again_by_the_version_that_played_it(space):
    file = space.write("bots/war/mine/bot.py", bot_text("return view.hand[N]", "from n import N"))
    space.write("bots/war/mine/data/n.py", "N = -1")
    file.with_name("n.py").symlink_to("data/n.py")
    space.run(game=SHORT_WAR, bots=["mine", "lowest"], games=4, trusted=True)
    shutil.rmtree(file.parent)
    replay = fetch("cup", game_id("lowest mine", 3), CURRENT_FOLDER)
    assert replay.notes == [] and replay.played.moves[:4] == [13, 2, 12, 3]
    with pytest.raises(ArenaError, match=r"bots/war/mine is gone"):
        debugged(replay, "mine")


def test_other_moves_to_the_same_result_are_told(space):
    act = "return view.hand[os.urandom(1)[0] % len(view.hand)] if view.round < 9 else None"
    space.bot("mine", act, "import os")
    space.run(bots=["mine", "lowest"], games=24, moves="few")
    notes = [fetch("cup", game_id("lowest mine", n), CURRENT_FOLDER).notes for n in range(20, 24)]
    assert all(notes) and any("moves differ" in note for (note,) in notes)


def test_a_bot_plays_again_in_the_sandbox_and_a_difference_is_told(space):
    # It remembers earlier games, which a game played alone does not have.
    count = "def __init__(self):\n    made.append(1)"
    act = f"""
        try:
            open({str(space.root / "escaped")!r}, "w")
        except OSError:
            return view.hand[-(len(made) > 1)]
    """
    space.bot("mine", act, top="made = []", more=count)
    space.run(game=SHORT_WAR, bots=["mine", "lowest"], games=4, moves="few")
    (note,) = fetch("cup", game_id("lowest mine", 3), CURRENT_FOLDER).notes
    assert "differs from the stored one" in note and "keep nothing between games" in note
    assert not (space.root / "escaped").exists()


def test_debug_repeats_a_crash_with_its_traceback_until_the_bot_is_mended(space, capsys):
    act = "card = self.rng.choice(view.hand)\nprint('chose', card)\n{}\nreturn card"
    space.bot("mine", act.format("assert view.round < 5"))
    faults = space.run(bots=["mine", "highest"], games=4, trusted=True).faults
    replay = fetch("cup", faults["game_id"][3], CURRENT_FOLDER)
    with pytest.raises(BotFailed):
        debugged(replay, "mine")
    printed = capsys.readouterr()
    recorded = replay.played.moves[replay.played.names.index("mine") :: 2]
    assert printed.out.splitlines()[:-1] == [f"chose {card}" for card in recorded]
    assert 'File "bots/war/mine.py", line 7' in printed.err

    space.bot("mine", act.format("pass"))
    told = debugged(replay, "bots/war/mine.py")
    assert "the game had a fault" in told and "0 not as the record" in told
    space.bot("mine", "return max(view.hand)")
    assert re.search(r"Step \d, seat \d: now plays 13; the game had \d", debugged(replay, "mine"))
    space.write("v2.py", (space.root / "bots/war/mine.py").read_text())
    assert "v2 answered" in debugged(replay, "v2.py", seat=0)
    with pytest.raises(ArenaError, match='Did you mean "mine"'):
        debugged(replay, "mime")


@pytest.mark.slow
def test_the_command_prints_writes_and_refuses(space):
    space.bot("mine", "return 14 if view.round == 3 else view.hand[-1]")
    first = space.run(bots=["mine", "lowest"], games=1, trusted=True).faults["game_id"][0]
    printed = space.cli("replay", "cup", first).stdout
    assert re.findall(r"\(mine\) plays (\d+)", printed) == ["13", "12"]
    assert "The winner is lowest, by forfeit" in printed and "played 14 in round 3" in printed
    assert "played 14" in space.cli("replay", "cup", first, "--debug", "mine", code=1).stderr
    space.cli("replay", "cup", first, "--html", "one game.html")
    assert len(replays_in((space.root / "one game.html").read_text())[first][1]) == 3
    for wrong, message in [
        (["abc-1"], 'no game "abc-1"'),
        ([first, "--seat", "2"], "seats 0 to 1"),
        ([first, "--html", "bots/war/mine.py"], "must end in .html"),
    ]:
        assert message in space.cli("replay", "cup", *wrong, code=2).stderr


def test_a_seats_replay_names_no_card_that_it_never_saw(space):
    space.run(game="durak", bots=["greedy", "uniform"], games=1, trusted=True)
    replay = fetch("cup", game_id("greedy uniform", 0), CURRENT_FOLDER)
    cursor = Cursor(replay.game, 2, replay.played.moves)
    steps = (step for step in cursor if step.movers)
    for step, text in zip(steps, pages(replay.game, replay.played, 0)):
        named = set(re.findall(r"\b\w\w?[CDHS]\b", text))
        view = cursor.state.view(0)
        assert named >= set(view.hand)
        assert named & set(view.unseen) <= set(step.actions)

    cut = replay_data(replay.game, replay.played, most_work=100)
    assert cut.left_out and cut.work < 200
    with pytest.raises(ArenaError, match="move 37 of this game does not fit"):
        list(pages(replay.game, replace(replay.played, moves=[*replay.played.moves[:36], "take"])))


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (["", "", "b", "q"], "1232"),
        (["b", "4", "what", "2"], "11442"),
        (["e", "b", "", "", "never read"], "1545"),
        (["1e30", "0"], "151"),
    ],
)
def test_stepping_at_a_terminal(typed, shown):
    written = []

    def read(prompt):
        if not typed:
            raise EOFError
        return typed.pop(0)

    step_through(iter("12345"), read, written.append)
    assert "".join(written).replace("\n", "") == shown


def test_a_replay_marks_where_the_referee_took_over_a_seat(space):
    space.bot("mine", "return 14 if view.round == 3 else view.hand[-1]")
    keys = {"game": SHORT_WAR, "format": "lineup", "lineup": {"mine": 1, "dummie": 3}}
    replay = fetch(
        "cup", space.run(games=1, trusted=True, **keys).faults["game_id"][0], CURRENT_FOLDER
    )
    told = "\n".join(pages(replay.game, replay.played))
    assert len(re.findall(r"\(mine\) plays", told)) == 2
    assert "(the referee, for mine) plays" in told
    space.bot("mine", "return view.hand[-1]")
    mended = debugged(replay, "mine")
    assert "the game had a fault" in mended and "0 not as the record" in mended


def test_a_game_of_a_bot_that_uses_the_random_module_replays_as_it_was(space):
    space.bot("mine", "return random.choice(view.hand)", "import random")
    space.run(bots=["mine", "lowest"], games=12, moves="few")
    assert fetch("cup", game_id("lowest mine", 9), CURRENT_FOLDER).notes == []
