"""A param or an option whose default is text is the text that was typed."""

import pytest
from workspaces import ROOT

from arena.tournament.reading import read_tournament

TAKES = "def __init__(self, mood='calm', depth=1, fast=True): print(repr((mood, depth, fast)))"
FILE = """
game: {name: war, max_rounds: 1}
bots: [lowest, {name: mine, params: {mood: %s, depth: 007, fast: off}}]
games: 1
"""


@pytest.mark.slow
@pytest.mark.parametrize("typed", ["off", "007", "1e3"])
def test_in_a_tournament_file_and_on_the_command_line(space, typed):
    space.bot("mine", more=TAKES)
    space.write("tournaments/cup.yaml", FILE % typed)
    space.cli("run", "cup")
    log = space.root / "leaderboard/cup/logs/mine.log"
    assert repr((typed, 7, False)) in log.read_text()
    checked = space.cli("check", "mine", "--tournament", "cup", "--param", "fast=yes").stdout
    assert repr((typed, 7, True)) in checked


@pytest.mark.slow
def test_two_spellings_of_one_value_are_different_bots(space):
    space.bot("mine", more=TAKES)
    for typed, played in (("no", "1 game"), ("off", "1 game"), ("'off'", "no games")):
        space.write("tournaments/cup.yaml", FILE % typed)
        assert f"Played {played}" in space.cli("run", "cup").stdout
    assert "'off'" in (space.root / "leaderboard/cup/logs/mine.log").read_text()


def test_python_data_keeps_its_type(space):
    space.bot("mine", more=TAKES)
    bots = ["lowest", {"name": "mine", "params": {"mood": False}}]
    assert "(False, 1, True)" in space.batch(bots=bots, games=1)[1].output["mine"]


def test_a_games_option(space):
    rules = (ROOT / "tournaments/games/tic_tac_toe.py").read_text()
    takes = "    def __init__(self, variant='plain'): pass\n    def start("
    space.write("tournaments/mine.py", rules.replace("    def start(", takes))
    bots = "bots: [uniform, mcts]"
    file = space.write("tournaments/cup.yaml", f"game: {{name: mine.py, variant: off}}\n{bots}")
    assert read_tournament(file, space.root).game.options["variant"] == "off"
