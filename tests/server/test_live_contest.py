"""A served contest, used over HTTP as programs and people use it."""

import csv
import io
import os
import re
import signal
import socket
import zipfile
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest
from browsing import replays_in
from contests import PigContest, files_under
from course_sites import notebook, pig_bot, zipped
from own_games import FAILS_AT_777, HIDE
from serving import CODE, Server
from workspaces import ROOT, bot_text, until

from arena.contest.live.refusals import TooMany
from arena.contest.live.wrong_codes import WrongCodes

BROKEN = pig_bot("view.nothing")


@pytest.fixture
def cup(space):
    return PigContest(space, deadline=None, format="ladder", budget=60, games=None)


def exported(space, *options):
    return list(csv.DictReader(io.StringIO(space.cli("export", "cup", *options).stdout)))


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
        assert statuses[0] == 303 and statuses[-1] == 429 and server.standings() == before
        lost = re.search(
            r'href="(/games/[^"]+)"><span class="state lost', ada.get("/bots/ada").text
        )
        ((facts, _, _),) = replays_in(ada.get(lost[1]).text).values()
        assert facts["names"][facts["ownSeat"]] == "ada" and facts["places"][facts["ownSeat"]] == 2


@pytest.mark.slow
def test_each_limit_has_its_refusal_and_a_class_behind_one_address_still_gets_in(cup):
    with Server(cup.space) as server:

        def join(name, code=CODE):
            return server.visitor.post("/api/join", json={"name": name, "code": code}).status_code

        ada = server.join("ada")
        assert [join(name) for name in ("ADA", "easy", "uniform", "!!", "x" * 65, 7)] == [
            409
        ] * 3 + [400] * 3
        assert server.visitor.post("/api/join", content="[").status_code == 400
        assert [join("eve", "wrong") for _ in range(22)] == [403] * 20 + [429] * 2
        assert join("ben", f" {CODE.upper()}") == 200
        assert ada.upload(bytes(11 << 20)).status_code == 413
        head = b'--x\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n'
        endless, kind = iter([head, *[bytes(1 << 20)] * 12]), "multipart/form-data; boundary=x"
        assert (
            ada.post(
                "/api/submissions", content=endless, headers={"Content-Type": kind}
            ).status_code
            == 413
        )
        assert ada.post("/api/submissions", data={"file": "text"}).status_code == 400
        answers = [ada.upload("") for _ in range(31)]
        assert [answer.status_code for answer in answers] == [202] * 30 + [429]
        assert (
            "30 uploads an hour" in answers[-1].json()["error"]
            and answers[-1].headers["retry-after"]
        )


def test_guesses_at_the_code_are_slowed_however_many_come_at_once():
    codes = WrongCodes()
    for _ in range(20):
        assert codes.wait_for_turn("a", 0) == 0
        codes.count("a", 0)
    assert [codes.wait_for_turn("a", 0) for _ in range(10)][-1] == pytest.approx(2)
    with pytest.raises(TooMany):
        for _ in range(10):
            codes.wait_for_turn("a", 0)
    assert codes.wait_for_turn("b", 0) == codes.wait_for_turn("a", 601) == 0


@pytest.mark.slow
def test_bots_that_hang_hold_up_nobody_elses_check(cup):
    cup.set(limits={"load_ms": 600_000})
    with Server(cup.space) as server:
        eve = server.join("eve")
        for _ in range(5):
            eve.upload(pig_bot(top="import time; time.sleep(9999)"))
        assert server.join("ada").hand_in(pig_bot())["state"] == "playing"
        assert {version["state"] for version in eve.versions()} == {"checking"}


@pytest.mark.slow
def test_a_bot_can_read_none_of_the_servers_files_and_cannot_reach_its_port(cup):
    with Server(cup.space) as server:
        paths = [
            "contests/cup/contest.sqlite",
            "leaderboard/cup/results.sqlite",
            "bots/pig/hard.py",
        ]
        tries = [f"open({str(cup.root / path)!r}, 'rb')" for path in paths]
        tries.append(f"__import__('socket').create_connection(('127.0.0.1', {server.port}))")
        eve = server.join("eve")
        for attempt in tries:
            assert "PermissionError" in eve.hand_in(pig_bot(top=attempt))["check"]


