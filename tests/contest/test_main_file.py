"""From a submission's files to its bot, with no bot run."""

import contextlib
import io
import stat
import tarfile
import zipfile

import pytest
from course_sites import notebook, pig_bot, zipped
from hypothesis import given, settings
from hypothesis import strategies as st

import arena
from arena.contest.downloads.main_file import KnownCode, bot_among
from arena.contest.downloads.members import Member, parts_of
from arena.contest.downloads.unpacking import unpacked
from arena.contest.starting import starter_text
from arena.errors import ArenaError

BOT = pig_bot(mark="MAIN")
STARTER = starter_text("MyBot", arena.load_game("pig"), 2)
BASE = "import arena\nclass Base(arena.Bot):\n    pass"
KNOWN = KnownCode([STARTER], [pig_bot(99).encode()], [BASE.encode()])


def bot_of(files):
    data = {name: d.encode() if isinstance(d, str) else d for name, d in files.items()}
    members = [Member(parts_of(n), len(d), io.BytesIO(d).read) for n, d in data.items()]
    return bot_among(unpacked(members), KNOWN)


def tarred(*members):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        for name, kind, content in members:
            info = tarfile.TarInfo(name)
            info.type = kind
            info.size, info.linkname = (len(content), "") if info.isfile() else (0, content)
            archive.addfile(info, io.BytesIO(content.encode()))
    return buffer.getvalue()


def with_a_link(target):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("src/real.py", BOT)
        link = zipfile.ZipInfo("src/data.txt")
        link.external_attr = (stat.S_IFLNK | 0o777) << 16
        archive.writestr(link, target)
    return buffer.getvalue()


def nested(depth):
    return {"a.zip": zipped(nested(depth - 1))} if depth else {"bot.py": BOT}


@pytest.mark.parametrize(
    "files",
    [
        {"Bot.PY": BOT},
        {"bot.py.py": BOT},
        {"my bot.txt": BOT, "README.md": BOT},
        {"bot.py": STARTER.replace("MyBot", "Ada") + "# by Ada", "mine.py": BOT},
        {"mine.py": BOT, "tests/test_mine.py": pig_bot(1), "test_it.py": pig_bot(2)},
        {"mine.py": BOT, "easy.py": pig_bot(99).replace("\n", "\r\n"), "library/b.py": BASE},
        {"mine.py": BOT, "mine copy.py": BOT, "old/mine.py": BOT},
        {"mine.py": BOT, "mine.ipynb": notebook(BOT, "print(Mine)")},
        {"mine.py": BOT, "damaged.ipynb": "{"},
        {"mine.py": BOT, "venv/lib/x.py": pig_bot(1), ".ipynb_checkpoints/m.py": pig_bot(2)},
        {"mine.py": BOT, "env/pyvenv.cfg": "", "env/x.py": pig_bot(1)},
        {"n.ipynb": notebook(f"%%writefile out/sub.py\n{BOT}", "!python sub.py")},
        {"a.zip": zipped({"hw\\src\\mine.py": BOT})},
        {"a.zip": with_a_link("real.py")},
        {"a.tar.gz": tarred(("./hw/mine.py", tarfile.REGTYPE, BOT), ("p", tarfile.FIFOTYPE, ""))},
        nested(3),
    ],
    ids=" ".join,
)
def test_the_one_file_with_the_bot_is_found(files):
    assert {name: code.strip() for name, code in bot_of(files).files.items()} == {
        "": BOT.encode().strip()
    }


def test_a_bot_keeps_what_it_needs_and_loses_its_files_name():
    main = "from parts.base import Core as C\nclass Mine(C):\n    data = __file__, 'map.png'"
    core = "from arena import Bot as B\nclass Core(B): pass"
    others = {"parts/base.py": core, "weights.npy": "1", "map.png": "2"}
    left_out = {"report.pdf": "", "README.md": "", "starter.py": STARTER}
    files = {f"repo/{name}": data for name, data in (others | left_out).items()}
    bot = bot_of(files | {"repo/Jane_Doe.py": main, "LICENSE": ""})
    assert bot.main == "repo/Jane_Doe.py" and bot.files.keys() == {"bot.py", *others}


def test_a_bot_may_derive_from_a_class_of_the_library():
    code = "from shared import Base\nclass Mine(Base): pass"
    assert bot_of({"mine.py": code, "other.py": "class A(int): pass"}).main == "mine.py"


