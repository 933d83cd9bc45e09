import csv
import io
import json
from collections import Counter

import pytest
from own_games import HIDE, HIDERS_AND_SEEKERS, PARTNERS, saying

from arena import ArenaError
from arena.files import CURRENT_FOLDER
from arena.running.replaying import fetch

GAME = "hide.py"
HIDERS, SEEKERS = ["far", "anywhere", "near"], ["tidy", "dozy"]
ROLES = {"hider": HIDERS, "seeker": SEEKERS}


@pytest.fixture(autouse=True)
def contest(space):
    space.write(GAME, HIDE)
    for name, act in HIDERS_AND_SEEKERS.items():
        space.bot(name, act, game="hide")


def seats_held(space):
    return Counter((row["bot"], row["seat"]) for row in csv.DictReader(io.StringIO(space.export())))


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"trusted": False, "rank_by": "score"},
        {"format": "balanced"},
        {"format": "swiss"},
        {"format": "ladder", "budget": 1200, "games": 20},
        {"ratings": "elo", "roles": {0: HIDERS, 1: SEEKERS}},
        {"roles": {"Seeker": SEEKERS, "hider": "all"}},
    ],
    ids=str,
)
def test_bots_keep_to_their_seats_and_are_ranked_within_their_role(space, keys):
    results = space.run(**{"game": GAME, "roles": ROLES, "games": 200, "trusted": True, **keys})
    board = results.leaderboard
    assert results.faults.empty and results._details.notices == []
    assert list(board["bot"]) == HIDERS + SEEKERS and list(board["rank"]) == [1, 2, 3, 1, 2]
    assert list(board["role"]) in (["hider"] * 3 + ["seeker"] * 2, list("00011"))


def test_a_hiders_wins_agree_with_the_exact_odds(space):
    tables = space.run(game=GAME, roles=ROLES, games=2000, trusted=True).tables
    row = tables[(tables["table"] == "anywhere tidy") & (tables["bot"] == "anywhere")].iloc[0]
    assert row.win_low < 2 / 6 < row.win_high and row.win_high - row.win_low < 0.05


def test_only_the_bots_that_are_named_play_and_a_gauntlet_and_a_lineup_keep_to_roles(space):
    roles = {"hider": ["far", "near"], "seeker": ["tidy"]}
    keys = {"game": GAME, "roles": roles, "games": 3, "trusted": True}
    assert len(space.run(bots="all", **keys).leaderboard) == 3
    space.run(format="gauntlet", challengers=["far"], **keys)
    assert seats_held(space) == {("far", "0"): 3, ("tidy", "1"): 3}
    space.run(format="lineup", lineup={"tidy": 2, "near": 1}, **keys)
    assert seats_held(space) == {("near", "0"): 3, ("tidy", "1"): 3, ("tidy", "2"): 3}


@pytest.mark.parametrize("keys", [{}, {"format": "balanced"}, {"format": "ladder", "budget": 400}])
@pytest.mark.parametrize("seekers", [SEEKERS, ["tidy"]])
def test_the_bots_of_a_role_share_its_seats_evenly(space, seekers, keys):
    roles = {"hider": ["far", "near"], "seeker": seekers}
    results = space.run(game=GAME, seats=3, roles=roles, games=100, trusted=True, **keys)
    held = seats_held(space)
    assert results.faults.empty
    assert all(held[name, "1"] == held[name, "2"] > 0 for name in seekers)


def test_a_game_whose_moves_were_not_kept_is_played_again_in_its_roles(space):
    space.run(game=GAME, seats=3, roles=ROLES, games=9, trusted=True)
    for row in space.export().splitlines()[-9::3]:
        assert fetch("cup", row.split(",")[0], CURRENT_FOLDER).notes == []


@pytest.mark.slow
def test_swapping_the_roles_plays_the_games_again_in_the_compiled_mode_too(space):
    keys = {"games": 4, "trusted": True, "openings": 1}
    assert space.played(roles={0: ["lowest"], 1: ["dummie"]}, **keys) == 4
    assert space.played(roles={1: ["lowest"], 0: ["dummie"]}, **keys) == 4
    compiled = space.export()
    assert seats_held(space) == {("dummie", "0"): 4, ("lowest", "1"): 4}
    space.run(roles={1: ["lowest"], 0: ["dummie"]}, **keys | {"trusted": False})
    assert space.export() == compiled


def test_a_role_may_be_a_team(space):
    named = "simultaneous = True\n    roles = ('fox', 'hound', 'hound')"
    space.write("partners.py", PARTNERS.replace("simultaneous = True", named))
    saying(space, "partners", nine=9, five=5, one=1)
    roles = {"fox": ["five"], "hound": ["nine", "one"]}
    game = {"name": "partners.py", "layout": "abb"}
    board = space.run(game=game, roles=roles, games=2, trusted=True).leaderboard
    assert list(zip(board["bot"], board["wins"])) == [("five", 2), ("nine", 2), ("one", 0)]


def test_check_and_compare_take_the_role_from_the_tournament_or_the_flag(space):
    file = space.tournament(game=f"../{GAME}", roles=ROLES)
    assert "as seeker" in space.cli("check", "dozy", "--tournament", file).stdout
    assert "add --role" in space.cli("check", "dozy", "--game", GAME, code=1).stdout
    space.cli("submit", space.bot("new", "return 'hide 5'"), "--game", GAME, "--role", "hider")
    quick = "--json", "--trusted", "--workers", 1
    for terms in (["--tournament", file], ["--game", GAME, "--against", "tidy", "--role", "hider"]):
        found = json.loads(space.cli("compare", "near", "far", *terms, *quick).stdout)
        assert (found["verdict"], found["faults"]) == ("second", [0, 0])
    refused = space.cli("compare", "near", "tidy", "--tournament", file, code=2)
    assert "Say which with --role" in refused.stderr


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"roles": {"hider": HIDERS}}, "no bot is named for seat 1. Add to roles: seeker"),
        ({"roles": {"hidder": HIDERS}}, 'no role "hidder". Did you mean "hider"'),
        ({"roles": {0: HIDERS, 2: SEEKERS}}, "there is no seat 2"),
        ({"roles": {"hider": HIDERS, "seeker": ["far"]}}, '"far" is in the role "hider" too'),
        ({"roles": {"hider": "all", "seeker": "all"}}, 'is in the role "hider" too'),
        ({"roles": {**ROLES, 1: ["near"]}}, "has a seat whose bots are named already"),
        ({"roles": {"hider": [], "seeker": SEEKERS}}, 'the role "hider" has no bots'),
        ({"roles": ROLES, "format": "knockout"}, "two winners of the same role could not meet"),
        ({"roles": ROLES, "format": "gauntlet", "challengers": "uniform"}, "has no role"),
        ({"roles": ROLES, "format": "lineup", "lineup": {"far": 1, "near": 1}}, "fill each role"),
        ({"roles": {"hider": HIDERS}, "game": "war"}, "Give a seat's number"),
    ],
)
def test_mistakes_in_roles_are_explained(space, keys, message):
    if keys.get("game") == "war":
        keys["roles"] = {"hider": ["dummie"]}
    with pytest.raises(ArenaError, match=message):
        space.read(**{"game": GAME, **keys})
