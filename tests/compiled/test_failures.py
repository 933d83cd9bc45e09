"""Whatever breaks in the compiler, a run says so once and gives the trusted mode's results."""

import hashlib
import os

import pytest
from war_tables import WarTable
from workspaces import ROOT, Workspace

from arena import compiled

KEYS = {
    "game": {"name": "war", "max_rounds": 50},
    "bots": ["dummie", "lowest", "simple_minded"],
    "games": 4,
    "trusted": True,
    "workers": 2,
}
NO_KERNEL = "def build_kernel():\n    raise RuntimeError(f'no code for {object()}\\nand more')"
BROKEN = {
    "no numba": ("sys.modules['numba'] = None", "ModuleNotFoundError"),
    "no llvmlite": ("sys.modules['llvmlite'] = None", "ModuleNotFoundError"),
    "no kernel": (
        "building = sys.modules['arena.compiled.native.building'] = type(sys)('building')\n"
        f"exec({NO_KERNEL!r}, vars(building))",
        "RuntimeError: no code for <object object>.",
    ),
    "no link": (
        "import llvmlite.binding as llvm\nllvm.ExecutionEngine.get_function_address = lambda *_: 0",
        "could not be linked",
    ),
}


def run(space, **variables):
    """What a run printed, with the folder `broken` first on Python's path."""
    path = os.pathsep.join([str(space.root / "broken"), str(ROOT)])
    environment = {**os.environ, "PYTHONPATH": path, **variables}
    done = space.cli("run", space.tournament(**KEYS), "--fresh", env=environment)
    return " ".join((done.stdout + done.stderr).split())


@pytest.fixture(scope="module")
def trusted(tmp_path_factory):
    space = Workspace(tmp_path_factory.mktemp("trusted"))
    run(space, NUMBA_DISABLE_JIT="1")
    return space.csvs()


def assert_told_once(printed, cause):
    assert printed.count("cannot be compiled") == printed.count("trusted mode instead") == 1
    assert cause in printed
    assert "Traceback" not in printed


@pytest.mark.parametrize("how", BROKEN)
def test_a_broken_toolchain_is_told_once(space, trusted, how):
    code, cause = BROKEN[how]
    space.write("broken/sitecustomize.py", f"import sys\n{code}\n")
    if how == "no link":
        WarTable(KEYS["bots"]).compiled(1)
        printed = run(space)
    else:
        printed = run(space, XDG_CACHE_HOME=str(space.root / "cache"))
    assert_told_once(printed, cause)
    assert space.csvs() == trusted


@pytest.mark.parametrize("package", ["numba", "llvmlite"])
def test_a_package_that_fails_at_import_is_told_once(space, trusted, package):
    space.write(f"broken/{package}/__init__.py", "raise OSError('a library is missing')")
    printed = run(space, XDG_CACHE_HOME=str(space.root / "cache"))
    assert_told_once(printed, "OSError: a library is missing.")
    assert space.csvs() == trusted


@pytest.mark.slow
def test_a_damaged_cache_changes_no_result(space, trusted):
    cache = space.root / "cache"
    run(space, XDG_CACHE_HOME=str(cache))
    files = list((cache / "arena/compiled").iterdir())
    assert files
    for file in files:
        # The checksum of nothing, followed by nothing.
        file.write_bytes(hashlib.sha256().digest())
    assert "trusted mode instead" not in run(space, XDG_CACHE_HOME=str(cache))
    assert space.csvs() == trusted


def test_a_broken_toolchain_is_not_tried_again(monkeypatch):
    tries = []

    def fail():
        tries.append(1)
        raise OSError("no room")

    monkeypatch.setattr(compiled, "_toolchain_failure", None)
    monkeypatch.setattr("arena.compiled.engine._kernel", fail)
    for seated in (["dummie", "lowest"], ["lowest", "simple_minded"]):
        with pytest.raises(compiled.NotCompilable, match="cannot be compiled: OSError: no room"):
            WarTable(seated).compiled(1)
    assert len(tries) == 1
