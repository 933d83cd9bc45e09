"""Games given to `arena.run` as classes and as objects."""

import sys

import pytest
from notebooks import DILEMMA, cell

import arena
from arena import ArenaError

NIM = """
from dataclasses import dataclass
from enum import IntEnum
import arena

MOST = 3

class Size(IntEnum):
    FEW = 0
    MANY = 1

@dataclass(frozen=True)
class NimView(arena.View):
    left: int
    size: Size

class NimState(arena.State):
    def __init__(self, left):
        self.left, self.seat = left, 0

    def movers(self):
        return (self.seat,) if self.left else ()

    def legal_actions(self, seat):
        return tuple(range(1, min(MOST, self.left) + 1)) if seat in self.movers() else ()

    def apply(self, taken):
        self.left -= taken
        self.seat = 1 - self.seat

    def key(self):
        return self.left, self.seat

    def view(self, seat):
        return NimView(seat, self.legal_actions(seat), self.left, Size(self.left > MOST))

    def outcome(self):
        if not self.left:
            return arena.Outcome.from_scores([-1, 1] if self.seat == 0 else [1, -1])

class Nim(arena.Game):
    constant_sum = True

    def __init__(self, sticks=9):
        self.sticks = sticks

    def start(self, seats=2):
        return NimState(self.sticks)
"""
BEST = """
class Best(arena.Bot):
    def act(self, view):
        assert isinstance(view, NimView) and isinstance(self.game, Nim)
        return view.left if view.size is Size.FEW else view.left % 4 or 1
"""


def first_seat_wins(space, game, bot, **keys):
    records, _ = space.batch(game=game, format="lineup", lineup={bot: 2}, games=2, **keys)
    assert not records.faults
    return records.winners.tolist() == [0, 0]


@pytest.mark.parametrize("trusted", [False, True])
def test_a_class_or_an_object_is_played_and_bots_see_its_own_classes(space, trusted):
    made = cell(NIM + BEST)
    nim, best = made["Nim"], made["Best"]
    # The first seat loses if, and only if, the sticks are a multiple of four.
    assert first_seat_wins(space, nim, best, trusted=trusted)
    assert not first_seat_wins(space, {"name": nim, "sticks": 8}, best, trusted=trusted)
    assert not first_seat_wins(space, nim(sticks=12), best, trusted=trusted)


def test_a_class_sees_the_classes_of_a_game_file_that_the_notebook_imported(space, monkeypatch):
    space.write("my_nim.py", NIM)
    monkeypatch.syspath_prepend(space.root)
    try:
        best = cell(f"import arena\nfrom my_nim import *\n{BEST}")["Best"]
        assert first_seat_wins(space, "my_nim.py", best)
        assert first_seat_wins(space, arena.load_game("my_nim.py", sticks=5), best)
    finally:
        del sys.modules["my_nim"]


def test_a_game_is_played_again_only_if_it_changed_and_is_stored_whole(space):
    def played(text, sticks=9):
        made = cell(text + BEST)
        return space.played(game=made["Nim"](sticks), bots=[made["Best"], "uniform"], games=4)

    assert played(NIM) == 4
    assert played(f"# moved down\n{NIM}") == 0
    assert played(NIM, sticks=10) == 4
    assert played(NIM.replace("MOST = 3", "MOST = 2")) == 4
    results = arena.results("cup", run=2)
    assert list(results.moves.groupby("game_id", observed=True).action.sum()) == [9] * 4
    shown = space.cli("replay", "cup", results.games.game_id[0], "--run", 2).stdout
    assert "The winner is Best" in shown


def test_a_loaded_game_keeps_its_options_and_its_stored_games(space):
    keys = {"bots": ["cooperator", "defector"], "games": 2, "trusted": True}
    assert space.played(game=DILEMMA, **keys) == 2
    assert space.played(game=arena.load_game(DILEMMA["name"], rounds=10), **keys) == 0


def test_a_mistake_in_the_game_is_told_with_its_line(space):
    made = cell(NIM.replace("self.left -= taken", "self.left -= tkaen"))
    with pytest.raises(
        ArenaError, match=r"Nim\.py:\d+: NameError.*The line is: self.left -= tkaen"
    ):
        space.run(game=made["Nim"], bots=["uniform", "mcts"])


@pytest.mark.parametrize(
    ("game", "said"),
    [
        ("{'name': Nim(), 'sticks': 3}", "this Nim is made already"),
        ("{'name': Nim, 'stick': 3}", 'Nim has no option "stick". Did you mean "sticks"'),
        ("Best", "a game is a name, a path or a Game, and not Best"),
        ("NimState", "NimState must be a subclass of arena.Bot, or of arena.Game"),
    ],
)
def test_what_cannot_be_a_game_is_refused(space, game, said):
    with pytest.raises(ArenaError, match=said):
        space.read(game=cell(f"{NIM}{BEST}\ngame = {game}")["game"], bots=["uniform", "mcts"])


def test_a_class_from_another_python_is_refused_and_not_run(space):
    text = space.read(game=cell(NIM)["Nim"], bots=["uniform", "mcts"]).game._spec.text
    file = space.write("old.py", text.replace('magic="', 'magic="00'))
    with pytest.raises(ArenaError, match=r"taken from Python 3\.\d+, and runs only there"):
        arena.load_game(file)


def test_exploit_measures_a_class_at_a_class(space):
    made = cell(NIM + BEST)
    assert arena.exploit(made["Best"], made["Nim"]).exploitability == 0


def test_a_bot_shares_the_games_own_objects_and_not_others_of_the_same_name(space):
    mark = "    def mark(self):\n        return MARK, Size\n\n    def key("
    made = cell("MARK = object()\n" + NIM.replace("    def key(", mark))
    made = cell("class Size: FEW = 1", made | {})
    bot = """
        class Other(arena.Bot):
            def act(self, view):
                mark, size = self.game.start(2).mark()
                assert mark is MARK and size is not Size
                return Size.FEW
    """
    assert first_seat_wins(space, made["Nim"], cell(bot, made)["Other"])


def test_a_loaded_game_that_was_changed_is_refused(space):
    (game := arena.load_game("pig")).goal = 10
    with pytest.raises(ArenaError, match=r"goal was changed .*load_game\(..., goal=10\)"):
        space.read(game=game, bots=["uniform", "hold_at"])
