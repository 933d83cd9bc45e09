"""The judgement of which bots may play many games at once, checked against real play.

An example in examples/ is the top of a file, then after "-- class" the members of its bot, then
after "-- act" the body of `act`. A "move" is any value, so that it can show the bot's notes.
"""

import random
import re
from pathlib import Path
from textwrap import indent

import numpy as np
import pytest

import arena
from arena.plugins.loading import LoadedBot
from arena.plugins.sharing import find_sharing
from arena.plugins.source import BotSource
from arena.rng import seeded

ROOT = Path(__file__).parents[2]
GAMES = ROOT / "tournaments" / "games"
ROUNDS = 4


def whole_file(example):
    rest, _, act = example.partition("-- act\n")
    top, _, members = rest.partition("-- class\n")
    body = members + "def act(self, view):\n" + indent(act, "    ")
    bot = "class Mine(Bot):\n" + indent(body, "    ") if act else ""
    return "from arena import Bot\n" + top + bot


def examples(name):
    text = (Path(__file__).parent / "examples" / f"{name}.txt").read_text()
    parts = re.split(r"^== (.*)\n", text, flags=re.MULTILINE)[1:]
    return [pytest.param(t, whole_file(e), id=t) for t, e in zip(parts[::2], parts[1::2])]


@pytest.fixture
def load(tmp_path):
    def load(code, params=None, encoding="utf-8", **modules):
        for name, text in {"bot": code, **modules}.items():
            (tmp_path / f"{name}.py").write_text(text, encoding=encoding)
        path, shown = (tmp_path, "mine") if modules else (tmp_path / "bot.py", "mine.py")
        source = BotSource.read(path, shown)
        game = arena.load_game(GAMES / "rock_paper_scissors.yaml", rounds=20)
        return LoadedBot(source, game, params or {}), source

    return load


def one_game(loaded, seed, moves):
    bot, state, rival = loaded.make(seeded(seed)), loaded.game.start(2), random.Random(seed)
    for _ in range(ROUNDS):
        yield
        view = state.view(0)
        moves.append(repr(bot.act(view)))
        state.apply(rival.choice(view.legal_actions), rival.choice(view.legal_actions))
    yield
    bot.finish(arena.Outcome.from_scores([0, 0]))


def two_games(loaded, interleaved):
    random.seed(0)
    np.random.seed(0)
    moves = [], []
    games = [one_game(loaded, seed, moves[seed]) for seed in (0, 1)]
    order = [0, 1] * (ROUNDS + 2) if interleaved else sorted([0, 1] * (ROUNDS + 2))
    for index in order:
        next(games[index], None)
    vars(loaded.game).pop("n", None)  # One example leaves it there.
    return moves


def interleaving_matters(load, code, **more):
    return two_games(load(code, **more)[0], True) != two_games(load(code, **more)[0], False)


def kinds(found):
    return {each.kind for each in found}


@pytest.mark.parametrize(("title", "code"), examples("harmless") + examples("students_harmless"))
def test_a_harmless_bot_is_cleared_and_plays_the_same_when_interleaved(load, title, code):
    assert find_sharing(*load(code)) == []
    assert not interleaving_matters(load, code)


@pytest.mark.parametrize(("title", "code"), examples("notes") + examples("students_notes"))
def test_shared_notes_are_reported_and_really_change_moves(load, title, code):
    assert [each.kind for each in find_sharing(*load(code))][:1] == [
        "seeding" if title.startswith("seeding") else "notes"
    ]
    assert interleaving_matters(load, code)


@pytest.mark.parametrize(("title", "code"), examples("other_kinds"))
def test_each_reason_has_its_kind(load, title, code):
    assert kinds(find_sharing(*load(code))) == {title.partition(":")[0]}


@pytest.mark.parametrize(
    "path",
    [path for path in sorted(ROOT.glob("bots/*/*")) if path.name != "__pycache__"],
    ids=lambda path: path.stem,
)
def test_every_shipped_bot_is_harmless(path):
    name = {"any": "nim_rand"}.get(path.parent.name, path.parent.name)
    file = GAMES / f"{name}.yaml"
    source = BotSource.read(path, path.name)
    game = arena.load_game(file if file.exists() else name)
    assert find_sharing(LoadedBot(source, game, {}), source) == []


