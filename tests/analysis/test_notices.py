from itertools import combinations

import pytest
from simulated import records_of, results_of, table_of
from workspaces import bot_text

import arena
from arena.plugins.likeness import same_code

SHORT = {"game": {"name": "war", "max_rounds": 4}, "games": 4, "trusted": True}
ORIGINAL = '''"""Mine."""
from arena import Bot

class Careful(Bot):
    def __init__(self, limit=20):
        self.limit = limit

    def act(self, view):
        total = view.total
        return "hold" if total >= self.limit else "roll"
'''


def notices(results):
    return " ".join(results._details.notices)


def page(space):
    return (space.root / "leaderboard/cup/index.html").read_text()


def test_groups_that_never_met_are_named_in_the_terminal_the_page_and_python(space):
    bots = ["dummie", "uniform", "lowest", "highest"]
    keys = SHORT | {"format": "balanced", "tables": 2, "bots": bots, "name": "cup", "seed": 1}
    with pytest.warns(UserWarning, match='2 groups that never met.*raise "tables"'):
        arena.run(keys)
    assert "never met" in page(space) and "never met" in space.cli("leaderboard", "cup").stdout
    assert "never met" not in notices(space.run(**keys | {"tables": 6}))


def test_games_that_a_cap_cut_off_are_counted(tmp_path):
    games = records_of([[0, 1]] * 3, [[1, 1], [1, 2], [1, 1]])
    games.reasons[::2] = "max_moves", "max_moves"
    told = notices(results_of(tmp_path / "cup", {table_of(a=1, b=1): [games]}))
    assert told == "2 of 3 games were cut off by the move cap, max_moves."


def test_a_knockouts_page_claims_no_confidence(space):
    space.run(**SHORT, format="knockout", bots=["highest", "simple_minded", "dummie", "lowest"])
    assert "confidence" not in page(space) and "≈" not in page(space)


def test_code_is_the_same_whatever_its_names_comments_and_layout(space):
    renamed = ORIGINAL.replace("Careful", "B").replace("limit", "n").replace("    ", "\t")
    files = {
        "original": ORIGINAL,
        "renamed": "# my own work\n" + renamed.replace("view", "v").replace('"""Mine."""', ""),
        "other_number": ORIGINAL.replace("20", "21"),
        "other_test": ORIGINAL.replace(">=", ">"),
        "broken": "def (",
        "also_broken": "def ((",
    }
    for name, text in files.items():
        space.write(f"bots/pig/{name}.py", text)
    tuned = {"name": "original", "as": "tuned", "params": {"limit": 5}}
    assert same_code(space.read(game="pig", bots=["all", tuned]).bots) == [["original", "renamed"]]


def test_bots_with_other_code_but_the_same_moves_are_named(space):
    for name, act in {"a": "return max(view.hand)", "b": "return view.hand[-1]"}.items():
        space.write(f"bots/war/{name}.py", bot_text(act))
    space.bot("nearly", "return view.hand[-1 if view.round < 2 else 0]")
    results = space.run(**SHORT, bots=["all", "lowest", "simple_minded"])
    assert "copies of each other: [a, b]. " in notices(results)


@pytest.mark.parametrize("ratings", ["trueskill", "trueskill_online", "elo"])
def test_bots_that_always_tie_share_a_rank(tmp_path, ratings):
    played = {}
    for pair in combinations(["a", "b", "c", "weak"], 2):
        places = [[1, 2]] * 9 + [[2, 1]] if "weak" in pair else [[1, 1]] * 10
        played[table_of(**dict.fromkeys(pair, 1))] = [records_of([[0, 1]] * 10, places)]
    board = results_of(tmp_path / "cup", played, ratings=ratings).leaderboard
    assert list(board["rank"]) == [1, 1, 1, 4]