def test_a_program_is_its_whole_folder():
    bot = bot_of({"x/bot.yaml": "run: node a.js", "x/a.js": "", "my_bot.py": STARTER})
    assert bot.files.keys() == {"bot.yaml", "a.js"}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"bot.py": BOT, "bot2.py": pig_bot(1)}, "which is the bot: bot.py, bot2.py"),
        ({"a.py": BOT, "b.py": "class B(Bot:"}, "which is the bot"),
        ({"a.py": BOT, "run.py": pig_bot(1, top="import a")}, "which is the bot"),
        ({"a.py": BOT, "n.ipynb": notebook(pig_bot(1))}, "which is the bot"),
        ({"a.py": STARTER, "utils.py": "x = 1"}, "untouched"),
        ({"a.py": "", "b.py": ""}, "no class derives from Bot"),
        ({"n.ipynb": notebook("x = 1")}, "no class derives from Bot"),
        ({"n.ipynb": '{"cells": [1]}'}, "not a notebook"),
        ({"n.ipynb": "[" * 100_000}, "not a notebook"),
        ({"a.rar": ""}, "only .zip"),
        ({"a.zip": zipped({"/etc/x.py": BOT})}, "leads outside"),
        ({"a.zip": zipped({"C:\\x.py": BOT})}, "leads outside"),
        ({"a.zip": zipped({"bot.py": BOT, ".git/../../x": ""})}, "leads outside"),
        ({"a.zip": with_a_link("/etc/passwd")}, "link that leads outside"),
        ({"a.zip": with_a_link("../../x")}, "link that leads outside"),
        ({"a.tgz": tarred(("d/x.py", tarfile.LNKTYPE, "../y"))}, "link that leads outside"),
        ({"a.tgz": tarred(("x", tarfile.REGTYPE, " " * (51 << 20)))}, "limit of 50 MB"),
        ({"a.zip": zipped({f"{n}": "" for n in range(1001)})}, "limit of 1,000 files"),
        ({"a.zip": zipped({f".git/{n}": "" for n in range(20_001)}, 0)}, "limit of 1,000 files"),
        ({"a.zip": zipped({"d/" * 21 + "bot.py": BOT})}, "20 folders"),
        ({"a.zip": zipped({"x" * 300: ""})}, "cannot be the name"),
        ({"a.zip": zipped({"bot.py": BOT}, zipfile.ZIP_BZIP2)}, "unusual method"),
        (nested(4), "3 archives"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_holds_no_one_bot_is_refused_with_the_cause(files, message):
    with pytest.raises(ArenaError, match=message):
        bot_of(files)


WHOLE = {
    "a.zip": zipped({"hw/bot.py": BOT, "hw/n.ipynb": notebook("x = 1")}),
    "a.tgz": tarred(("bot.py", tarfile.REGTYPE, BOT)),
    "n.ipynb": notebook("%x\nA = 1", BOT).encode(),
}
CHANGES = st.lists(st.tuples(st.integers(0, 999), st.integers(0, 255)), min_size=1, max_size=4)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.sampled_from(sorted(WHOLE)), CHANGES)
def test_damage_is_an_error_that_names_it_and_never_a_crash(name, changes):
    data = bytearray(WHOLE[name])
    for at, value in changes:
        data[at % len(data)] = value
    with contextlib.suppress(ArenaError):
        assert bot_of({name: bytes(data)}).files


def namespace_of(*cells):
    exec(bot_of({"n.ipynb": notebook(*cells)}).files[""], namespace := {})
    return namespace


def test_a_notebook_keeps_what_its_bot_needs_however_that_was_set():
    found = namespace_of(
        "from google.colab import drive\ndrive.mount('/x')\n!echo it's\nimport arena",
        "%%time\nLIMIT = 5\nTABLE = {}\nODD = (7\n% 2)\nfiles = !ls",
        "def fill():\n    for n in range(3):\n        %env x\n        TABLE[n] = n\nfill()",
        "LIMIT += 1\nprint(LIMIT, no_such)\nplt.plot(TABLE)\nlen?",
        "class Mine(arena.Bot):\n    old = True",
        "class Mine(arena.Bot):\n    def act(self, view):\n      return LIMIT, TABLE, ODD, late()",
        "def late():\n    return '''\n!kept'''",
        "Mine.games_at_once = 3",
        "%%bash\nrm x",
        "view = no_such.view()\nLIMIT = 99\nbot = Mine()",
        "bot.act(view)\nTABLE.clear()",
        "for LIMIT in range(9):\n    arena.run({})",
        "this is, not Python!",
    )
    assert found["Mine"]().act(None) == (6, {0: 0, 1: 1, 2: 2}, 1, "\n!kept")
    assert found["Mine"].games_at_once == 3 and not hasattr(found["Mine"], "old")


def test_a_mistake_in_a_notebooks_last_bot_is_not_hidden_by_an_earlier_one():
    with pytest.raises(SyntaxError):
        namespace_of(BOT, BOT.replace("view):", "view)"))
    assert namespace_of(BOT.replace("view):", "view)"), BOT)["Mine"]


@pytest.mark.parametrize("call", ["print(train(T))", "%time train(T)", "loss = train(T)"])
def test_a_notebooks_training_is_kept_however_it_is_called(call):
    cells = "T = {}", "def train(table):\n    table[1] = 2", pig_bot("T[1]"), call
    assert namespace_of(*cells)["T"] == {1: 2}


@pytest.mark.parametrize(
    ("files", "remark"),
    [
        ({"test_bot.py": BOT, "old/a.py": pig_bot(1)}, "passed over: test_bot.py"),
        ({"a.py": pig_bot("len(open('q.json'))"), "q.json": ""}, "it names q.json"),
        ({"n.ipynb": notebook(BOT, pig_bot(1))}, "that of cell 3 was taken"),
        ({"n.ipynb": notebook(f"{BOT}    def train(self): pass", "Mine().train()")}, "of train()"),
    ],
    ids=range(4),
)
def test_what_is_left_out_but_may_have_mattered_is_remarked_on(files, remark):
    (told,) = bot_of(files).remarks
    assert remark in told


def test_a_sparring_partner_that_derives_from_the_bot_is_not_taken_for_it():
    with pytest.raises(ArenaError, match="which is the bot"):
        bot_of({"mine.py": BOT, "spar.py": "from mine import Mine\nclass Dummy(Mine): pass"})
