"""Every run, version and game stays in the store until it is pruned."""

import csv
import io
import json
import os
import shutil
import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest
from workspaces import bot_text

from arena import ArenaError
from arena.files import CURRENT_FOLDER
from arena.running.replaying import fetch
from arena.store.database import Store
from arena.tournament.tables import game_id

KEYS = {"game": {"name": "war", "max_rounds": 12}, "games": 6}
STORE = Path("leaderboard/cup/results.sqlite")


def unrepeatable(space, name, note=""):
    """No game of this bot's can be got back by playing it again."""
    act = f"card = view.hand[os.urandom(1)[0] % len(view.hand)]; print(card); return card  # {note}"
    return space.bot(name, act, "import os")


@pytest.fixture
def cup(space):
    for name in ("ada", "ben", "cy"):
        unrepeatable(space, name)
    assert space.played(**KEYS) == 18
    return space


def replayed(label, number, run=None):
    return fetch("cup", game_id(label, number), CURRENT_FOLDER, run)


def count(table):
    with closing(sqlite3.connect(STORE)) as db:
        return db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


@pytest.mark.parametrize(
    "change", [{"limits": {"move_ms": 500}}, {"trusted": True}, {"seed": 2}, {"seed": None}]
)
def test_undoing_a_change_of_settings_plays_nothing_and_gives_the_first_runs_bytes(cup, change):
    first = cup.export(), cup.csvs()
    assert cup.played(**KEYS | change) == 18
    second = cup.export()
    assert cup.played(**KEYS) == 0
    assert (cup.export(), cup.csvs()) == first
    assert cup.export(run=1) == first[0] != second == cup.export(run=2)


def test_undoing_an_edit_brings_back_the_versions_number_its_games_and_its_log(cup):
    log = Path("leaderboard/cup/logs/ada.log")
    first = cup.export(), log.read_text()
    unrepeatable(cup, "ada", "edited")
    assert cup.played(**KEYS) == 12
    second_log = log.read_text()
    unrepeatable(cup, "ada")
    assert cup.played(**KEYS) == 0
    assert cup.export() == first[0] and log.read_text().startswith(first[1])
    assert Path("leaderboard/cup/logs/run_2/ada.v2.log").read_text() == second_log != first[1]
    history = pd.read_csv("leaderboard/cup/history.csv")
    assert list(history) == ["run", "date", "bot", "version", "rank", "rating"]
    assert list(history[history["bot"] == "ada"]["version"]) == [1, 2, 1]
    board = pd.read_csv("leaderboard/cup.csv")[["bot", "rank", "rating"]]
    for run in (1, 3):
        assert history[history["run"] == run][list(board)].values.tolist() == board.values.tolist()
    printed = cup.cli("history", "cup").stdout
    assert "ada v2" in printed and "(v2)" in printed and "(v1)" in printed


def test_fresh_plays_everything_as_a_new_run_and_later_runs_go_on_from_it(cup):
    first = cup.export()
    assert cup.played(**KEYS, trusted=True, fresh=True) == 18
    assert cup.played(**KEYS) == 0
    assert cup.played(**KEYS, bots=["ada", "ben"], fresh=True) == 6
    assert cup.played(**KEYS) == 12
    assert cup.export(run=1) == first != cup.export()


def test_an_earlier_game_replays_move_for_move_after_its_bot_is_edited_or_deleted(cup):
    # What the bot printed is an account of its moves that owes nothing to the store.
    lines = Path("leaderboard/cup/logs/ada.log").read_text().splitlines()
    label = f"[{game_id('ada ben', 5)} seat 1] "
    printed = [int(line.removeprefix(label)) for line in lines if line.startswith(label)]
    first = replayed("ada ben", 5)
    ada = unrepeatable(cup, "ada", "edited")
    cup.played(**KEYS)
    now = replayed("ada ben", 5)
    assert now.played.moves != first.played.moves
    assert "run 2" in now.origin and "ada v2, ben v1" in now.origin
    assert "In run 1 this id is another game" in now.remarks[0]
    ada.unlink()
    cup.played(**KEYS)
    assert replayed("ada ben", 5).played == now.played
    assert replayed("ben cy", 5).remarks == []
    shutil.rmtree("bots")
    told = cup.cli("replay", "cup", first.played.id, "--run", 1)
    assert told.stderr == "" and "with ada v1, ben v1" in told.stdout
    plays = [line for line in told.stdout.splitlines() if line.startswith("> seat 1 (ada)")]
    assert [int(line.split()[-1]) for line in plays] == printed and len(printed) >= 5
    with pytest.raises(ArenaError, match="It is in runs 1 to 2"):
        replayed("ada ben", 5, run=3)


def test_with_a_secret_seed_only_a_new_version_meets_new_deals(space):
    def deals(**keys):
        space.played(game="durak", bots=["mine", "greedy"], games=2, **keys)
        return replayed("greedy mine", 0).played.moves[:36]

    space.bot("mine", game="durak")
    secret, stated = deals(seed=None), deals(seed=1)
    assert deals(seed=None, trusted=True) == deals(seed=None, fresh=True) == secret
    space.bot("mine", top="# edited", game="durak")
    assert deals(seed=None) != secret and deals(seed=1) == stated


