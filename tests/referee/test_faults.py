import pytest

from arena import Outcome, load_game
from arena.referee import verdicts

WAR = load_game("war")
LATE = "return view.hand[0] if view.round < 3 else None"


def test_the_sound_seat_wins_a_forfeit_and_two_faults_leave_no_winner(space):
    space.bot("bad", LATE)
    space.bot("worse", LATE.replace("[0]", "[-1]"))
    records, _ = space.batch(bots=["bad", "highest"], games=2, trusted=True)
    assert records.winners.tolist() == [1, 0] and records.reasons == ["forfeit"] * 2
    assert records.scores.tolist() == [[0, 1], [1, 0]]
    both, _ = space.batch(bots=["bad", "worse"], games=1, trusted=True)
    assert (both.winners.tolist(), both.places.tolist()) == ([-1], [[2, 2]])


def test_with_several_sound_seats_the_game_goes_on_and_the_faulted_is_last(space):
    space.bot("bad", LATE)
    keys = {"format": "lineup", "lineup": {"bad": 1, "dummie": 3}, "games": 40}
    records, _ = space.batch(**keys)
    bad = records.bots == 0
    assert set(records.places[bad]) == {4} and set(records.scores[bad]) == {0}
    assert records.rounds.min() > 10 and set(records.places[~bad]) == {1, 2, 3}
    assert all(
        records.bots[row, seat] == 1 for row, seat in enumerate(records.winners) if seat >= 0
    )
    assert records.moves == space.batch(**keys, trusted=True)[0].moves


def test_when_the_referees_moves_win_the_best_sound_seat_gets_the_win():
    outcome = Outcome((0, 1, 0, 0), (3, 1, 2, 4), 1, 9, "last_in")
    assert verdicts.without(WAR, outcome, {1}, range(4)) == Outcome(
        (0, 0, 1, 0), (2, 4, 1, 3), 2, 9, "last_in"
    )


@pytest.mark.parametrize("trusted", [False, True])
def test_a_fault_in_finish_changes_no_result(space, trusted):
    space.bot("mine", "return view.hand[0]")
    keys = {"bots": ["mine", "dummie"], "games": 6, "trusted": trusted}
    clean, _ = space.batch(**keys)
    space.bot("mine", "return view.hand[0]", more="def finish(self, outcome):\n    1 / 0")
    records, report = space.batch(**keys)
    assert (records.moves, records.faults) == (clean.moves, [])
    assert report.output["mine"].count("ZeroDivisionError") == 6


def test_a_bot_learns_its_outcome_and_its_prints_carry_their_game(space):
    more = "def finish(self, outcome):\n    print('winner', outcome.winner)"
    space.bot("talker", "return view.hand[0]", top="print('hello')", more=more)
    records, report = space.batch(bots=["talker", "dummie"], games=4)
    lines = report.output["talker"].splitlines()
    assert lines[0] == "[load] hello"
    expected = [f"{n} seat {1 - n % 2}] winner {records.winners[n]}" for n in range(4)]
    assert sorted(line.partition("-")[2] for line in lines[1:]) == expected


def test_the_move_cap_ends_a_game_that_never_would(space):
    space.write(
        "endless.py",
        "from arena import Game, State, View\n"
        "class Spot(State):\n"
        "    def movers(self): return (0,)\n"
        "    def legal_actions(self, seat): return ('wait',)\n"
        "    def apply(self, *actions): pass\n"
        "    def key(self): return 0\n"
        "    def view(self, seat): return View(seat, () if seat else ('wait',))\n"
        "    def outcome(self): return None\n"
        "class Endless(Game):\n"
        "    loops, max_moves = True, 25\n"
        "    def start(self, seats=2): return Spot()\n",
    )
    bots = ["uniform", {"name": "uniform", "as": "other"}]
    records, _ = space.batch(game="endless.py", bots=bots, games=1)
    assert (records.reasons, len(records.moves[0])) == (["max_moves"], 25)
    assert (records.places.tolist(), records.winners.tolist()) == ([[1, 1]], [-1])


@pytest.mark.parametrize("trusted", [False, True])
def test_each_folder_bot_imports_its_own_helpers(space, trusted):
    from workspaces import bot_text

    for name, index in (("low", 0), ("high", -1)):
        act = "from parts.late import same\nreturn same(view.hand[helpers.INDEX])"
        space.write(f"bots/war/{name}/bot.py", bot_text(act, top="import helpers"))
        space.write(f"bots/war/{name}/index.txt", str(index))
        space.write(
            f"bots/war/{name}/helpers.py",
            "INDEX = int(open(__file__.replace('helpers.py', 'index.txt')).read())",
        )
        space.write(f"bots/war/{name}/parts/late.py", "import helpers\ndef same(x): return x")
    records, _ = space.batch(game={"name": "war", "max_rounds": 2}, games=1, trusted=trusted)
    assert records.moves[0] == [13, 2, 12, 3]
