from dataclasses import dataclass

import pytest
from own_games import COUNTING

import arena
from arena import Outcome, View
from arena.files import CURRENT_FOLDER
from arena.games.blame import Problem
from arena.games.conformance import check_game
from arena.games.pictures import picture_of, with_last_move
from arena.games.sides import Sides, one_seat_each
from arena.replays.displays import Display
from arena.replays.drawing import as_text
from arena.replays.narration import pages
from arena.replays.verdicts import verdict
from arena.report.names import LONGEST, short_names
from arena.running.in_person import play_in_person
from arena.running.replaying import fetch
from arena.tournament.tables import game_id


@dataclass
class Drawn:
    given: object

    def picture(self):
        return self.given


def text_of(now, before=()):
    return as_text(with_last_move(picture_of(Drawn(now), 2), picture_of(Drawn(before), 2)))


def test_a_grid_is_drawn_with_its_axes_and_only_the_new_disc_is_marked():
    def board(rows):
        return {"grid": rows, "rows": [9, 10], "columns": "abc"}

    assert text_of(board(["XXX", ".O."]), board([".OX", ".O."])).splitlines() == [
        "   a  b  c",
        " 9[X] X  X",
        "10 .  O  .",
    ]
    numbers = {"grid": [[0, 1], [2, None]], "pieces": {1: "red", 2: "Gray square"}}
    assert text_of(numbers) == " .  1\n 2  ."


def test_cards_and_dice_are_drawn_beside_their_seat_and_text_stays_text():
    hand = {"cards": ["7H", None, ("8S", "9S")], "label": "hand", "seat": 1}
    now = ["\x1b[2J", hand, {"dice": [4, None], "seat": 1}, {"cards": [5] * 20 + [None] * 4}]
    assert text_of(now, [{**hand, "cards": ["7H"]}]).splitlines() == [
        "\\x1b[2J",
        "5×20 ?×4",
        "seat 1: hand 7H ? [8S/9S] | 4 ?",
    ]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"board": []}, "needs one of the keys"),
        ({"grid": ["X"], "peices": {}}, 'Did you mean "pieces"'),
        ({"grid": ["X"], "pieces": {"X": "url(x) disc"}}, "no colour"),
        ({"grid": [1, 2]}, "takes a list, not 1"),
        ({"grid": ["XX"], "columns": "abc"}, "has 2 columns"),
        ({"grid": ["." * 1000] * 1000}, "over 20,000 cells"),
        ({"text": "hi", "seat": 2}, "from 0 to 1"),
        ({"dice": ["six"]}, "a die is a whole number"),
    ],
)
def test_a_mistake_in_a_picture_is_named(given, message):
    with pytest.raises(Problem, match=message):
        picture_of(Drawn(given), 2)


def with_picture(body):
    return COUNTING.replace("    def key(", f"    {body}\n    def key(")


def test_a_broken_picture_fails_the_check_but_stops_no_run(space):
    space.write(
        "counting.py", with_picture("def picture(self): return [1 / (3 - len(self.said))and 'a']")
    )
    assert "ZeroDivisionError" in check_game(arena.load_game("counting.py"), 2)[0]
    bots = ["uniform", {"name": "uniform", "as": "twin"}]
    with pytest.warns(UserWarning, match=r"picture is not drawn.*counting.py:\d+: ZeroDivision"):
        space.run(game="counting.py", bots=bots, games=1, trusted=True)
    replay = fetch("cup", game_id("twin uniform", 0), CURRENT_FOLDER)
    last = list(pages(replay.game, replay.played))[-1]
    assert f"said: {', '.join(map(str, replay.played.moves))}" in last and "not drawn" in last


@pytest.mark.parametrize(
    "other", ["picture = 'a.png'", "def picture(self, size): pass", "def picture(self): return 5"]
)
def test_a_game_that_uses_the_name_for_something_else_still_passes(space, other):
    space.write("counting.py", with_picture(other))
    assert check_game(arena.load_game("counting.py"), 2) == []


def test_a_seat_of_a_game_with_secrets_is_never_shown_the_states_picture(space):
    space.write("counting.py", with_picture("def picture(self): return 'the secret'"))
    game = arena.load_game("counting.py")
    display, state = Display(game, 2), game.start(2)
    assert "secret" in as_text(display.whole(state))
    assert as_text(display.seen(state, 0)) == "seat 0: extra: 0"


def test_a_view_without_a_picture_shows_its_board_in_rows():
    @dataclass(frozen=True)
    class Plain(View):
        board: tuple

    state = type("Stub", (), {"view": lambda self, seat: Plain(0, (), ((0, 1, 0),) * 3)})()
    shown = as_text(Display(arena.load_game("durak"), 2).seen(state, 0))
    assert shown.endswith("board:\n0 1 0\n0 1 0\n0 1 0")


def test_a_person_sees_the_board_with_the_rivals_move_marked(space):
    written, typed = [], iter(["3"] * 3 + list("0123456") * 50)
    game = arena.load_game("connect_four")
    play_in_person(space.root, game, ["uniform"], 0, 1, lambda _: next(typed), written.append)
    second = next(text for text in written if "[O]" in text)
    column = int(second.split("(uniform) plays ")[1][0])
    assert next(line for line in second.splitlines() if "[O]" in line).index("O") == 3 * column + 1


@pytest.mark.parametrize(
    ("names", "outcome", "faults", "sentence"),
    [
        (
            "ab",
            Outcome((1, -1), (1, 2), 0, 9, "fool"),
            {},
            "The winner is a, after 9 rounds: b is left with cards, and is the fool.",
        ),
        (
            "aab",
            Outcome((1, 1, -1), (1, 1, 3), None, 1, "fool"),
            {},
            "Nobody wins, since a (seat 0) and a (seat 1) share first place: b is left with "
            "cards, and is the fool.",
        ),
        ("ab", Outcome.from_scores((0, 0)), {}, "It is a draw."),
        ("ab", Outcome.from_scores((0, 1), 1, "no_{moves}"), {}, "The winner is b: no {moves}."),
        (
            "ab",
            Outcome((-1, 1), (2, 1), 1, 3, "forfeit"),
            {0: "timeout"},
            "The winner is b, by forfeit: a ran out of time.",
        ),
    ],
)
def test_a_verdict_is_a_sentence(names, outcome, faults, sentence):
    game = arena.load_game("durak")
    assert verdict(game, one_seat_each(len(names)), names, outcome, faults) == sentence


def test_a_verdict_names_a_team_by_its_seats():
    outcome, game = Outcome((0, 1, 0, 1), (2, 1, 2, 1), 3, 1, "finished"), arena.load_game("pig")
    told = verdict(game, Sides((0, 1, 0, 1)), "abab", outcome, {})
    assert told == "The winner is b (seats 1 and 3)."


def test_short_names_are_short_and_all_different():
    names = [
        f"{a}_surname_{b}_assignment_2026_{c}" for a in "xy" for b in "pq" for c in ("v1", "v2")
    ]
    names += ["short", "z" * 40, "z" * 41]
    short = short_names(names)
    assert len(set(short.values())) == len(names) and short["short"] == "short"
    assert all(len(short[name]) <= LONGEST for name in names[:8])
