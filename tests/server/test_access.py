"""Every route against every kind of user. A route with no rule here fails."""

import itertools
import re

import pytest
from browsing import replays_in
from contests import PigContest
from course_sites import pig_bot
from serving import CODE, Server, in_a_folder
from workspaces import until

from arena.server.app import make_app

USERS = ("visitor", "stale", "rival", "disabled", "owner", "organiser")
ANYONE = set(USERS)
SIGNED_IN = ANYONE - {"visitor", "stale"}
ENTRANTS = SIGNED_IN - {"organiser"}
ACTIVE = ENTRANTS - {"disabled"}
OWNER = {"owner", "organiser"}
ORGANISER = {"organiser"}
NUMBERS = itertools.count()

RULES = {
    "GET /": ANYONE,
    "GET /leaderboard.csv": ANYONE,
    "GET /rules": ANYONE,
    "GET /kit.zip": ANYONE,
    "GET /static/{name}": ANYONE,
    "GET /bots/{name}": ANYONE,
    "GET /games/{run:int}/{game_id}": ANYONE,
    "GET /join": ANYONE,
    "POST /join": ANYONE,
    "GET /enter/{token}": ANYONE,
    "GET /api/leaderboard": ANYONE,
    "POST /api/join": ANYONE,
    "POST /leave": SIGNED_IN,
    "GET /me": ENTRANTS,
    "GET /me/edit": ENTRANTS,
    "GET /api/me": ENTRANTS,
    "POST /me/upload": ACTIVE,
    "POST /me/edit": ACTIVE,
    "POST /me/go-back": ACTIVE,
    "POST /me/challenge": ACTIVE,
    "POST /api/submissions": ACTIVE,
    "GET /bots/{name}/log": OWNER,
    "GET /api/bots/{name}/log": OWNER,
    "GET /bots/{name}/versions/{number:int}": OWNER,
    "GET /challenges/{number:int}": OWNER,
    "GET /organiser": ORGANISER,
    "GET /organiser/files/{name}": ORGANISER,
    "POST /organiser/roster": ORGANISER,
    "POST /organiser/links": ORGANISER,
    "POST /organiser/entrants/{number:int}/link": ORGANISER,
    "POST /organiser/entrants/{number:int}/disable": ORGANISER,
    "POST /organiser/pause": ORGANISER,
    "POST /organiser/deadline": ORGANISER,
    "POST /organiser/grade": ORGANISER,
}
ROSTER = "id,name,alias\nSECRET_ID,Secret Name,ada\n2,Spare,spare\n"
OWNERS_BOT = """from arena import Bot
class Mine(Bot):  # SECRET_CODE
    def act(self, view):
        print("SECRET_LOG")
        assert view.total != 9, "SECRET_FAULT"
        return "hold" if view.total >= 20 else "roll"
"""
SECRETS = ("SECRET_", "Secret Name", "CODE_OF_HARD")


def test_every_route_has_a_rule():
    routes = make_app(None, None).routes
    assert {f"{method} {route.path}" for route in routes for method in route.methods} == set(RULES)


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with in_a_folder(tmp_path_factory) as space:
        cup = PigContest(space, deadline=None, format="ladder", budget=60, games=None, seed=3)
        space.write("inbox/ada.py", OWNERS_BOT), space.write("roster.csv", ROSTER)
        cup.take("inbox", "roster.csv", latest=True)
        with Server(space) as server:
            links = server.organiser.post("/organiser/links").text
            owner = server.client(re.search(r"/enter/([\w-]+)", links)[1])
            users = {"visitor": server.visitor, "stale": server.client("x" * 32), "owner": owner}
            users |= {name: server.join(name, pig_bot(9)) for name in ("rival", "disabled")}
            server.organiser.post(f"/organiser/entrants/{server.number_of('disabled')}/disable")
            until(lambda: "disabled" not in server.settled(ada=1, rival=1))
            server.users = users | {"organiser": server.organiser}
            server.game = re.search(r'"(/games/[^"]+)">watch', owner.get("/bots/ada").text)[1]
            server.challenge = owner.challenge("hard")
            yield server


def request_for(server, rule, who):
    method, path = rule.split()
    path = {
        "/static/{name}": "/static/site.css",
        "/games/{run:int}/{game_id}": server.game,
        "/challenges/{number:int}": server.challenge,
        "/enter/{token}": f"/enter/{server.users['rival'].token}",
        "/organiser/files/{name}": "/organiser/files/results.csv",
    }.get(path, path)
    number = server.number_of("spare") if "entrants" in path else 1
    path = path.replace("{name}", "ada").replace("{number:int}", str(number))
    name = {"name": f"new{next(NUMBERS)}", "code": CODE}
    fields = {"rival": "easy", "version": 1, "paused": "no", "deadline": "", "code": "broken("}
    body = {"data": fields}
    if path.endswith("join"):
        body = {"json" if "api" in path else "data": name}
    elif path.endswith(("upload", "submissions", "roster")):
        body = {"data": {}, "files": {"file": ("a.py", ROSTER)}}
    return method, path, body if method == "POST" else {}


@pytest.mark.parametrize("rule", sorted(RULES))
def test_a_route_admits_only_those_of_its_rule_and_tells_others_no_secret(served, rule):
    for who, user in served.users.items():
        method, path, body = request_for(served, rule, who)
        with served.client(user.token) as client:
            answer = client.request(method, path, **body)
        if who in RULES[rule]:
            assert answer.status_code in (200, 202, 303), (who, answer.text)
        else:
            assert answer.status_code == (403 if who in SIGNED_IN else 401), who
        text = answer.text + str(replays_in(answer.text))
        others = [other.token for other in served.users.values() if other.token and other != user]
        assert not any(secret in text for secret in (*others, *SECRETS * (who not in OWNER)))
        assert "default-src 'none'" in answer.headers["content-security-policy"]


def test_the_owner_and_the_organiser_do_see_what_the_others_may_not(served):
    for who in OWNER:
        get = served.users[who].get
        assert "SECRET_FAULT" in str(replays_in(get(served.game).text))
        assert "SECRET_LOG" in get("/api/bots/ada/log").text
        assert "SECRET_CODE" in get("/bots/ada/versions/1").text
    assert "Secret Name" in served.organiser.get("/organiser").text
    assert served.organiser.get("/api/bots/..%2Frun/log").status_code == 404


@pytest.mark.parametrize("rule", [rule for rule in sorted(RULES) if rule.startswith("POST")])
def test_another_site_cannot_post_in_a_users_name(served, rule):
    who = "organiser" if RULES[rule] == ORGANISER else "owner"
    method, path, body = request_for(served, rule, who)
    with served.client() as browser:
        entered = browser.get(f"/enter/{served.users[who].token}")
        assert (
            "HttpOnly" in entered.headers["set-cookie"]
            and "SameSite=lax" in entered.headers["set-cookie"]
        )
        if rule != "POST /api/join":
            assert browser.request(method, path, **body).status_code in (401, 403)
        key = re.search(r'name="key" value="(\w+)"', browser.get(entered.headers["location"]).text)
        body.get("data", {})["key"] = key[1]
        for header in ({"Origin": "http://elsewhere.example"}, {"Sec-Fetch-Site": "same-site"}):
            assert browser.request(method, path, **body, headers=header).status_code == 403
        if not path.startswith("/api/") and "challenge" not in path:
            assert browser.request(method, path, **body).status_code in (200, 303)
