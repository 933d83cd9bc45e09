"""What a beginner's Python does, all in one sandboxed process."""

import json

import pytest
from workspaces import Workspace, bot_text

ORDINARY = {
    "ThreadPool": """
        from multiprocessing.pool import ThreadPool
        with ThreadPool() as pool:
            assert pool.map(abs, [-1, -2]) == [1, 2]
    """,
    "multiprocessing.dummy": """
        from multiprocessing.dummy import Pool
        with Pool(2) as pool:
            assert pool.apply_async(max, (1, 2)).get(9) == 2
    """,
    "Lock": """
        import multiprocessing, threading, time
        lock, total = multiprocessing.Lock(), [0]
        def add():
            with lock:
                seen = total[0]
                time.sleep(0.001)
                total[0] = seen + 1
        threads = [threading.Thread(target=add) for _ in range(5)]
        [thread.start() for thread in threads], [thread.join() for thread in threads]
        assert total == [5] and "Lock" in repr(lock)
        assert lock.acquire() and not lock.acquire(False) and not lock.acquire(timeout=0.01)
    """,
    "RLock": """
        import multiprocessing
        from concurrent.futures import ThreadPoolExecutor
        lock = multiprocessing.RLock()
        with ThreadPoolExecutor() as other:
            with lock:
                with lock:
                    pass
                assert not other.submit(lock.acquire, False).result()
            assert other.submit(lock.acquire, False).result()
    """,
    "Semaphore": """
        import multiprocessing
        two = multiprocessing.BoundedSemaphore(2)
        assert [two.acquire(False) for _ in range(3)] == [True, True, False]
        none = multiprocessing.Semaphore(0)
        none.release()
        assert none.get_value() == 1
    """,
    "Event": """
        import multiprocessing, threading
        event = multiprocessing.Event()
        assert not event.wait(0.001)
        threading.Timer(0.01, event.set).start()
        assert event.wait(9)
    """,
    "Queue": """
        import multiprocessing, threading
        for queue in (multiprocessing.Queue(), multiprocessing.JoinableQueue(1)):
            threading.Thread(target=lambda: [queue.put(n) for n in range(3)]).start()
            assert [queue.get(timeout=9) for _ in range(3)] == [0, 1, 2]
    """,
    "Value": """
        import multiprocessing
        count = multiprocessing.Value("i", 1)
        with count.get_lock():
            count.value += 1
        assert count.value == 2
    """,
    "Barrier and Pipe": """
        import multiprocessing
        assert multiprocessing.Barrier(1).wait(9) == 0
        here, there = multiprocessing.Pipe()
        here.send(1)
        assert there.recv() == 1
    """,
    "shelve": """
        import shelve
        with shelve.open("notes") as notes:
            notes["a"] = [1]
        with shelve.open("notes") as notes:
            assert notes["a"] == [1]
    """,
    "sqlite3": """
        import sqlite3
        for mode in ("delete", "wal"):
            with sqlite3.connect(mode + ".db") as db:
                db.executescript(f"pragma journal_mode={mode}; create table t(a)")
                db.execute("insert into t values (7)")
            assert sqlite3.connect(mode + ".db").execute("select a from t").fetchall() == [(7,)]
    """,
    "shutil": """
        import os, shutil
        shutil.copy(__file__, "a")
        shutil.copy2("a", "b")
        shutil.copy2("a", "c", follow_symlinks=False)
        shutil.copytree(os.path.dirname(__file__), "tree")
        shutil.move("b", "tree")
        assert open("tree/b").read() == open("tree/bot.py").read() == open(__file__).read()
        shutil.unpack_archive(shutil.make_archive("packed", "tar", "tree"), "unpacked")
        shutil.rmtree("tree")
    """,
    "pathlib": """
        from pathlib import Path
        for _ in range(2):
            (Path.home() / "touched").touch()
        Path("touched").chmod(0o600)
    """,
    "tempfile": """
        import tempfile
        with tempfile.TemporaryDirectory() as folder, tempfile.NamedTemporaryFile(dir=folder):
            pass
    """,
    "file locks": """
        import fcntl, os
        with open("locked", "w") as file:
            fcntl.flock(file, fcntl.LOCK_EX), fcntl.lockf(file, fcntl.LOCK_EX)
            os.posix_fallocate(file.fileno(), 0, 10)
    """,
    "getpass": "import getpass; assert getpass.getuser() == 'bot'",
    "mimetypes": "import mimetypes; assert mimetypes.guess_type('a.png')[0] == 'image/png'",
    "stdout": """
        import io, sys
        for stream in (sys.stdout, sys.stderr):
            stream.reconfigure(encoding="utf-8", line_buffering=True)
        io.TextIOWrapper(sys.stdout.buffer, encoding="utf-8").close()
        io.TextIOWrapper(sys.stdout.detach()).flush()
    """,
    "logging": """
        import logging
        logging.basicConfig(filename="bot.log")
        logging.warning("hello")
        assert "hello" in open("bot.log").read()
    """,
    "uuid": "import secrets, uuid; uuid.uuid4(), secrets.token_hex()",
    "platform": "import platform; platform.platform(), platform.uname(), platform.processor()",
    "locale": "import locale; locale.setlocale(locale.LC_ALL, ''); locale.getlocale()",
    "time zones": """
        import datetime, zoneinfo
        datetime.datetime.now().astimezone()
        if zoneinfo.available_timezones():
            zoneinfo.ZoneInfo("Europe/Paris")
    """,
    "cores": "import multiprocessing, os; assert os.cpu_count() == multiprocessing.cpu_count()",
    "200 open files": "[file.close() for file in [open(__file__) for _ in range(200)]]",
}
TRY_EACH = """
import json, textwrap, traceback
for what, code in {!r}.items():
    try:
        exec(textwrap.dedent(code), dict(__file__=__file__))
        print(json.dumps([what, "done"]))
    except Exception:
        print(json.dumps([what, traceback.format_exc()]))
"""


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    space = Workspace(tmp_path_factory.mktemp("ordinary"))
    space.write("bots/war/mine/bot.py", bot_text(top=TRY_EACH.format(ORDINARY)))
    _, report = space.batch(bots=["mine", "lowest"], games=1)
    lines = [line.removeprefix("[load] ") for line in report.output["mine"].splitlines()]
    return dict(json.loads(line) for line in lines if line.startswith('["'))


@pytest.mark.parametrize("what", ORDINARY)
def test_ordinary_code_works(results, what):
    assert results[what] == "done", results[what]


@pytest.mark.slow
@pytest.mark.parametrize("trusted", [False, True])
def test_a_bot_that_parses_its_command_line_finds_none_of_arenas(space, trusted):
    top = "import argparse\nargparse.ArgumentParser().parse_args()"
    space.bot("mine", "argparse.ArgumentParser().parse_args()\nreturn view.hand[0]", top)
    space.cli(
        "run", space.tournament(bots=["mine", "lowest"], games=2, trusted=trusted), "--strict"
    )
