"""Every shipped game keeps the interface's promises, and each check catches its own mistake."""

from pathlib import Path

import high_card
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from arena import ArenaError, load_game
from arena.games.catalog import BUILT_IN, FILE_SUFFIXES
from arena.games.conformance import check_game, require_playable
from arena.plugins.finding import shipped

FILES = sorted(p for p in (shipped("tournaments") / "games").iterdir() if p.suffix in FILE_SUFFIXES)
SOUND = Path(high_card.__file__).read_text()


@pytest.mark.slow
@pytest.mark.parametrize("name", [*BUILT_IN, *FILES], ids=lambda name: Path(name).name)
@settings(max_examples=8, derandomize=True, deadline=None, database=None, phases=[Phase.generate])
@given(data=st.data(), seed=st.integers(0, 2**32))
def test_shipped_game_conforms(name, data, seed):
    game = load_game(name)
    seats = data.draw(st.integers(game.min_seats, min(game.max_seats, 6)))
    assert check_game(game, seats, playouts=2, seed=seed) == []


@pytest.mark.parametrize(
    ("name", "options", "seats"),
    [
        ("war", {"max_rounds": 3}, 2),
        ("war", {"max_rounds": 10}, 101),
        ("durak", {"transfer": True, "deck": 24}, 4),
        ("durak", {"transfer": True, "max_bouts": 3}, 2),
        ("pig", {"goal": 6}, 2),
        (shipped("tournaments") / "games/prisoners_dilemma.yaml", {"rounds": 6}, 2),
    ],
    ids=lambda value: getattr(value, "name", None),
)
def test_game_conforms_under_other_options(name, options, seats):
    assert check_game(load_game(name, **options), seats, playouts=4) == []


def edited(tmp_path, *edits):
    text = SOUND
    for old, new in zip(edits[::2], edits[1::2]):
        assert text.count(old) == 1
        text = text.replace(old, new)
    (tmp_path / "mine.py").write_text(text)
    return load_game(tmp_path / "mine.py"), text


def with_method(source):
    return "    def pieces(self):", f"    {source}\n\n    def pieces(self):"


def declaring(line):
    return "    max_score = 2", f"    max_score = 2\n    {line}"


def scoring(outcome):
    return "Outcome.from_scores((stake, -stake))", outcome


def offering(actions):
    return '("low", "high") if', f"{actions} if"


KEY = "return tuple(self.hands), tuple(self.calls)"
CALL = "self.calls.append(action)"
MOVERS = "(len(self.calls),) if"
LEAK = "card, tuple(self.calls))", "card, tuple(self.calls), sum(self.hands))"
FIELD = "    calls: tuple[str, ...]"
SEATS_IN = "def standing(self): return Outcome.from_scores((0, 0))\n    def seats_in(self): return"
SHALLOW = "def copy(self): return __import__('copy').copy(self)"
RANDOM = "__import__('random').random()"