@pytest.mark.slow
def test_the_organiser_loads_a_roster_reissues_disables_pauses_and_grades(cup):
    cup.set(marks={"easy": {"share": 0.3, "points": 7}})
    with Server(cup.space) as server:
        desk, guest = server.organiser, server.join("guest")
        roster = "id;name;alias\n101;Ada Byron;ada\n102;=Ben Okri;\n"
        page = desk.post("/organiser/roster", files={"file": ("r.csv", roster)}).text
        old, _ = (server.client(token) for token in re.findall(r"/enter/([\w-]+)", page))
        assert guest.versions() == [] and old.get("/api/me").json()["name"] == "ada"
        number = server.number_of("ada")
        page = desk.post(f"/organiser/entrants/{number}/link").text
        ada = server.client(re.search(r"/enter/([\w-]+)", page)[1])
        assert old.get("/api/me").status_code == 401
        server.settled()
        desk.post("/organiser/pause", data={"paused": "yes"})
        until(lambda: server.says("Paused"))
        assert ada.hand_in(pig_bot(20))["state"] == "playing" and "ada" not in server.standings()
        desk.post("/organiser/pause", data={"paused": "no"})
        server.settled(ada=1)
        desk.post("/organiser/grade")
        until(lambda: "Grade again" in desk.get("/organiser").text)
        grades = list(csv.DictReader(io.StringIO(desk.get("/organiser/files/grades.csv").text)))
        assert [(row["name"], row["points"]) for row in grades] == [
            ("guest", "0"),
            ("Ada Byron", "7"),
            ("'=Ben Okri", "0"),
        ]
        assert "101,Ada Byron," in desk.get("/organiser/files/results.csv").text
        assert desk.get("/organiser/files/games.csv").text == cup.space.cli("export", "cup").stdout
        desk.post(f"/organiser/entrants/{number}/disable")
        until(lambda: "ada" not in server.standings())
        assert ada.upload(pig_bot()).status_code == 403 and cup.code_of("ada") is None
        desk.post(f"/organiser/entrants/{number}/disable", data={"disabled": "no"})
        assert int(server.settled(ada=1)["ada"]["games"]) >= 20
    kept = (
        b"".join(files_under(cup.root).values())
        + server.printed().replace(server.token, "", 1).encode()
    )
    assert not any(token.encode() in kept for token in (server.token, ada.token, guest.token))


@pytest.mark.slow
@pytest.mark.parametrize(
    "keys",
    [{"format": None, "budget": None, "games": 10}, {"budget": None}],
    ids=["round_robin", "ladder"],
)
def test_after_the_deadline_a_final_on_fresh_deals_fixes_the_standings(cup, keys):
    cup.set(**keys)

    def move(server, seconds):
        moment = datetime.now(UTC) + timedelta(seconds=seconds)
        server.organiser.post("/organiser/deadline", data={"deadline": moment.isoformat()})

    with Server(cup.space) as server:
        ada = server.join("ada", pig_bot(15))
        assert all(int(row["games"]) >= 200 for row in server.settled(ada=1).values())
        ladder = exported(cup.space)
        ada.upload(pig_bot(16))
        move(server, 0)
        assert ada.upload(pig_bot(17)).status_code == 403
        assert server.visitor.post("/api/join", json={"name": "b", "code": CODE}).status_code == 403
        until(lambda: server.says("<h2>Final standings"))
        standings, final = server.standings(), exported(cup.space)
        assert ">ada</a> <small>v2<" in server.visitor.get("/").text
        assert standings["ada"]["games"] == "20" or "games" not in keys
        of_baselines = [
            [r for r in rows if r["table"] == "easy hard"][:20] for rows in (ladder, final)
        ]
        assert of_baselines[1] and of_baselines[0] != of_baselines[1]
    runs = cup.space.cli("history", "cup").stdout
    cup.set(limits={"move_ms": 999})
    with server:
        until(lambda: server.says('class="phase final"'))
        assert "have changed since the final" in server.organiser.get("/organiser").text
        assert server.standings() == standings and cup.space.cli("history", "cup").stdout == runs
        move(server, 3600)
        assert server.client(ada.token).hand_in(pig_bot(18))["state"] == "playing"
        server.settled(ada=3)
        assert not server.says("Final standings")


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


