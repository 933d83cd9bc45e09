"""Bots given to `arena.run` as classes. Each `cell` is run as a notebook would run it."""

import subprocess
import sys
from pathlib import Path

import pytest
from notebooks import DILEMMA, cell

import arena
from arena import ArenaError
from arena.tournament.given import entry_of

HELPED = """
import functools, math, typing
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from enum import Enum
from random import random
import numpy as np
import arena

NICE = {"cooperate", "abstain", "wait"}
PATIENCE = 2
WEIGHTS = np.arange(3)
T = typing.TypeVar("T")

class Mood(Enum):
    CALM = "cooperate"
    CROSS = "defect"

class Pair(typing.NamedTuple):
    own: str
    other: str

@dataclass
class Notes:
    wrongs: list = field(default_factory=list)

@functools.lru_cache(maxsize=None)
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)

def pair_of(view) -> T:
    return Pair(view.last[view.seat], view.last[1 - view.seat])

class Base(arena.Bot, ABC):
    @abstractmethod
    def mood(self, view): ...

    def act(self, view):
        return self.mood(view).value

class Helped(Base):
    def __init__(self):
        super().__init__()
        self.__notes = Notes()

    @functools.cached_property
    def limit(self):
        return PATIENCE * int(WEIGHTS[1]) + fibonacci(5) - math.isqrt(25)

    def mood(self, view):
        if view.last and pair_of(view).other not in NICE:
            self.__notes.wrongs.append(view.round)
        return Mood.CROSS if len(self.__notes.wrongs) >= self.limit else Mood.CALM

class Lucky(arena.Bot):
    def act(self, view):
        return "cooperate" if random() + np.random.rand() < 1 else "defect"
"""
PLAIN = """
import arena

def answer(view):
    return view.last[1 - view.seat] if view.last else OPENING

OPENING = "cooperate"

class Copier(arena.Bot):
    def act(self, view):
        return answer(view)

class Mean(arena.Bot):
    def __init__(self, action="defect"):
        self.action = action

    def act(self, view):
        return self.action
"""


def digest(cls, game=None):
    return entry_of(cls, game or arena.load_game(DILEMMA["name"]), Path()).source.digest


def scores(records):
    return sorted(records.scores[0].tolist())


@pytest.mark.parametrize("trusted", [False, True])
def test_a_class_takes_its_helpers_and_constants_along(space, trusted):
    bot = cell(HELPED)["Helped"]
    records, _ = space.batch(game=DILEMMA, bots=[bot, "defector"], games=2, trusted=trusted)
    # It cooperates twice, and then both defect for eight rounds.
    assert not records.faults and scores(records) == [8, 18]


def test_it_plays_the_games_that_the_same_code_plays_as_a_file(space):
    text = HELPED[HELPED.index("class Lucky") :]
    space.write("bots/Lucky.py", f"import arena, numpy as np\nfrom random import random\n{text}")
    keys = {"game": DILEMMA, "games": 6}
    as_class, _ = space.batch(bots=[cell(HELPED)["Lucky"], "tit_for_tat"], **keys)
    as_file, _ = space.batch(bots=["Lucky", "tit_for_tat"], **keys)
    assert dict(as_class.moves) == dict(as_file.moves) and len(set(as_class.digests)) == 6