def test_asking_for_all_moves_plays_only_the_games_that_lack_them(space):
    keys = KEYS | {"bots": ["dummie", "lowest"], "trusted": True}

    def kept():
        with Store(STORE.parent) as store:
            run = store.run()
            return len(run.batch_of(run.tables()[0], 0).moves)

    assert (space.played(**keys), kept()) == (6, 2)
    assert (space.played(**keys, moves="all"), kept()) == (6, 6)
    assert (space.played(**keys | {"games": 9}, moves="all"), kept()) == (3, 9)
    assert (space.played(**keys | {"games": 4}, moves="all"), kept()) == (0, 4)
    assert space.played(**keys) == 0 and space.export() == space.export(run=1)


def test_a_run_that_fails_leaves_the_last_finished_one_to_be_read(cup):
    first = cup.export(), cup.csvs(), cup.cli("leaderboard", "cup").stdout
    cup.bot("killer", "os._exit(1)", "import os")
    with pytest.raises(ArenaError, match="workers died"):
        cup.played(**KEYS, trusted=True)
    assert (cup.export(), cup.csvs()) == first[:2]
    printed = cup.cli("leaderboard", "cup").stdout
    assert printed.startswith(first[2]) and "Run 2 is unfinished" in printed
    assert "This run is unfinished" in cup.cli("export", "cup", "--run", 2).stderr
    assert "It has runs 1 to 2" in cup.cli("leaderboard", "cup", "--run", 3, code=2).stderr
    assert "nothing to drop" in cup.cli("prune", "cup", "--keep", 1).stdout


def test_a_runs_files_come_back_out_of_the_store_and_each_content_is_stored_once(space):
    data = os.urandom(5_000_000)
    space.write("bots/big/weights", data)
    space.write("game.yaml", text := "matrix: [[1, -1], [-1, 1]]  # pennies\n")
    for version in range(3):
        space.write("bots/big/bot.py", bot_text(top=f"# {version}"))
        space.played(game="game.yaml", bots=["big", "uniform"], games=2, trusted=True)
    assert len(data) < STORE.stat().st_size < 1.1 * len(data)
    assert stat.S_IMODE(STORE.stat().st_mode) == 0o600
    space.cli("export", "cup", "--run", 2, "--files", "then")
    assert Path("then/bots/big/bot.py").read_text() == bot_text(top="# 1")
    assert Path("then/bots/big/weights").read_bytes() == data
    assert Path("then/game.yaml").read_text() == text
    assert json.loads(Path("then/run.json").read_text())["games"] == 2
    assert "is there already" in space.cli("export", "cup", "--files", "then", code=2).stderr


def test_a_run_that_changes_nothing_adds_only_its_description(cup):
    tables = "tables", "batches", "counted", "versions", "sources", "contents"
    before = list(map(count, tables))
    cup.played(**KEYS)
    assert list(map(count, tables)) == before and count("runs") == 2


def test_prune_says_what_it_drops_and_keeps_the_rest_whole(cup):
    for note in ("second", "third"):
        unrepeatable(cup, "ada", note)
        cup.played(**KEYS)
    kept, before = [cup.export(run=run) for run in (2, 3)], STORE.read_bytes()
    said = "To drop: run 1; 12 games that no kept run counts; the bots ada v1."
    assert said in cup.cli("prune", "cup", "--keep", 2, "--dry-run").stdout
    assert STORE.read_bytes() == before
    assert said in cup.cli("prune", "cup", "--keep", 2).stdout
    assert [cup.export(run=run) for run in (2, 3)] == kept
    assert (count("batches"), count("contents")) == (5, 3)
    assert stat.S_IMODE(STORE.stat().st_mode) == 0o600
    assert set(pd.read_csv("leaderboard/cup/history.csv")["run"]) == {2, 3}
    assert [path.name for path in Path("leaderboard/cup/logs").glob("run_*")] == ["run_2"]
    with pytest.raises(ArenaError, match=r"no run 1\. It was pruned"):
        cup.export(run=1)
    unrepeatable(cup, "ada", "fourth")
    assert cup.played(**KEYS) == 12
    assert "From run 4" in (origin := replayed("ada ben", 0).origin) and "ada v4" in origin


@pytest.mark.slow
@pytest.mark.parametrize("keys", [{}, {"games_at_once": 1}, {"trusted": True}])
def test_times_leave_out_loading_and_stay_with_their_games(space, keys):
    burn = "def burn(ms):\n    end = time.process_time() + ms / 1000\n"
    top = f"import time\n{burn}    while time.process_time() < end: pass\nburn(500)"
    space.bot("slow", "burn(60 if view.round == 1 else 0); return view.hand[-1]", top)
    keys = keys | {"game": {"name": "war", "max_rounds": 3}, "games": 4, "bots": ["slow", "lowest"]}
    space.played(**keys)
    text = Path("leaderboard/cup/times.csv").read_text()
    quick, slow = csv.DictReader(io.StringIO(text))
    # CPU time, of which the bot burns a known amount however busy the machine is.
    assert 60 <= float(slow["mean_game_ms"]) < 60 + 500 / 4
    assert float(slow["mean_move_ms"]) == pytest.approx(float(slow["mean_game_ms"]) / 3, abs=1e-3)
    assert float(quick["mean_game_ms"]) < 60
    if keys.get("trusted"):
        assert slow["longest_move_ms"] == slow["longest_game_ms"] == ""
    else:
        assert 60 <= float(slow["longest_move_ms"]) <= float(slow["longest_game_ms"]) < 500
    assert space.played(**keys) == 0 and Path("leaderboard/cup/times.csv").read_text() == text
