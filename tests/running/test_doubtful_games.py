import pytest
from own_games import COUNTING
from simulated import entry, records_of

from arena import load_game
from arena.plugins.interleaving import Interleaving
from arena.running.doubtful_games import doubtful_games
from arena.tournament.records import SeatFault
from arena.tournament.tables import Table


def illegal(number, played):
    return SeatFault(number, 1, "illegal", f"b.py: played {played}, but the legal actions were: 1")


@pytest.mark.parametrize(("game", "again"), [("counting.py", [1, 2, 3, 4]), ("nim_rand", [])])
def test_impossible_outcomes_and_long_actions_of_a_users_game_are_played_again(space, game, again):
    space.write("counting.py", COUNTING)
    scores = [[1, -1], [float("nan"), -1], [1000, 0], [1, -1], [1, -1], [1, -1]]
    faults = [illegal(4, "(7, 7, 7, 7, 7, 7, ...)"), illegal(5, "14")]
    records = records_of([[0, 1]] * 6, [[1, 2]] * 6, scores=scores, faults=faults)
    records.winners[3] = 5
    table = Table.of(map(entry, "ab"))
    assert doubtful_games(records, load_game(game), table, [Interleaving()] * 2) == again