def test_only_an_edit_to_a_bot_or_to_what_it_uses_plays_its_games_again(space):
    def played(text):
        made = cell(text)
        bots = [made["Copier"], made["Mean"], "cooperator"]
        return space.played(game=DILEMMA, bots=bots, games=2, trusted=True)

    assert played(PLAIN) == 6
    assert played("# Lines above it move it down.\nunused = 1\n" + PLAIN) == 0
    assert played(PLAIN.replace('OPENING = "cooperate"', 'OPENING = "defect"')) == 4
    assert set(arena.results("cup").leaderboard.bot) == {"Copier", "Mean", "cooperator"}


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("PATIENCE = 2", "PATIENCE = 3", ["Helped"]),
        ("np.arange(3)", "np.arange(4)", ["Helped"]),
        ('"abstain", ', "", ["Helped"]),
        ("n < 2", "n < 3", ["Helped"]),
        ('CROSS = "defect"', 'CROSS = "wait"', ["Helped"]),
        ("< 1 else", "< 1.5 else", ["Lucky"]),
        ("\nclass Lucky", "\nHelped.limit = 4\n\nclass Lucky", ["Helped"]),
        ("\nNICE", "\nUNUSED = 5\n\n\nNICE", []),
    ],
)
def test_a_digest_follows_what_the_class_uses_and_nothing_else(space, old, new, changed):
    before, after = cell(HELPED), cell(HELPED.replace(old, new))
    names = ["Helped", "Lucky"]
    assert [name for name in names if digest(before[name]) != digest(after[name])] == changed


def test_using_a_class_in_the_notebook_leaves_its_digest_as_it_was(space):
    made = cell(HELPED + "\nimport copy")
    before = digest(made["Helped"])
    cell("copy.copy(Notes()); fibonacci(20); Helped.__annotations__; Helped().limit", made)
    assert digest(made["Helped"]) == before


def test_a_digest_is_the_same_in_another_process_with_other_imports(space):
    tail = f"""
from pathlib import Path
from arena.tournament.given import entry_of
game = arena.load_game({DILEMMA["name"]!r})
print([entry_of(cls, game, Path()).source.digest for cls in (Helped, Lucky)])
"""
    printed = set()
    for seed, more in (("1", ""), ("2", "import pandas, numpy.random, numpy.linalg\n")):
        script = space.write(f"script_{seed}.py", more + HELPED + tail)
        done = subprocess.run(
            [sys.executable, script], env={"PYTHONHASHSEED": seed}, capture_output=True, check=True
        )
        printed.add(done.stdout)
    assert len(printed) == 1


def test_a_class_is_judged_for_interleaving_as_a_file_is(space):
    def judged(text, name):
        return space.screening(cell(text)[name], game=DILEMMA).interleaving

    assert not judged(PLAIN, "Copier").alone
    counting = PLAIN.replace("    return view.last", "    SEEN.append(1)\n    return view.last")
    assert 'the global "SEEN"' in judged(f"SEEN = []\n{counting}", "Copier").why
    timed = PLAIN.replace("return self.action", "return self.time_left() and self.action")
    assert "time_left" in judged(timed, "Mean").why


def test_a_class_with_no_text_plays_alone_and_rightly(space):
    exec(compile(PLAIN, "<stdin>", "exec"), made := {"__name__": "__main__"})
    assert space.screening(made["Copier"], game=DILEMMA).interleaving.alone
    records, _ = space.batch(game=DILEMMA, bots=[made["Copier"], made["Mean"]], games=2)
    assert scores(records) == [9, 14]


def test_a_class_is_still_in_the_sandbox_and_its_fault_quotes_the_line(space):
    secret = space.write("secret.txt", "cooperate")
    text = PLAIN.replace("return self.action", "return open(PATH).read()")
    bot = cell(f"PATH = {str(secret)!r}\n{text}")["Mean"]
    records, _ = space.batch(game=DILEMMA, bots=[bot, "defector"], games=1)
    detail = records.faults[0].detail
    assert detail.startswith("class Mean:6: PermissionError")
    assert detail.endswith("The line is: return open(PATH).read()")


def test_classes_from_one_factory_keep_their_own_values(space):
    made = cell("""
        import arena

        def always(action):
            class Always(arena.Bot):
                act = lambda self, view: action
            return Always
    """)
    bots = [{"name": made["always"](action), "as": action} for action in ("cooperate", "defect")]
    records, _ = space.batch(game=DILEMMA, bots=bots, games=2, trusted=True)
    assert scores(records) == [0, 50]