# What the message says, the line that it points at, and the edits that break the game.
MISTAKES = [
    ("max_moves must be a whole", "class HighCard", *declaring("max_moves = 0")),
    ("min_score must be a finite", "class HighCard", *declaring("min_score = None")),
    ("min_seats is above", "class HighCard", *declaring("min_seats = 3")),
    ("objective must be", "class HighCard", *declaring("objective = 'fun'")),
    ("had not ended after 3 moves", "class HighCard", *declaring("max_moves = 3")),
    ("Declare `chance = True`", "class HighCard", "chance = True", "chance = False"),
    ("look alike", "def view", "hidden = True", "hidden = False"),
    ("another state than the real one", "def sample", "hidden = True", "hidden = False"),
    ("must define seats_in()", "class Table", *declaring("elimination = True")),
    (
        "seats_in() gives (0,), but (1,) move",
        "def seats_in",
        *declaring("elimination = True"),
        *with_method(f"{SEATS_IN} (0,)"),
    ),
    (
        "is in again",
        "def seats_in",
        *declaring("elimination = True"),
        *with_method(f"{SEATS_IN} self.movers()"),
    ),
    (
        "Declare `simultaneous = True`",
        "class HighCard",
        *(MOVERS, "(0, 1) if", "self, action)", "self, action, other=None)"),
    ),
    ("start() must give a State", "def start", "return Table()", "return Table"),
    ("two different states", "def start", "self.hands = []", "self.hands = []; self.n = N()", KEY,
     f"{KEY}, self.n", "class Table", "N = __import__('itertools').count().__next__\nclass Table"),
    ("movers() must give a tuple", "def movers", MOVERS, "len(self.calls) if"),
    ("movers() must give a tuple", "def movers", MOVERS, "(2,) if"),
    ("nothing can happen", "def movers", "and len(self.calls) < 2", "and len(self.calls) < 1"),
    ("movers() and chances() each", "def movers", "len(self.hands) == 2 and ", ""),
    ("sum to 1", "def chances", "1 / len(self.deck)", "1 / 3"),
    ("(action, probability) pairs", "def chances", "(card, 1 / len(self.deck))", "card"),
    ("is empty for a seat", "def legal_actions", *offering("()")),
    ("whose order is fixed", "def legal_actions", *offering("{'low'}")),
    ("has inf, but an action is", "def legal_actions", *offering("(1e999,)")),
    ("read the same", "def legal_actions", *offering("(1, '1')")),
    ("KeyError: 'high'", "{'low': 1}", CALL, f"{{'low': 1}}[action]; {CALL}"),
    ("it calls exit()", "raise System", CALL, "raise SystemExit"),
    ("not return a new one", "def apply", CALL, f"{CALL}; return Table()"),
    ("two different results", "def apply", CALL, f"self.calls.append(action + str({RANDOM}))"),
    ("cannot be hashed", "def key", KEY, "return self.hands, self.calls"),
    ("equal each time", "def key", KEY, "return object()"),
    ("came up twice", "def key", KEY, "return tuple(self.hands)"),
    ("different futures", "def key", KEY, "return tuple(self.hands), len(self.calls)"),
    ("changed the original", "def copy", *with_method(SHALLOW)),
    ("a copy's key differs", "def copy", *with_method("def copy(self): return Table()")),
    ("not conserved: made [", "def pieces", "self.deck + self.hands", "[1, 2, 3] + self.hands"),
    ("must give None or an Outcome", "def outcome", *scoring("(stake, -stake)")),
    ("each of 2 seats", "def outcome", *scoring("Outcome.from_scores((stake,))")),
    ("outside the game's", "def outcome", "max_score = 2", "max_score = 1"),
    ("places go as in", "def outcome", *scoring("Outcome((0, 0), (0, 1), None, 1, '')")),
    ("lower score ahead", "def outcome", *scoring("Outcome((-1, 1), (1, 2), 0, 1, '')")),
    ("names the winner 1", "def outcome", *scoring("Outcome((1, -1), (1, 2), 1, 1, '')")),
    ("rounds as a whole", "def outcome", *scoring("Outcome.from_scores((0, 0), 'one')")),
    ("constant_sum is declared", "def outcome", *scoring("Outcome.from_scores((stake, 0))")),
    ("standing() must give", "def standing", *with_method("def standing(self): return 0")),
    ("whose seat is", "def view", "CardView(seat,", "CardView(1 - seat,"),
    ("legal_actions must be", "def view", "self.legal_actions(seat)", "('low',)"),
    ("must be immutable", "@dataclass", "card, tuple(self.calls))", "card, self.calls)"),
    ("can be assigned to", "@dataclass", "class Table",
     "CardView.__setattr__ = object.__setattr__\nclass Table"),
    ("fit for JSON", "@dataclass", "card, tuple(self.calls))", "card, frozenset(self.calls))"),
    ("two views of one state differ", "@dataclass", "card, tuple(self.calls))",
     f"card, ({RANDOM},))"),
    ("cannot be sent to a bot", "def view", FIELD, f"{FIELD}\n    _f: object = lambda: 0"),
    ("after pickling", "@dataclass", FIELD, f"{FIELD}\n    _f: object = object()"),
    ("in total. Either the view shows", "def sample", FIELD, f"{FIELD}\n    total: int", *LEAK),
    ("holds a state", "def view", "import dataclass", "import dataclass, field", FIELD,
     f"{FIELD}\n    _all: State = field(compare=False)", LEAK[0], f"{LEAK[0][:-1]}, self)"),
    ("Draw only from its rng", "def sample", "rng.choice", "__import__('random').choice"),
    ("with other pieces", "def sample", "return state", "state.deck = []; return state"),
    ("in which the view's seat moves", "def sample", "return state", "return Table()"),
    ("all_actions() lacks ['high']", "def all_actions", '["low", "high"]', '["low"]'),
    ("not from 0 to 1", "def encode", "or 0) / 3", "or 0)"),
    ("for another", "def encode", "len(self.calls) / 2]", "*[0] * len(self.calls)]"),
]  # fmt: skip


def test_the_unedited_game_is_sound(tmp_path):
    game, _ = edited(tmp_path)
    assert check_game(game, 2) == []


@pytest.mark.parametrize("mistake", MISTAKES, ids=lambda mistake: mistake[0])
def test_mistake_is_explained_at_its_line(tmp_path, mistake):
    says, culprit, *edits = mistake
    game, text = edited(tmp_path, *edits)
    line = text.count("\n", 0, text.index(culprit)) + 1
    problems = check_game(game, 2)
    assert [p for p in problems if says in p and f"mine.py:{line}: " in p], problems


def test_one_mistake_that_trips_several_checks_is_told_once_with_the_moves_before_it(tmp_path):
    game, _ = edited(
        tmp_path, "self.deck + self.hands", "self.deck + self.hands[:1 // len(self.deck[1:])]"
    )
    crashes = [problem for problem in check_game(game, 2) if "ZeroDivisionError" in problem]
    assert len(crashes) == 1
    assert "Seen after 2 moves: " in crashes[0]


def test_a_game_that_cannot_be_played_is_refused_before_a_run(tmp_path):
    game, _ = edited(tmp_path, MOVERS, "len(self.calls) if")
    with pytest.raises(ArenaError, match=r"mine.py:\d+: movers\(\) must give a tuple"):
        require_playable(game, 2)


def test_seats_that_the_game_does_not_take_are_bad_input():
    with pytest.raises(ArenaError, match="takes 2 seats, not 3"):
        check_game(load_game("pig"), 3)
