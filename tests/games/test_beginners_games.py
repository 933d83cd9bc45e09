"""The slips of a first game file, and what its author is told of each."""

import random
import re

import pytest
from own_games import AUCTION, HIDE, HIDERS_AND_SEEKERS

import arena
from arena.games.conformance import check_game
from arena.games.pictures import Part, with_last_move
from arena.running.in_person import play_in_person
from arena.tournament.tables import game_id

GAME = "auction.py"
RANDOM_TIES = AUCTION.replace("from_scores(gains)", "from_scores(random.sample(gains, 2))").replace(
    "import dataclass", "import dataclass; import random"
)
RANDOM_VIEWS = "import random" + AUCTION.replace("seat), value)", "seat), random.randrange(2))")


def line_of(text, source=AUCTION):
    return source[: source.index(text)].count("\n") + 1


@pytest.fixture(autouse=True)
def auction(space):
    space.write(GAME, AUCTION)
    space.bot("half", "return view.value / 2", game="auction")
    space.bot("other", "return 77", game="auction")


def test_a_misspelt_attribute_in_is_legal_is_the_games_mistake(space):
    space.write(GAME, AUCTION.replace("0 <= action <= 100", "action != 77 or self.valeus"))
    with pytest.raises(arena.ArenaError, match=rf"py:{line_of('0 <= action')}: AttributeError"):
        space.run(game=GAME, games=2)


def test_an_answer_that_makes_is_legal_raise_is_told_the_line_and_recurs_under_debug(space):
    space.bot("other", "return '12.5'", game="auction")
    (detail,) = set(space.run(game=GAME, games=2).faults["detail"])
    assert detail.endswith(f"it raised TypeError at auction.py:{line_of('0 <= action')}")
    done = space.cli("replay", "cup", game_id("half other", 0), "--debug", "other", code=1)
    assert "played '12.5'" in done.stderr


def test_a_crash_in_a_views_method_names_the_games_line_too(space):
    game = AUCTION.replace("    value: int\n", "    value: int\n    def tip(self): return [][0]\n")
    space.write(GAME, game)
    space.bot("other", "return view.tip()", game="auction")
    (detail,) = set(space.run(game=GAME, games=2).faults["detail"])
    assert f"other.py:5, in the game's auction.py:{line_of('def tip', game)}: IndexError" in detail


def test_a_syntax_error_in_a_game_is_shown_with_its_line(space):
    space.write(GAME, AUCTION.replace("def key(self):", "def key(self)"))
    assert f"auction.py:{line_of('def key')}" in space.cli("check", GAME, code=2).stderr


@pytest.mark.parametrize(
    ("source", "warning"),
    [
        (AUCTION.replace("chance = hidden", "hidden"), "Declare `chance = True`"),
        (RANDOM_TIES, "outcome() gave two results for one state"),
    ],
    ids=["undeclared", "random"],
)
def test_a_game_that_would_plainly_fail_its_check_is_played_with_a_warning(space, source, warning):
    space.write(GAME, source)
    assert warning in check_game(arena.load_game(GAME), 2)[0]
    with pytest.warns(UserWarning, match=re.escape(warning)):
        space.run(game=GAME, games=2, trusted=True)


@pytest.mark.parametrize(
    ("source", "problem"),
    [(RANDOM_TIES, "outcome() gave two results"), (RANDOM_VIEWS, "Leave all randomness")],
    ids=["outcome", "view"],
)
def test_a_games_own_coin_is_named_whatever_it_shows(space, source, problem):
    game = arena.load_game(space.write(GAME, source))
    for seed in range(100):
        random.seed(seed)
        assert problem in check_game(game, 2)[0]


def test_a_person_meets_the_bots_in_the_roles_that_their_order_gives(space):
    space.write("hide.py", HIDE)
    for name, act in HIDERS_AND_SEEKERS.items():
        space.bot(name, act, game="hide")
    game, written = arena.load_game("hide.py"), []
    play_in_person(space.root, game, ["far", "tidy"], 1, 1, lambda _: "look 0", written.append)
    assert "0 far (hider), 1 you (seeker), 2 tidy (seeker)" in written[0]
    assert "Fault" not in written[-1]


def test_of_two_equal_cards_the_one_that_was_turned_over_is_marked():
    before, after = (Part("cards", cards) for cards in ((None, "5"), ("5", "5")))
    assert with_last_move([after], [before])[0].marked == (0,)