def test_two_bots_in_one_process_do_not_share_a_base_class(space):
    made = cell("""
        import arena

        class Base(arena.Bot):
            @classmethod
            def prepare(cls, game):
                Base.action = cls.own

            def act(self, view):
                return Base.action

        class Kind(Base): own = "cooperate"
        class Mean(Base): own = "defect"
    """)
    records, _ = space.batch(game=DILEMMA, bots=[made["Kind"], made["Mean"]], games=2, trusted=True)
    assert scores(records) == [0, 50]


def test_a_module_beside_the_notebook_travels_and_the_library_is_imported(space, monkeypatch):
    space.write("my_rules.py", "LIMIT = 3\ndef is_late(view):\n    return view.round > LIMIT\n")
    space.write("library/my_words.py", "def word(late):\n    return ('cooperate', 'defect')[late]")
    monkeypatch.syspath_prepend(space.root)
    try:
        made = cell("""
            import arena, my_rules
            from library.my_words import word

            class Late(arena.Bot):
                def act(self, view):
                    from library import my_words
                    assert my_words.word is word
                    return word(my_rules.is_late(view))
        """)
        records, _ = space.batch(game=DILEMMA, bots=[made["Late"], "defector"], games=1)
    finally:
        for name in ("my_rules", "library", "library.my_words"):
            sys.modules.pop(name, None)
    assert not records.faults and scores(records) == [7, 22]


def test_classes_and_paths_go_wherever_a_bot_is_named(space):
    made = cell(PLAIN)
    copier, mean = made["Copier"], made["Mean"]
    elsewhere = space.write("drafts/defector.py", PLAIN.split("class Mean")[0])

    def entered(**keys):
        return {e.name: (e.source.shown, dict(e.params)) for e in space.read(**keys).bots}

    kind = {"name": mean, "as": "Kind", "params": {"action": "cooperate"}}
    assert entered(game=DILEMMA, bots=[copier, kind, elsewhere]) == {
        "Copier": ("class Copier", {}),
        "Kind": ("class Mean", {"action": "cooperate"}),
        "defector": ("drafts/defector.py", {}),
    }
    assert "defector" in entered(game=DILEMMA, bots=[copier, "drafts/defector.py"])
    for keys in (
        {"format": "lineup", "lineup": {copier: 1, mean: 1}},
        {"format": "gauntlet", "bots": [copier, mean], "challengers": mean},
        {"roles": {0: copier, 1: [mean]}},
    ):
        assert list(entered(game=DILEMMA, **keys)) == ["Copier", "Mean"]


@pytest.mark.parametrize(
    ("bots", "said"),
    [
        ("[Copier(), Mean]", "give the class Copier itself"),
        ("[Mean, int]", "int must be a subclass of arena.Bot"),
        ("[Mean, answer]", "a function cannot go here"),
        ("[Mean, Mean]", '"Mean" is entered twice'),
        ("[Copier, 'all']", '"copier" names two bots'),
        ("['all', Copier]", '"Copier" is already the name of another bot'),
        ("[Mean, 'drafts/none.py']", "drafts/none.py: no such file"),
        ("[Copier, {'name': Mean, 'params': {'action': Copier}}]", "must be plain data"),
        ("[Copier, Locked]", 'the global "LOCK", which Locked.act uses, cannot'),
    ],
)
def test_what_cannot_be_a_bot_is_refused_with_its_cause(space, bots, said):
    space.bot("copier", game="prisoners_dilemma")
    locked = "class Locked(arena.Bot):\n    def act(self, view):\n        return LOCK"
    made = cell(f"{PLAIN}\nimport threading\nLOCK = threading.Lock()\n{locked}\nbots = {bots}")
    with pytest.raises(ArenaError, match=said):
        space.read(game=DILEMMA, bots=made["bots"])


def test_a_stored_game_is_played_again_from_the_class_in_the_store(space):
    made = cell(PLAIN)
    results = space.run(game=DILEMMA, bots=[made["Copier"], made["Mean"]], games=4, trusted=True)
    last = results.games.game_id.iloc[-1]
    assert "The winner is Mean" in space.cli("replay", "cup", last).stdout
    assert "given as a class" in space.cli("replay", "cup", last, "--debug", "Mean", code=2).stderr
