import csv
import io
import json

import pytest
from own_games import PARTNERS, saying

from arena import ArenaError, Outcome
from arena.files import CURRENT_FOLDER
from arena.games.sides import Sides
from arena.replays.narration import pages
from arena.running.replaying import fetch

GAME = "partners.py"


@pytest.fixture
def bots(space):
    space.write(GAME, PARTNERS)
    return saying(space, "partners", nine=9, five=5, three=3, one=1)


def exported(space):
    games = {}
    for row in csv.DictReader(io.StringIO(space.export())):
        games.setdefault(row["game_id"], []).append(row)
    return list(games.values())


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"seats": 6},
        {"format": "balanced", "tables": 12},
        {"format": "swiss", "rounds": 3},
        {"format": "knockout", "bots": ["nine", "five", "three", "one"]},
        {"format": "ladder", "budget": 60},
        {"format": "gauntlet", "challengers": ["nine"]},
        {"format": "lineup", "lineup": {"nine": 2, "one": [2, 4]}},
        {"format": "lineup", "lineup": {"nine": 1, "one": 1}},
    ],
    ids=lambda keys: " ".join(map(str, keys.values())),
)
def test_one_bot_fills_a_team_and_its_wins_count_in_every_format(space, bots, keys):
    best = space.run(game=GAME, games=6, trusted=True, **keys).leaderboard.iloc[0]
    assert (best.bot, best.wins, best.draws) == ("nine", best.games, 0)
    firsts = set()
    for seats in exported(space):
        half = len(seats) // 2
        assert [(s["bot"], s["place"]) for s in seats[:half]] == [
            (s["bot"], s["place"]) for s in seats[half:]
        ]
        firsts.add(seats[0]["bot"])
    assert firsts >= {"nine", "one"}


def test_teams_are_rated_as_the_same_game_for_single_seats_is(space, bots):
    for name, low in zip(bots, (5, 3, 2, 0)):
        space.bot(name, f"return self.rng.randint({low}, 9) * (view.seat < 2)", game="partners")
    results = []
    for layout in ("abab", "ab"):
        game = {"name": GAME, "layout": layout}
        results.append(space.run(layout, game=game, games=40, trusted=True))
    assert results[0].leaderboard.equals(results[1].leaderboard)
    assert set(results[0].tables["seats"]) == {4}


def test_teams_of_unequal_size_take_turns(space, bots):
    game = {"name": GAME, "layout": "xyyy"}
    space.run(game=game, bots=["nine", "one"], games=2, trusted=True)
    seated = sorted([seat["bot"] for seat in seats] for seats in exported(space))
    assert seated == [["nine", "one", "one", "one"], ["one", "nine", "nine", "nine"]]


@pytest.mark.parametrize("trusted", [False, True])
def test_partners_share_no_notes(space, bots, trusted):
    act = "seats.add(view.seat)\nreturn 9 if {view.seat, (view.seat + 2) % 4} <= seats else 0"
    space.bot("whisperer", act, "seats = set()", game="partners")
    board = space.run(game=GAME, bots=["whisperer", "one"], games=8, trusted=trusted).leaderboard
    assert list(board["wins"]) == [8, 0] and board["bot"][0] == "one"
    assert "0 won" in space.cli("check", "whisperer", "--game", GAME).stdout


def test_partners_that_promise_to_share_a_process_do_not(space, bots):
    act = "seats.add(view.seat)\nreturn 9 if {view.seat, (view.seat + 2) % 4} <= seats else 0"
    space.bot("whisperer", act, "seats = set()", "games_at_once = 64", game="partners")
    assert space.run(game=GAME, bots=["whisperer", "one"], games=8).leaderboard["wins"][0] == 8
    assert all(
        row["score"] == "0.000000" for s in exported(space) for row in s if row["bot"] != "one"
    )


def test_one_seats_fault_is_the_whole_teams(space, bots):
    space.bot("clumsy", "return 9 if view.seat < 3 else None", game="partners")
    results = space.run(game=GAME, seats=6, bots=["clumsy", "five", "one"], games=9, trusted=True)
    assert list(results.faults["bot"]) == ["clumsy"] * 9
    assert list(results.leaderboard["bot"]) == ["five", "one", "clumsy"]
    for seats in exported(space):
        own = [(s["place"], s["score"], s["fault"]) for s in seats if s["bot"] == "clumsy"]
        assert own == [("3", "0.000000", "illegal")] * 2
    replay = fetch("cup", results.faults["game_id"][7], CURRENT_FOLDER)
    text = "\n".join(pages(replay.game, replay.played))
    assert replay.notes == [] and text.count("the referee, for clumsy") == 2
    assert "The winner is five (seats" in text


def test_compare_and_tune_play_whole_teams(space, bots):
    space.bot("good", "return self.rng.randint(5, 9)", game="partners")
    compared = space.cli("compare", "good", "five", "--game", GAME, "--json", "--trusted")
    assert json.loads(compared.stdout)["verdict"] == "first"
    more = "tunable = {'low': (0, 9)}\ndef __init__(self, low=1): self.low = low"
    space.bot("tuned", "return self.rng.randint(self.low, 9)", more=more, game="partners")
    flags = ["--against", "good", "--generations", 4, "--games", 30, "--test-games", 100]
    tuned = space.cli("tune", "tuned", "--game", GAME, *flags, "--json", "--trusted", "--seed", 1)
    assert json.loads(tuned.stdout)["params"]["low"] > 1


@pytest.mark.parametrize(
    "teams",
    [
        "teams = (0, 1, 0, 1)",
        "def teams(self): return 'red', 'blue'",
        "def teams(self, seats): return [(0, 2), (1, 3)]",
    ],
)
def test_a_game_that_uses_the_name_otherwise_plays_as_before_with_a_notice(space, bots, teams):
    text = PARTNERS.replace("def teams(", f"{teams}\n    def own_teams(")
    space.write(GAME, text.replace("self.teams(seats)", "self.own_teams(seats)"))
    with pytest.warns(UserWarning, match=r"partners.py:\d+: teams.*each seat plays for itself"):
        assert len(space.run(game=GAME, games=4, trusted=True).tables) == 4


def test_a_lineup_that_splits_a_team_is_refused(space, bots):
    with pytest.raises(ArenaError, match="one bot fills a whole team"):
        space.read(game=GAME, format="lineup", lineup={"nine": 3, "one": 1})
    with pytest.raises(ArenaError, match="3 teams need at least 3 different bots"):
        space.read(game=GAME, seats=6, bots=["nine", "one"])


@pytest.mark.parametrize(
    ("outcome", "places", "winner"),
    [
        (Outcome.from_scores((1, -1, 1, -1)), (1, 2), 0),
        (Outcome.from_scores((0, 0, 0, 0)), (1, 1), None),
        (Outcome.from_scores((0, 1, 0, 5)), (2, 1), 1),
        (Outcome((1, 0, 0, 0), (1, 2, 2, 2), None, 1, "cut short"), (1, 2), None),
        (Outcome((-1, 1, -1, 1), (2, 1, 2, 1), 3, 1, "by teams"), (2, 1), 1),
    ],
)
def test_a_team_is_placed_by_its_best_seat_and_keeps_its_seats_scores(outcome, places, winner):
    sides = Sides((0, 1, 0, 1))
    judged = sides.by_side(outcome)
    assert (judged.places, judged.winner) == (places, winner)
    again = sides.by_seat(judged, outcome)
    assert (again.scores, again.places) == (outcome.scores, places * 2)
