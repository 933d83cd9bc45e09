"""A real scheduler and two workers on the loopback interface, each in an empty folder."""

import contextlib
import json
import os
import random
import socket
import subprocess
import sys

import psutil
import pytest
from own_games import PARTNERS, saying
from serving import Server
from workspaces import all_ended, bot_text, until

import arena
from arena.workers.cluster import ClusterPool

pytest.importorskip("distributed")

DASK = [sys.executable, "-P", "-m", "dask"]
LOCAL = [
    "--host",
    "127.0.0.1",
    "--protocol",
    "tcp://",
    "--no-dashboard",
    "--dashboard-address",
    "127.0.0.1:0",
]


@contextlib.contextmanager
def started_cluster(tmp_path_factory, workers):
    started = []

    def start(*arguments):
        folder = tmp_path_factory.mktemp("machine")
        environment = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(folder)}
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        started.append(
            psutil.Popen([*DASK, *arguments, *LOCAL], cwd=folder, env=environment, **quiet)
        )
        return folder

    try:
        file = (
            start("scheduler", "--port", "0", "--scheduler-file", "address.json") / "address.json"
        )
        until(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        for _ in range(workers):
            start("worker", address, "--nthreads", "1", "--no-nanny")
        from distributed import Client

        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(workers, timeout=120)
        yield address, started[1:]
    finally:
        for process in started:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with started_cluster(tmp_path_factory, 2) as running:
        yield running


@pytest.mark.slow
def test_a_served_contest_plays_on_a_cluster(space, tmp_path_factory):
    space.tournament(game="pig", bots=["timid"], format="ladder", budget=20, seed=None)
    with (
        started_cluster(tmp_path_factory, 1) as (address, (worker,)),
        Server(space, "--cluster", address) as server,
    ):
        ada = server.join("ada", bot_text())
        assert int(server.settled(ada=1)["ada"]["games"]) >= 20 and worker.children()
        assert "replay-" in ada.get(ada.challenge("timid")).text


@pytest.mark.slow
def test_a_run_stops_if_the_last_worker_dies_with_a_result(space, tmp_path_factory, monkeypatch):
    monkeypatch.setattr("arena.workers.cluster.NO_WORKER_SECONDS", 1)
    collect = ClusterPool._collect
    with started_cluster(tmp_path_factory, 1) as (address, (worker,)):

        def kill_first(*arguments):
            worker.kill()
            return collect(*arguments)

        monkeypatch.setattr(ClusterPool, "_collect", kill_first)
        with pytest.raises(arena.ArenaError, match="has had no workers"):
            arena.run(space.tournament(bots=["dummie", "lowest"]), cluster=address)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Trusted bots share")
def test_the_message_counts_the_machines_that_a_job_took_down(space, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", "2")
    space.bot("killer", "os.kill(os.getppid(), 9); time.sleep(60)", "import os, time")
    cup = space.tournament(bots=["killer", "lowest"], games=1, trusted=True)
    with started_cluster(tmp_path_factory, 4) as (address, workers):
        with pytest.raises(arena.ArenaError, match="3 workers died on games 0 to 0"):
            arena.run(cup, cluster=address)
        assert sum(all_ended([worker]) for worker in workers) == 3


@pytest.mark.slow
def test_a_cluster_gives_a_local_runs_csvs_even_when_a_worker_is_killed(space, cluster):
    address, workers = cluster
    slow = "time.sleep(0.0005); return self.rng.choice(view.hand)"
    for number in range(3):
        space.bot(f"b{number}", slow, "import time; print('hello')")
    space.bot("forker", "os.fork()", "import os")
    space.write("bots/war/big/bot.py", bot_text(top="open(__file__[:-6] + 'data', 'rb').read()"))
    space.write("bots/war/big/data", os.urandom(100_000))
    cup = space.tournament(game={"name": "war", "max_rounds": 10}, games=20)
    assert set(arena.run(cup).faults["detail"].str[:37]) == {
        "bots/war/forker.py:5: PermissionError"
    }
    local = space.csvs()

    space.write("leaderboard/cup/run.log", "")
    run = space.start("run", cup, "--fresh", "--cluster", address)
    until(lambda: "INFO played" in space.log())
    family = [child for worker in workers for child in worker.children(recursive=True)]
    workers[0].kill()
    printed, _ = run.communicate()
    assert run.returncode == 0, printed
    assert space.csvs() == local
    assert "[load] hello" in (space.root / "leaderboard/cup/logs/b0.log").read_text()
    assert family
    until(lambda: all_ended(family))


def test_a_game_file_travels_with_the_work(space, cluster):
    from workspaces import ROOT

    space.write("mine.py", (ROOT / "tournaments/games/tic_tac_toe.py").read_text())
    cup = space.tournament(
        game="../mine.py", bots=["uniform", {"name": "uniform", "as": "b"}], games=9
    )
    far = arena.run(cup, cluster=cluster[0]).pairs
    assert far.equals(arena.run(cup, fresh=True).pairs)


def test_a_large_library_teams_and_roles_travel_too(space, cluster):
    space.write("library/rules.py", PARTNERS.replace("class Partners(Game)", "class Base(Game)"))
    space.write("library/padding.bin", random.Random(1).randbytes(100_000))
    space.write("library/best.py", "DIGIT = 9")
    space.write("partners.py", "from rules import Base\nclass Partners(Base): pass")
    space.bot("mine", "return best.DIGIT", "import best", game="partners")
    saying(space, "partners", one=1)
    keys = {"name": "cup", "game": "partners.py", "roles": {0: ["one"], 1: ["mine"]}, "games": 4}
    assert list(arena.run(keys, cluster=cluster[0]).leaderboard["wins"]) == [0, 4]


@pytest.mark.slow
def test_a_worker_with_another_version_is_named(space, cluster, monkeypatch):
    monkeypatch.setattr("arena.workers.cluster.__version__", "0.1")
    with pytest.raises(
        arena.ArenaError, match=f"has Arena {arena.__version__}, and this is Arena 0.1"
    ):
        arena.run(space.tournament(bots=["dummie", "lowest"]), cluster=cluster[0])


def test_an_unreachable_scheduler_and_a_missing_extra_are_explained(space, monkeypatch):
    monkeypatch.setattr("arena.workers.cluster.CONNECT_SECONDS", 0.3)
    cup = space.tournament(bots=["dummie", "lowest"])
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(arena.ArenaError, match="no Dask scheduler answers"):
            arena.run(cup, cluster=address)
        monkeypatch.setitem(sys.modules, "distributed", None)
        with pytest.raises(arena.ArenaError, match="cluster extra"):
            arena.run(cup, cluster=address)
