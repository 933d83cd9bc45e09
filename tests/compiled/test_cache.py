"""Machine code is reused between runs, and never after an edit."""

import os
import shutil
import subprocess
import sys
import tempfile

import pytest
from war_tables import ROOT, WarTable

from arena.compiled import cache

PLAY = """
import sys
from war_tables import WarTable
WarTable(["dummie", "lowest"]).assert_same(2)
print("numba" in sys.modules)
"""


def start(script, **variables):
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "tests"), **variables}
    command = [sys.executable, "-c", script]
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)


def printed(process):
    output = process.communicate()[0].strip()
    assert process.returncode == 0
    return output


RACE = """
from arena.compiled import cache
module = cache.llvm.parse_assembly(f"define void @{cache.ENTRY}() {{ ret void }}")
code = cache.MachineCode(cache.target_machine().emit_object(module), False)
builds = []
for key in range(60):
    assert cache.address_of(str(key), lambda: builds.append(key) or code)
print(len(builds))
"""


def test_racing_workers_leave_a_whole_cache(tmp_path):
    racing = [start(RACE, XDG_CACHE_HOME=str(tmp_path)) for _ in range(2)]
    assert sum(int(printed(process)) for process in racing) >= 60
    assert len(list((tmp_path / "arena/compiled").iterdir())) == 60
    assert printed(start(RACE, XDG_CACHE_HOME=str(tmp_path))) == "0"


def test_a_warm_run_needs_no_numba():
    WarTable(["dummie", "lowest"]).compiled(1)
    assert printed(start(PLAY)) == "False"


def test_cached_code_that_makes_lists_runs_in_a_new_process(tmp_path):
    (tmp_path / "lists.py").write_text(
        "from arena import Bot\nclass Lists(Bot):\n    compiled = True\n"
        "    def act(self, view):\n        return [card for card in view.hand][-1]\n"
    )
    seated = [str(tmp_path / "lists.py"), "dummie"]
    WarTable(seated).assert_same(2)
    script = PLAY.replace('["dummie", "lowest"]', repr(seated))
    script += "print('arena.compiled.native.building' in sys.modules)"
    assert printed(start(script)).split() == ["True", "False"]


def test_python_play_imports_no_numba():
    assert printed(start(PLAY.replace("assert_same(2)", "stepped(0)"))) == "False"


@pytest.mark.slow
def test_an_edit_of_anything_that_a_bot_reads_changes_its_play(tmp_path, monkeypatch):
    folder = tmp_path / "mine"
    folder.mkdir()
    (folder / "bot.py").write_text(
        "import os, pathlib, picks\nfrom arena import Bot\n"
        "DATA = int(pathlib.Path(__file__).with_name('data.txt').read_text())\n"
        "OUTSIDE = [int(os.environ['SHIFT'])]\n"
        "class Mine(Bot):\n    compiled = True\n    def act(self, view):\n"
        "        return picks.pick(view.hand, DATA + OUTSIDE[0] + 0)\n"
    )
    (folder / "picks.py").write_text("def pick(hand, n):\n    return hand[(n + 0) % len(hand)]\n")
    (folder / "data.txt").write_text("0")

    def first_card(path=folder):
        records, _ = WarTable([path, path]).compiled(1)
        return records.moves[0][0]

    monkeypatch.setenv("SHIFT", "0")
    assert first_card() == 2
    for card, (name, old) in enumerate(
        {"bot.py": "+ 0", "picks.py": "+ 0", "data.txt": "0"}.items()
    ):
        file = folder / name
        file.write_text(file.read_text().replace(old, old.replace("0", "1")))
        assert first_card() == 3 + card
    monkeypatch.setenv("SHIFT", "1")
    assert first_card() == 6

    monkeypatch.setattr("arena.compiled.native.building.build_bot", None)
    assert first_card(shutil.copytree(folder, tmp_path / "snapshot/mine")) == 6


class Builder:
    """Counts how often the cache has to ask for a piece of code."""

    def __init__(self, monkeypatch):
        self.builds, self.monkeypatch = 0, monkeypatch

    def build(self):
        self.builds += 1
        module = cache.llvm.parse_assembly(f"define void @{cache.ENTRY}() {{ ret void }}")
        return cache.MachineCode(cache.target_machine().emit_object(module), False)

    def run(self):
        self.monkeypatch.setattr(cache, "_loaded", {})
        assert cache.address_of("key", self.build)
        return self.builds


@pytest.fixture
def builder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return Builder(monkeypatch)


def test_a_damaged_file_is_built_again(tmp_path, builder):
    assert [builder.run(), builder.run()] == [1, 1]
    (file,) = (tmp_path / "cache/arena/compiled").iterdir()
    file.write_bytes(file.read_bytes()[:-9])
    assert [builder.run(), builder.run()] == [2, 2]


def test_without_a_cache_folder_a_private_temporary_one_serves(tmp_path, builder):
    (tmp_path / "cache").write_text("not a folder")
    assert [builder.run(), builder.run()] == [1, 1]
    (folder,) = tmp_path.glob("arena-compiled-*")
    folder.chmod(0o777)
    assert [builder.run(), builder.run()] == [2, 3]


def test_an_edit_of_the_kernel_builds_again(tmp_path, builder, monkeypatch):
    package = tmp_path / "arena"
    shutil.copytree(ROOT / "arena/compiled", package / "compiled")
    shutil.copy(ROOT / "arena/rng.py", package)
    monkeypatch.setattr(cache, "__file__", str(package / "compiled/cache.py"))
    monkeypatch.setattr(cache, "_toolchain", cache._toolchain.__wrapped__)
    assert [builder.run(), builder.run()] == [1, 1]
    with open(package / "compiled/native/kernel.py", "a") as file:
        file.write("# edited\n")
    assert builder.run() == 2
