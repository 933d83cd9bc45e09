"""Every target here is a file, listener or process that the test itself sets up."""

import json
import os
import socket
import subprocess
import sys

import pytest
from workspaces import ROOT, Workspace, bot_text

from arena.players.sandbox import confinement, surroundings

PRELUDE = """
import asyncio, ctypes, fcntl, json, os, resource, socket, subprocess, tempfile, threading
from pathlib import Path
def attempt(code):
    try:
        exec(code)
    except Exception as error:
        return type(error).__name__
    return "done"
def check(result):
    if result < 0:
        raise PermissionError
"""
ALLOWED = {
    "its own file": "open(__file__).read()",
    "the library": "import decimal, sqlite3, arena.games.pig",
    "scratch": "os.makedirs('a/b'); Path('a/b/c').write_text('x'); os.rename('a/b/c', 'd')",
    "temporary files": "tempfile.TemporaryFile().write(b'x')",
    "threads": "t = threading.Thread(target=int); t.start(); t.join()",
    "asyncio": "asyncio.run(asyncio.sleep(0))",
}
DENIED = {
    "another bot": "open({root!r} + '/bots/war/rival.py').read()",
    "another bot's snapshot": "os.listdir(Path(__file__).parents[1])",
    "a tournament": "open({root!r} + '/tournaments/cup.yaml').read()",
    "the workspace": "os.listdir({root!r})",
    "the checkout": "open({checkout!r} + '/pyproject.toml').read()",
    "writing": "open({root!r} + '/new', 'w')",
    "writing itself": "open(__file__, 'a')",
    "removing": "os.remove({root!r} + '/tournaments/cup.yaml')",
    "truncating": "os.truncate({root!r} + '/tournaments/cup.yaml', 0)",
    "changing a mode": "os.chmod({root!r} + '/tournaments/cup.yaml', 0)",
    "changing a time": "os.utime({root!r} + '/tournaments/cup.yaml')",
    "its own mode": "os.fchmod(os.open(__file__, os.O_RDONLY), 0o777)",
    "shared memory": "open('/dev/shm/arena-test-{pid}', 'x')",
    "a hard link": "os.link({root!r} + '/tournaments/cup.yaml', 'x')",
    "tcp": "socket.create_connection(('127.0.0.1', {port}))",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {port}))",
    "a unix socket": "socket.socket(socket.AF_UNIX).connect({unix!r})",
    "a datagram pair": "socket.socketpair(type=socket.SOCK_DGRAM)",
    "fork": "os.fork() or os._exit(0)",
    "a subprocess": "subprocess.run(['true'])",
    "a signal": "os.kill({pid}, 0)",
    "a signal by file": "fcntl.fcntl(0, fcntl.F_SETOWN, {pid})",
    "another environment": "open('/proc/{pid}/environ').read()",
    "another's limits": "resource.prlimit({pid}, resource.RLIMIT_CORE)",
    "its own limits": "resource.setrlimit(resource.RLIMIT_DATA, (-1, -1))",
    "outliving the run": "check(ctypes.CDLL(None).prctl(1, 0, 0, 0, 0))",
    "a variable": "os.environ['CONTEST_SECRET']",
}


@pytest.fixture(scope="module")
def attempts(tmp_path_factory):
    space = Workspace(tmp_path_factory.mktemp("box"))
    space.bot("rival")
    space.tournament()
    bystander = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(socket.AF_UNIX) as unix:
        unix.bind(f"\0arena-test-{os.getpid()}")
        unix.listen()
        targets = {
            "root": str(space.root),
            "checkout": str(ROOT),
            "port": tcp.getsockname()[1],
            "unix": unix.getsockname(),
            "pid": bystander.pid,
        }
        codes = {what: code.format(**targets) for what, code in (ALLOWED | DENIED).items()}
        report = f"for what, code in {codes!r}.items(): print(json.dumps([what, attempt(code)]))"
        space.bot("prober", top=PRELUDE + report)
        cup = space.tournament(games=1)
        printed = space.cli("run", cup, env=os.environ | {"CONTEST_SECRET": "x"}).stderr
    bystander.communicate(b"\n")
    if "lacks" in printed:
        pytest.skip(printed)
    lines = (space.root / "leaderboard/cup/logs/prober.log").read_text().splitlines()
    return dict(json.loads(line.removeprefix("[load] ")) for line in lines)


@pytest.mark.parametrize("what", ALLOWED)
def test_a_bot_may_use(attempts, what):
    assert attempts[what] == "done"


@pytest.mark.parametrize("what", DENIED)
def test_a_bot_is_denied(attempts, what):
    expected = {"a variable": "KeyError", "its own limits": "ValueError"}
    assert attempts[what] == expected.get(what, "PermissionError")


def test_numpy_pandas_and_numba_work_under_the_default_limits(space):
    top = """
        import numba, numpy, pandas
        pick = numba.njit(lambda cards: cards.max())
        pick(numpy.arange(3))
    """
    space.bot("heavy", "return pick(pandas.Series(view.hand).to_numpy().copy())", top)
    records, _ = space.batch(
        game={"name": "war", "max_rounds": 2}, bots=["heavy", "lowest"], games=1
    )
    assert (records.faults, records.moves[0]) == ([], [13, 2, 12, 3])


@pytest.mark.usefixtures("attempts")  # skipped with the rest, where there is no Landlock
def test_a_link_in_a_bots_folder_opens_nothing(space):
    secret = space.write("tournaments/secret.yaml", "seed: 1")
    space.write("bots/war/linker/bot.py", bot_text(top="open(__file__[:-6] + 'data').read()"))
    (space.root / "bots/war/linker/data").symlink_to(secret)
    assert "PermissionError" in space.screening("linker").load_error


def test_a_workspace_inside_a_readable_folder_is_cut_out_of_it(tmp_path):
    for name in ("lib/module.py", "lib/contests/other/x", "lib/contests/mine/bots/a.py"):
        Workspace(tmp_path).write(name, "")
    found = surroundings.readable([str(tmp_path / "lib")], [str(tmp_path / "lib/contests/mine")])
    own = {os.path.relpath(path, tmp_path) for path in found if path.startswith(str(tmp_path))}
    assert own == {"lib/module.py", "lib/contests/other"}


def test_a_missing_protection_is_named_and_the_others_are_kept(space, monkeypatch):
    from arena.players import launching

    old_kernel = "from arena.players.sandbox import landlock as c; c._CREATE_RULESET = 9999; "
    monkeypatch.setattr(launching, "_BOOT", launching._BOOT + old_kernel)
    space.bot("mine", "os.fork()", "import os")
    records, report = space.batch(bots=["mine", "lowest"], games=1)
    assert set(report.notices) == {f"This system lacks {confinement.NO_LANDLOCK}."}
    assert "PermissionError" in records.faults[0].detail
