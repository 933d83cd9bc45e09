"""A served contest's limits, and what it refuses or outlives."""

import signal
import socket

import pytest
from contests import PigContest
from course_sites import pig_bot
from own_games import FAILS_AT_777
from serving import CODE, Server
from workspaces import bot_text, until

from arena.contest.live.processes import Served
from arena.contest.live.refusals import TooMany
from arena.contest.live.wrong_codes import WrongCodes
from arena.errors import ArenaError
from arena.players.isolated import PythonPlayer
from arena.players.sandbox.confinement import NO_LANDLOCK
from arena.server.serving import serve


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


def test_it_refuses_to_serve_what_is_not_safe_or_not_free(cup):
    def refusal(*options):
        return cup.space.cli("serve", "cup", *options, code=2, timeout=120).stderr

    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "cannot listen" in refusal("--port", taken.getsockname()[1])
    cup.set(trusted=True)
    assert "always in the sandbox" in refusal("--port", 0)


def test_it_refuses_a_machine_without_the_sandbox(cup, monkeypatch):

    lacking = property(lambda self: [NO_LANDLOCK], lambda self, value: None)
    monkeypatch.setattr(PythonPlayer, "missing_protections", lacking, raising=False)
    with pytest.raises(ArenaError, match="lacks Landlock"):
        serve(Served("cup", cup.root), "127.0.0.1", 0, None, pytest.fail, pytest.fail)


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
        for name in ("cy", "di"):
            server.join(name, bot_text("return 777"))
        until(lambda: server.says("could not be played"))
        assert "ZeroDivisionError" in server.organiser.get("/organiser").text
        assert not server.says("ZeroDivisionError")
        server.join("ada", bot_text("return 1"))
        until(lambda: int(server.standings().get("ada", {"games": 0})["games"]) >= 20)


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
