"""A served contest, used over HTTP as programs and people use it."""

import io
import os
import re
import zipfile
from collections import Counter

import pytest
from browsing import replays_in
from contests import PigContest
from course_sites import notebook, pig_bot, zipped
from own_games import HIDE
from serving import Server, exported
from workspaces import ROOT, bot_text, until

BROKEN = pig_bot("view.nothing")


def test_from_an_empty_field_to_standings_that_the_commands_agree_with(space):
    PigContest(space, deadline=None, baselines=None, bots=None, game={"name": "nim_rand"})
    with Server(space) as server:
        assert server.standings() == {} and server.visitor.get("/api/leaderboard").json() == []
        first = bot_text("print('hello')\nreturn view.legal_actions[0]")
        ada = server.join("Ada L", first)
        until(lambda: "Ada_L" in server.standings())
        ben = server.join("ben")
        assert (
            ben.hand_in(notebook("%x", bot_text("return view.legal_actions[-1]")), "n.ipynb")[
                "state"
            ]
            == "playing"
        )
        rows = server.settled(ben=1)
        assert int(rows["ben"]["games"]) == int(rows["Ada_L"]["games"]) >= 20
        assert "hello" in ada.get("/api/bots/Ada_L/log").text
        assert [row["bot"] for row in server.visitor.get("/api/leaderboard").json()] == list(rows)
        assert f"{float(rows['ben']['rating']):.2f}" in space.cli("leaderboard", "cup").stdout
        games = exported(space)
        assert len(games) == 2 * int(rows["ben"]["games"])
        assert "Ada_L v1" in space.cli("replay", "cup", games[0]["game_id"]).stdout
        assert (space.root / "leaderboard/cup.csv").read_text() == server.visitor.get(
            "/leaderboard.csv"
        ).text


@pytest.mark.slow
def test_versions_fail_replace_and_come_back_with_their_games(cup):
    with Server(cup.space) as server:
        ada = server.join("ada", pig_bot(15, "FIRST"))
        before = server.settled(ada=1)
        first_games = [row for row in exported(cup.space) if row["bot"] == "ada"]
        assert "ada.py:5: AttributeError" in ada.hand_in(BROKEN)["check"]
        assert 'class="blamed"><span>5</span>' in ada.get("/me").text
        assert "leads outside" in ada.hand_in(zipped({"../x.py": ""}), "a.zip")["check"]
        assert ada.states() == ["playing", "failed", "failed"] and server.standings() == before
        files = {"main.py": pig_bot("utils.N", top="import utils"), "utils.py": "N = 1"}
        ada.hand_in(zipped(files), "a.zip")
        ada.post("/me/edit", data={"code": pig_bot("utils.N + 1", top="import utils"), "base": 4})
        assert ada.states() == ["replaced", "failed", "failed", "replaced", "playing"]
        assert int(server.settled(ada=5)["ada"]["games"]) >= 20
        ada.post("/me/go-back", data={"version": 1})
        assert ada.states()[-2:] == ["replaced", "playing"]
        server.settled(ada=6)
        assert "FIRST" in cup.code_of("ada")
        now = exported(cup.space)
        assert all(row in now for row in first_games)
        assert max(Counter((row["game_id"], row["seat"]) for row in now).values()) == 1
        assert ada.get("/bots/ada").text.count("<title>version") >= 3


@pytest.mark.slow
def test_a_challenge_is_watched_from_ones_own_seat_and_counts_for_nothing(cup):
    with Server(cup.space) as server:
        ada = server.join("ada", pig_bot(15))
        before = server.settled(ada=1)
        ((facts, frames, _),) = replays_in(ada.get(ada.challenge("hard")).text).values()
        assert facts["names"][facts["ownSeat"]] == "ada" and "hard" in facts["names"] and frames
        statuses = [
            ada.post("/me/challenge", data={"rival": "easy"}).status_code for _ in range(40)
        ]
        assert statuses[0] == 303 and 429 in statuses and server.standings() == before
        lost = re.search(
            r'href="(/games/[^"]+)"><span class="state lost', ada.get("/bots/ada").text
        )
        ((facts, _, _),) = replays_in(ada.get(lost[1]).text).values()
        assert facts["names"][facts["ownSeat"]] == "ada" and facts["places"][facts["ownSeat"]] == 2


@pytest.mark.slow
def test_submit_hands_in_from_a_terminal(cup):
    with Server(cup.space) as server:
        ada = server.join("ada")
        with zipfile.ZipFile(io.BytesIO(server.visitor.get("/kit.zip").content)) as kit:
            assert f"--server {server.address}" in kit.read("README.md").decode()
            cup.space.write("mine/bot.py", kit.read("bots/pig/my_bot.py"))
        cup.space.write("bad.py", BROKEN)

        def submit(file, token, code, **options):
            environment = os.environ | {"ARENA_TOKEN": token}
            done = cup.space.cli(
                "submit", file, "--server", server.address, code=code, env=environment, **options
            )
            return done.stdout + done.stderr

        assert "Version 1 is playing" in submit("mine", ada.token, 0)
        assert "ada.py:5" in submit("bad.py", "", 1, input=f"{server.address}/enter/{ada.token}\n")
        assert "personal link or token" in submit("mine", "wrong", 2)
    assert "no answer from" in submit("mine", ada.token, 2)


@pytest.mark.slow
def test_bots_that_never_vary_are_not_played_for_ever(space):
    PigContest(space, game={"name": "war", "max_rounds": 20}, deadline=None, baselines=["lowest"])
    with Server(space) as server:
        server.join("ada", bot_text("return max(view.hand)"))
        assert 20 <= int(server.settled(ada=1)["ada"]["games"]) < 40 and server.says(
            "repeat the same"
        )


@pytest.mark.slow
def test_a_game_played_for_score_is_ranked_by_score(space):
    PigContest(
        space,
        game=str(ROOT / "tournaments/games/prisoners_dilemma.yaml"),
        deadline=None,
        baselines=None,
    )
    with Server(space) as server:
        for name in ("a", "b", "c"):
            server.join(
                name, bot_text(f"return self.rng.choice(view.legal_actions[:{1 + (name != 'a')}])")
            )
        rows = list(server.settled(a=1, b=1, c=1).values())
        assert server.says("Ranked by mean score")
        assert rows == sorted(rows, key=lambda row: -float(row["mean_score"]))


@pytest.mark.slow
def test_entrants_take_the_role_that_has_all(space):
    space.write("tournaments/hide.py", HIDE)
    space.bot("seeks", "return self.rng.choice(view.legal_actions)", game="hide")
    roles = {"hider": "all", "seeker": ["seeks"]}
    PigContest(space, game="hide.py", baselines=["seeks"], bots=None, roles=roles, deadline=None)
    with Server(space) as server:
        for name in ("ada", "ben"):
            last = server.join(
                name, bot_text("assert view.seat == 0\nreturn view.legal_actions[0]")
            )
        rows = server.settled(ada=1, ben=1)
        assert [(rows[n]["role"], rows[n]["faults"]) for n in ("ada", "seeks")] == [
            ("hider", "0"),
            ("seeker", "0"),
        ]
        assert replays_in(last.get(last.challenge("seeks")).text)
        assert "cannot meet" in last.get(last.challenge("ada")).text