def test_it_refuses_to_serve_what_is_not_safe_or_not_free(cup):
    def refusal(*options):
        return cup.space.cli("serve", "cup", *options, code=2, timeout=120).stderr

    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "cannot listen" in refusal("--port", taken.getsockname()[1])
    cup.set(trusted=True)
    assert "always in the sandbox" in refusal("--port", 0)


def test_it_refuses_a_machine_without_the_sandbox(cup, monkeypatch):
    from arena.contest.live.processes import Served
    from arena.errors import ArenaError
    from arena.players.isolated import PythonPlayer
    from arena.players.sandbox.confinement import NO_LANDLOCK
    from arena.server.serving import serve

    lacking = property(lambda self: [NO_LANDLOCK], lambda self, value: None)
    monkeypatch.setattr(PythonPlayer, "missing_protections", lacking, raising=False)
    with pytest.raises(ArenaError, match="lacks Landlock"):
        serve(Served("cup", cup.root), "127.0.0.1", 0, None, pytest.fail, pytest.fail)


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


@pytest.mark.slow
def test_a_mistake_in_the_game_is_shown_and_stops_neither_the_site_nor_other_tables(space):
    space.write("tournaments/duel.py", FAILS_AT_777)
    PigContest(
        space,
        game="duel.py",
        baselines=None,
        bots=None,
        deadline=None,
        format="ladder",
        budget=9,
        games=20,
    )
    with Server(space) as server:
        for name, action in (("ada", 1), ("ben", 2)):
            server.join(name, bot_text(f"return {action}"))
        server.settled(ada=1, ben=1)
        server.join("cy", bot_text("return 777")), server.join("di", bot_text("return 777"))
        until(lambda: server.says("could not be played"))
        assert "ZeroDivisionError" in server.organiser.get("/organiser").text
        assert not server.says("ZeroDivisionError")
        until(lambda: int(server.standings().get("di", {"games": 0})["games"]))


@pytest.mark.slow
def test_an_engine_that_dies_is_started_again_and_ctrl_c_leaves_nothing(cup):
    with Server(cup.space) as server:
        server.settled()
        for child in server.process.children():
            if "spawn_main" in " ".join(child.cmdline()):
                child.kill()
        server.join("ada", pig_bot())
        server.settled(ada=1)
        assert "is started again" in server.printed()
        server.stop(signal.SIGINT)
        assert server.process.returncode == 0
    assert not list(cup.root.glob("*/cup/.arena-*"))


@pytest.mark.slow
def test_an_upload_that_the_organisers_edit_mends_is_checked_again(cup):
    cup.set(limits={"move_ms": 100})
    with Server(cup.space) as server:
        ada, ben = server.join("ada", pig_bot(top="import shared")), server.join("ben")
        ben.hand_in(pig_bot("sum(iter(int, 1))"))
        assert 'class="blamed"><span>5</span>' in ben.get("/me").text
        assert (
            str(ROOT) not in ben.versions()[0]["check"]
            and "my contest" not in ben.versions()[0]["check"]
        )
    cup.space.write("library/shared.py", "")
    with server:
        server.settled(ada=1)
        assert server.client(ada.token).states() == ["playing"]


@pytest.mark.slow
def test_a_knockout_final_is_seeded_by_the_standings_and_its_names_stay(cup):
    cup.set(format="knockout", budget=None, games=20, bots=["easy"], baselines=None, seed=1)
    with Server(cup.space) as server:
        roster = {"file": ("r.csv", "id,name,alias\n1,A A,weak\n2,B B,strong\n")}
        links = server.organiser.post("/organiser/roster", files=roster).text
        for token, limit in zip(re.findall(r"/enter/([\w-]+)", links), (4, 20)):
            server.client(token).hand_in(pig_bot(limit))
        server.settled(weak=1, strong=1)
        server.organiser.post("/organiser/deadline", data={"deadline": "2020-01-01"})
        until(lambda: server.says("This was a knockout"))
        assert server.standings()["strong"]["games"] == "20"  # it had the bye
        renamed = {"file": ("r.csv", "id,name,alias\n1,A A,weak\n2,B B,champ\n")}
        assert server.organiser.post("/organiser/roster", files=renamed).status_code == 400
