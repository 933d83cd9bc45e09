"""What the organiser of a served contest does, up to its final."""

import csv
import io
import re
from datetime import UTC, datetime, timedelta

import pytest
from contests import files_under
from course_sites import pig_bot
from serving import CODE, Server, exported
from workspaces import ROOT, until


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
