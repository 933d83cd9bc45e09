import pytest
from simulated import entry, records_of

from arena import ArenaError, load_game
from arena.files import CURRENT_FOLDER
from arena.studies.field import Field, candidate
from arena.studies.merit import merits
from arena.tournament.deals import Deals
from arena.tournament.formats.lineup import Lineup
from arena.tournament.model import Tournament


def cup(names, **keys):
    return Tournament(CURRENT_FOLDER, "cup", load_game("war"), tuple(map(entry, names)), **keys)


def labels(field):
    return [table.filled_by(entry("X")).label for table in field.tables]


def test_rivals_are_copied_only_when_too_few_for_a_table():
    assert labels(Field.of(cup("abcd", seats=3), ["D"])) == ["X a b", "X a c", "X b c"]
    assert labels(Field.of(cup("a", seats=4), ["z"])) == ["X a*3"]


def test_in_a_lineup_the_candidate_takes_its_own_seats_or_one_more():
    sweep = cup("ab", format=Lineup(((0, 2), (2, 3))))
    assert labels(Field.of(sweep, ["z", "a"])) == ["X*2 b*2", "X*2 b*3"]
    assert labels(Field.of(sweep, ["z"])) == ["X b*2", "X b*3", "X a*2 b*2", "X a*2 b*3"]


@pytest.mark.parametrize(
    ("tournament", "message"),
    [
        (cup("a"), "no other bot"),
        (cup("a", format=Lineup(((2,),))), "no opponent for a"),
        (cup("abcdefghijklmnopqrstuvwxyz", seats=9), "fewer opponents"),
    ],
)
def test_an_empty_or_huge_field_is_refused(tournament, message):
    with pytest.raises(ArenaError, match=message):
        Field.of(tournament, ["a"])


def test_candidates_meet_the_same_deals_in_the_same_seats():
    (table,) = Field.of(cup("mn", seats=3), ["a"]).tables
    tables = [table.filled_by(candidate(entry(name), n)) for n, name in enumerate("az")]
    one, other = (Deals(1, table) for table in tables)
    assert [bot.name for bot in tables[1].bots] == ["z.1", "m", "n"]
    assert (one.seating(4), one.seat_seeds(4)) == (other.seating(4), other.seat_seeds(4))


def test_merit_for_each_objective():
    bots, places = [[0, 1, 0, 1], [1, 0, 1, 0]], [[1, 2, 4, 2], [1, 1, 3, 1]]
    games = records_of(bots, places, scores=[[4, 0, -1, 0], [9, 1, 9, 1]])
    assert merits(games, 0, "rating").tolist() == [0.5, 0.75]
    assert merits(games, 0, "score").tolist() == [1.5, 1]
    assert merits(games, 0, "wins").tolist() == [1, 0]
