import re
from collections import Counter
from pathlib import Path

import pytest
from scipy.stats import chisquare
from simulated import entry
from workspaces import ROOT

from arena import ArenaError, load_game
from arena.files import CURRENT_FOLDER
from arena.replays.debugging import debug
from arena.replays.narration import pages
from arena.running.replaying import fetch
from arena.tournament.deals import Deals
from arena.tournament.openings import Openings
from arena.tournament.steps import Cursor
from arena.tournament.tables import Table, game_id

TIC_TAC_TOE = str(ROOT / "tournaments/games/tic_tac_toe.py")
CLEAN = "4 0\n0 8 2\n"


def drawn(openings, game, deals, seats=2):
    at = Deals(1, Table.of(map(entry, "abcdef"[:seats])))
    return [openings.of_deal(game, at, deal) for deal in range(deals)]


def from_file(space, content, game=TIC_TAC_TOE, **keys):
    space.write("book.txt", content)
    bots = ["uniform", {"name": "uniform", "as": "twin"}]
    return space.read(game=game, openings="book.txt", bots=bots, **keys)


@pytest.mark.parametrize(
    ("name", "seats", "turns"),
    [(TIC_TAC_TOE, 2, 8), ("war", 4, 3), ("durak", 3, 5), ("pig", 2, 6), ("nim_rand", 2, 2)],
)
def test_a_random_opening_has_so_many_legal_turns_and_never_ends_the_game(name, seats, turns):
    game = load_game(name)
    for opening in drawn(Openings(turns), game, 40, seats):
        cursor = Cursor(game, seats, opening.moves)
        assert sum(bool(step.movers) for step in cursor) == turns and cursor.state.movers()


def test_random_openings_are_uniform():
    counts = Counter(tuple(o.moves) for o in drawn(Openings(2), load_game(TIC_TAC_TOE), 2000))
    assert len(counts) == 72 and chisquare(list(counts.values())).pvalue > 0.001


@pytest.mark.parametrize("lines", [1, 2, 6, 9])
def test_a_table_takes_every_line_before_any_comes_again(lines):
    book = Openings(file="book.txt", text="\n".join(map(str, range(lines))))
    firsts = [opening.moves[0] for opening in drawn(book, load_game(TIC_TAC_TOE), 2 * lines)]
    assert sorted(firsts[:lines]) == list(range(lines)) and firsts[lines:] == firsts[:lines]


def test_chance_is_drawn_until_a_lines_actions_are_legal(space):
    t = from_file(space, "Roll roll HOLD", "pig")
    for opening in drawn(t.openings, t.game, 30):
        assert [m for m, seat in zip(*opening) if seat is not None] == ["roll", "roll", "hold"]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace(" ", ",").encode("utf-8-sig"),
        "# my book\n\n4; 0;  # the centre\n\t'0'\t8 , 2\n4 0",
        "[4, 0]\n(0, 8, 2)\n,,\n",
    ],
)
def test_a_file_as_people_type_it_is_the_same_as_a_clean_one(space, content):
    assert from_file(space, content).openings.fingerprint == (
        from_file(space, CLEAN).openings.fingerprint
    )


@pytest.mark.parametrize(
    ("content", "game", "message"),
    [
        ("4 0\n\n4 4", TIC_TAC_TOE, 'book.txt:3: "4" is not legal for seat 1 after 1 action'),
        ("40", TIC_TAC_TOE, 'book.txt:1: "40" is not legal for seat 0 at the start'),
        ("0\n0 3 1 4 2", TIC_TAC_TOE, "book.txt:2: this opening ends the game"),
        ("13 2 12", "war", "book.txt:1: several seats move at once"),
        ("roll stop", "pig", 'book.txt:1: "stop" is not legal'),
        ("# none", "pig", "book.txt has 0 openings"),
    ],
)
def test_a_bad_line_is_refused_with_its_number(space, content, game, message):
    with pytest.raises(ArenaError, match=re.escape(message)):
        from_file(space, content, game)


@pytest.mark.parametrize(
    ("value", "message"),
    [(9, "9 turns are too long"), (-1, "from 0 to 1,000"), ("yes", "There is no file .*yes")],
)
def test_a_bad_value_is_refused(space, value, message):
    with pytest.raises(ArenaError, match=message):
        space.read(game=TIC_TAC_TOE, bots=["uniform", "mcts"], openings=value)


def test_both_sides_play_each_opening_and_no_bot_is_asked_during_it(space):
    space.bot("mine", "assert view.round > 1\nreturn view.hand[-1]")
    keys = {"game": {"name": "war", "max_rounds": 9}, "bots": ["mine", "lowest"], "games": 8}
    space.write("book.txt", "2 3\n4 5\n6 7\n8 9")
    assert space.run(**keys, openings="book.txt").faults.empty
    replays = [fetch("cup", game_id("lowest mine", n), CURRENT_FOLDER) for n in range(8)]
    starts = {(r.played.names[0], *r.played.moves[:2]) for r in replays}
    assert starts == {(name, n, n + 1) for name in keys["bots"] for n in (2, 4, 6, 8)}
    first, second, *_ = pages(replays[0].game, replays[0].played)
    assert "(the opening, for mine)" in first and "opening" not in second
    debug(replays[0], "mine", None, (told := []).append)
    assert ", 0 not as the record" in told[-1]
    Path("book.txt").write_text("# the same\n2,3\n4,5\n6,7\n8,9")
    assert space.played(**keys, openings="book.txt") == 0
    Path("book.txt").write_text("2 3")
    assert space.played(**keys, openings="book.txt") == 8
    space.cli("export", "cup", "--run", 1, "--files", "then")
    assert Path("then/book.txt").read_text() == "2 3\n4 5\n6 7\n8 9"


def test_no_process_meets_an_opening_twice_if_the_game_hides_something(space):
    first = "def __init__(self):\n    self.first = True"
    act = "if self.first:\n    assert view.hands not in SEEN; SEEN.add(view.hands)"
    space.bot("remembers", f"{act}\nself.first = False\nreturn view.hand[0]", "SEEN = set()", first)
    keys = {"game": {"name": "war", "max_rounds": 9}, "bots": ["remembers", "lowest"], "games": 6}
    assert space.run(**keys, openings=5).faults.empty


def test_check_starts_its_trial_games_with_openings(space):
    space.bot("mine", "assert view.round == 1 or self.seen\nself.seen = 1\nreturn view.hand[0]")
    space.cli("check", "mine", "--game", "war")
    told = space.cli("check", "mine", "--game", "war", "--openings", 6, code=1).stdout
    assert "AttributeError" in told
