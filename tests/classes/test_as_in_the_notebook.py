"""Whatever a class's code gives in the notebook, it gives after its journey."""

from pathlib import Path

import pytest
from notebooks import DILEMMA, cell

import arena
from arena import ArenaError
from arena.plugins.loading import load_class
from arena.tournament.given import entry_of
from arena.tournament.reading import read_tournament

HEAD = """
import arena, enum, functools, typing
from dataclasses import dataclass
"""
BOT = """
class Mine(arena.Bot):
    def act(self, view):
        return probe()
"""
CASES = {
    "a set of a class's own instances": """
        RANKS = ["2", "3"]
        @dataclass(frozen=True)
        class Card:
            rank: str
            def __hash__(self): return RANKS.index(self.rank)
            def facts(self): return self in TRUMPS, VALUES.get(self), is_low(self), self in Card.ALL
        TRUMPS, VALUES, Card.ALL = {Card("2")}, {Card("2"): 7}, frozenset(map(Card, RANKS))
        def is_low(card, low=frozenset([Card("2")])): return card in low
        def probe(): return Card("2").facts(), Card("3") in TRUMPS
    """,
    "the same in a closure": """
        def make():
            @dataclass(frozen=True)
            class Card:
                rank: int
                def is_trump(self): return self in trumps
            trumps = {Card(1)}
            return lambda: Card(1).is_trump()
        probe = make()
    """,
    "a named tuple's own constants": """
        class Place(typing.NamedTuple):
            x: int
            def near(self): return [self.x + step.x for step in STEPS]
        STEPS = [Place(1), Place(-1)]
        def probe(): return Place(5).near()
    """,
    "an enum's data and aliases": """
        class Mood(enum.Enum):
            SHY = 10, "s"
            USUAL = 10, "s"
            BOLD = 30, "b"
            def __init__(self, limit, letter): self.limit = limit
            def other(self): return OTHERS[self].limit
        OTHERS = {Mood.SHY: Mood.BOLD}
        def probe(): return Mood["USUAL"].limit, Mood.SHY.other(), list(Mood.__members__)
    """,
    "a registry of subclasses": """
        KINDS = {}
        class Rule:
            def __init_subclass__(cls, limit): KINDS[cls.key] = cls, limit
        class Low(Rule, limit=3): key = "low"
        def probe(): return [(key, cls.key, limit) for key, (cls, limit) in KINDS.items()]
    """,
    "closures that share a variable": """
        def make():
            count = 0
            def step():
                nonlocal count
                count += 1
            return step, lambda: count
        step, read = make()
        def probe(): return step(), step(), read()
    """,
    "slots and sentinels": """
        NOTHING = object()
        class Node:
            __slots__ = ("a", "__b")
            def __init__(self): self.a = self.__b = NOTHING
        def probe(): return Node().a is NOTHING
    """,
    "defaults that print with an address": """
        def first(items): return items[0]
        class Plain:
            def __init__(self, n): self.n = n
        @dataclass
        class Rule:
            pick: object = first
        THINGS = set(map(Plain, range(9)))
        def probe(): return Rule().pick([4]), sorted(thing.n for thing in THINGS)
    """,
}


def made_from(case):
    return cell(BOT, cell(case, cell(HEAD)))


@pytest.mark.parametrize("case", CASES)
def test_it_answers_alike_and_has_one_digest(space, case):
    game = arena.load_game(DILEMMA["name"])
    first, second = (made_from(CASES[case])["Mine"] for _ in "ab")
    source = entry_of(first, game, Path()).source
    assert entry_of(second, game, Path()).source.digest == source.digest
    assert load_class(source, game)().act(None) == first().act(None)


@pytest.mark.parametrize(
    ("case", "said"),
    [
        ("def probe(): return globals().get('LIMIT', 30)", r"probe uses globals\(\)"),
        ("def probe(): return arena.Bot.__subclasses__()", r"probe uses __subclasses__\(\)"),
        ("probe = functools.singledispatch(lambda: 1)", 'the global "probe", which Mine.act uses'),
    ],
)
def test_what_would_differ_is_refused(space, case, said):
    with pytest.raises(ArenaError, match=said):
        space.read(game=DILEMMA, bots=[made_from(case)["Mine"], "defector"])


def test_notes_that_outlast_a_game_and_faults_are_warned_of(space):
    bot = made_from("SEEN = []\ndef probe(): return SEEN.append(1)")["Mine"]
    with pytest.warns(UserWarning) as warned:
        space.run(game=DILEMMA, bots=[bot, "defector"], games=2, trusted=True)
    said = " ".join(str(warning.message) for warning in warned)
    assert 'In class Mine, it changes the global "SEEN"' in said and "Mine has 2 faults" in said
    assert {warning.filename for warning in warned} == {space.run.__code__.co_filename}


def test_a_param_that_will_not_arrive_as_given_is_warned_of(space):
    def notices(params):
        bots = [{"name": "coin_flipper", "params": params}, "all"]
        space.bot("other", game="prisoners_dilemma")
        return " ".join(space.read(game=DILEMMA, bots=bots).notices)

    assert "gets text in place of the key (1, 0)" in notices({"table": {(1, 0): "defect"}})
    assert "gets a list in place of a tuple" in notices({"plan": [(1, 0)]})
    assert notices({"plan": [[1, 0]], "table": {"1": 2}}) == ""
    file = space.tournament(
        game=DILEMMA, bots=[{"name": "grudger", "params": {"p": {1: 2}}}, "all"]
    )
    assert "text in place of the key 1" in read_tournament(file, space.root).notices[0]
