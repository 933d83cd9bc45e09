import json
import sys

import pytest
from own_games import AUCTION, COUNTING

import arena
from arena.files import CURRENT_FOLDER
from arena.games.conformance import check_game
from arena.replays.debugging import debug
from arena.running.in_person import play_in_person
from arena.running.replaying import fetch
from arena.tournament.tables import game_id

GAME = "auction.py"
ANYTHING = AUCTION.replace("0 <= action <= 100", "True").replace(
    "self.bids = actions", "self.bids = tuple(len(str(action)) % 10 for action in actions)"
)
PROGRAM = """
import json, sys
print(json.dumps({{"ready": True}}), flush=True)
for line in map(json.loads, sys.stdin):
    if "view" in line:
        assert line["view"]["legal_actions"] is None
        print(json.dumps({{"id": line["id"], "action": {}}}), flush=True)
"""


@pytest.fixture(autouse=True)
def auction(space):
    space.write(GAME, AUCTION)
    for name, share in {"half": 0.5, "truthful": 1, "reckless": 1.2}.items():
        space.bot(name, f"return min(view.value * {share} + 1e-3, 100)", game="auction")


def program(space, name, action):
    space.write(f"bots/auction/{name}/main.py", PROGRAM.format(action))
    space.write(
        f"bots/auction/{name}/bot.yaml", json.dumps({"command": [sys.executable, "main.py"]})
    )


def test_real_bids_are_ranked_by_their_exact_gains_and_replayed_to_the_bit(space):
    results = space.run(game=GAME, games=2000)
    assert list(results.leaderboard["bot"]) == ["half", "truthful", "reckless"]
    values = range(10, 101, 10)
    exact = sum(v / 2 for v in values for other in values if v / 2 > other) / 100
    tables = results.tables.set_index(["table", "bot"])
    assert tables["mean_score"]["half truthful", "half"] == pytest.approx(exact, abs=1)
    replay = fetch("cup", game_id("half truthful", 0), CURRENT_FOLDER)
    assert replay.played.moves[2] == replay.played.moves[0] * 0.5 + 1e-3
    debug(replay, "half", None, (told := []).append)
    assert "0 not as the record" in told[-1]


@pytest.mark.parametrize("trusted", [False, True])
def test_what_no_game_may_be_sent_is_illegal_even_if_the_game_would_take_it(space, trusted):
    space.write(GAME, ANYTHING)
    illegal = ["float('nan')", "(1, -float('inf'))", "'x' * 10_002", "[0.5] * 10**6", "2**64"]
    illegal += ["eval('(' * 40 + '1' + ',)' * 40)", "None", "True", "{1: 2}"]
    legal = ["'x' * 10_000", "[[0.5, 'a']] * 3000", "1e308", "numpy.float32(2)", "()", "''"]
    for number, action in enumerate(illegal + legal):
        top = "import numpy" * ("numpy" in action)
        space.bot(f"b{number:02}", f"return {action}", top, game="auction")
    keys = {"format": "gauntlet", "challengers": "half", "games": 2, "trusted": trusted}
    faults = space.run(game=GAME, **keys).faults
    assert set(faults["kind"]) == {"illegal"}
    assert sorted(set(faults["bot"])) == [f"b{number:02}" for number in range(len(illegal))]
    assert all("finite floats" in detail for detail in faults["detail"])


def test_a_program_may_bid_a_float_but_not_nan_or_text(space):
    for name, action in {"sound": "12.5", "nan": "float('nan')", "wordy": "'12'"}.items():
        program(space, name, action)
    faults = space.run(game=GAME, bots=["sound", "nan", "wordy", "half"], games=2).faults
    assert set(zip(faults["bot"], faults["kind"])) == {("nan", "illegal"), ("wordy", "illegal")}


@pytest.mark.parametrize("trusted", [False, True])
def test_any_listed_action_is_accepted_but_a_float_is_still_no_int(space, trusted):
    actions = "((7,) * 500, 'x' * 5000, 2**100, 0.25, 3)"
    text = COUNTING.replace("tuple(range(100))", actions).replace(
        "(action,)", "(len(str(action)),)"
    )
    space.write("counting.py", text)
    for index in range(5):
        space.bot(f"b{index}", f"return view.legal_actions[{index}]", game="counting")
    space.bot("floating", "return 3.0", game="counting")
    results = space.run(game="counting.py", games=2, trusted=trusted)
    assert list(results.leaderboard["bot"]) == ["b1", "b0", "b2", "b3", "b4", "floating"]
    assert set(results.faults["bot"]) == {"floating"}


def test_what_needs_a_list_says_so(space):
    for attempt in (arena.solve, arena.rl_env, lambda game: arena.exploit("half", game)):
        with pytest.raises(arena.ArenaError, match="auction does not list its actions"):
            attempt(GAME)
    space.write(GAME, AUCTION.replace("value: int", "value: int\n    def sample(self, rng): pass"))
    faults = space.run(game=GAME, bots=["mcts", "uniform", "half"], games=1).faults
    assert set(faults["bot"]) == {"mcts", "uniform"}
    assert all("too many to list" in detail for detail in faults["detail"])


def test_a_starter_a_person_and_an_opening_can_all_bid(space):
    space.cli("new", "fresh", "--game", GAME)
    space.cli("check", "fresh.py", "--game", GAME)
    typed, written = ["lots", "101", "12.75"], []
    game = arena.load_game(GAME)
    play_in_person(space.root, game, ["half"], 0, 1, lambda _: typed.pop(0), written.append)
    text = "\n".join(written)
    assert text.count("is not a legal move") == 2 and "(you) plays 12.75" in text
    twice = AUCTION.replace("self.bids = actions", "self.bids, self.first = self.first, actions")
    space.write(
        GAME,
        twice.replace(
            "self.values, self.bids = [], None",
            "self.values, self.bids, self.first = [], None, None",
        ),
    )
    space.write("lines.txt", "12.5, 3\n")
    for openings in (1, "lines.txt"):
        space.run(game=GAME, games=2, openings=openings, trusted=True)
    assert fetch("cup", game_id("half truthful", 0), CURRENT_FOLDER).played.moves[2:4] == [12.5, 3]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("", "", None),
        ("def is_legal", "def legal", "define is_legal(self, seat, action)"),
        ("rng.uniform(0, 100)", "rng.uniform(0, 200)", "which is_legal() refuses"),
        ("rng.uniform(0, 100)", "[1]", "but an action is an int, a finite float"),
        ("rng.uniform(0, 100)", "__import__('random').random()", "Draw only from its rng"),
        ("0 <= action <= 100", "True", "A bot could stop the run with it"),
        ("self.legal_actions(seat), value", "(), value", "legal_actions must be None"),
    ],
)
def test_the_check_finds_mistakes_with_unlisted_actions(space, old, new, message):
    space.write(GAME, AUCTION.replace(old, new))
    problems = check_game(arena.load_game(GAME), 2)
    assert message in problems[0] if message else problems == []