def test_reasons_say_where_what_and_how_with_the_most_serious_first(load):
    code = whole_file(
        "import random, time\ncount = 0\n-- act\n"
        "global count\nrandom.random()\ntime.time()\ncount += 1\n"
    )
    notes, clock, draws = find_sharing(*load(code))
    cure = "Keep the notes on self, set in __init__"
    assert notes == ("notes", "mine.py:9", 'it changes the global "count"', cure)
    assert (clock.where, draws.where) == ("mine.py:8", "mine.py:7")
    assert "self.time_left()" in clock.cure


@pytest.mark.parametrize(("use", "shared"), [("append(1)", True), ("count(1)", False)])
def test_a_list_in_params_is_shared(load, use, shared):
    code = whole_file(
        "-- class\ndef __init__(self, seen=None): self.seen = seen\n"
        f"-- act\nself.seen.{use}\nreturn len(self.seen)\n"
    )
    assert bool(find_sharing(*load(code, {"seen": []}))) is shared
    plays = [two_games(load(code, {"seen": []})[0], way) for way in (True, False)]
    assert (plays[0] != plays[1]) is shared


@pytest.mark.parametrize(("use", "shared"), [("append(1)", True), ("count(1)", False)])
@pytest.mark.parametrize("late", [False, True])
@pytest.mark.parametrize(
    ("statement", "function"),
    [
        ("import brain", "brain.think"),
        ("from brain import think", "think"),
        ("from . import brain as b", "b.think"),
        ("from .brain import think", "think"),
    ],
)
def test_helper_modules_are_followed(load, statement, function, late, use, shared):
    brain = f"SEEN = []\ndef think():\n    SEEN.{use}\n    return len(SEEN)\n"
    start = f"-- act\n{statement}\n" if late else f"{statement}\n-- act\n"
    code = whole_file(f"{start}return {function}()\n")
    found = find_sharing(*load(code, brain=brain))
    assert [(each.kind, each.where) for each in found] == [("notes", "mine/brain.py:3")] * shared
    assert interleaving_matters(load, code, brain=brain) is shared


def test_a_module_that_would_first_run_in_play_is_not_run(load):
    code = whole_file("-- act\nimport brain\n")
    (found,) = find_sharing(*load(code, brain="raise SystemExit\n"))
    assert (found.kind, found.cure) == ("unknown", "Move the import to the top of the file")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig"])
def test_files_from_notepad_are_read(load, encoding):
    assert find_sharing(*load(whole_file("-- act\nreturn 'é'\n"), encoding=encoding)) == []


def test_judging_runs_none_of_the_bots_code(load):
    code = whole_file(
        """RAN = []
class Table(dict):
    def _ran(self, *args): RAN.append(1)
    __iter__ = __len__ = __getitem__ = __eq__ = __hash__ = __bool__ = values = keys = get = _ran
    size = __class__ = property(_ran)
class Lazy:
    def __getattribute__(self, name): RAN.append(name)
TABLES = [Table(a=[]), Lazy()]
-- class
ran = RAN
-- act
return [(t["a"], t.size, list(t), t.copy()) for t in TABLES]
"""
    )
    loaded, source = load(code)
    loaded.cls.ran.clear()
    assert find_sharing(loaded, source)
    assert loaded.cls.ran == []


@pytest.mark.parametrize(
    "example",
    [
        "TABLE = [0] * 4_000_000\n-- act\nreturn TABLE[view.round]\n",
        "# padding\n" * 50_000 + "-- act\nreturn 1\n",
    ],
    ids=["data", "code"],
)
def test_a_huge_bot_is_given_up_on(load, example):
    (found,) = find_sharing(*load(whole_file(example)))
    assert (found.kind, found.what) == ("unknown", "it is too large to look through")


def test_a_file_that_has_gone_is_unknown(load):
    loaded, source = load(whole_file("-- act\nreturn 1\n"))
    Path(source.path).unlink()
    assert kinds(find_sharing(loaded, source)) == {"unknown"}
