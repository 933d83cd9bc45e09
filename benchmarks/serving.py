"""`arena serve` with 200 entrants, over the loopback interface.

python -m benchmarks.serving [busy] [rate] [memory] [--repeats 3]
"""

import csv
import io
import re
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import httpx
import psutil
import yaml

from benchmarks.measuring import ARENA, ratio, run, run_parts, workspace

ENTRANTS, BUDGET = 200, 20_000
CONTEST = {"game": {"name": "pig", "goal": 100}, "format": "ladder", "bots": "all"}
BOT = """from arena import Bot

class Mine(Bot):
    def act(self, view):
        return "hold" if view.total >= {limit} + self.rng.random() * {spread} else "roll"
"""


def bot_code(number: int) -> str:
    return BOT.format(limit=2 + number % 40, spread=1 + number / 1000)


class Server:
    def __init__(self, process: psutil.Popen, client: httpx.Client) -> None:
        self.process, self.client = process, client
        self.tokens: dict[str, dict[str, str]] = {}

    def upload(self, name: str, number: int) -> None:
        if name not in self.tokens:
            joined = self.client.post("/api/join", json={"name": name, "code": "code"})
            self.tokens[name] = {"Authorization": f"Bearer {joined.json()['token']}"}
        file = {"file": ("bot.py", bot_code(number))}
        self.client.post(
            "/api/submissions", files=file, headers=self.tokens[name]
        ).raise_for_status()

    def pause(self, paused: str) -> None:
        self.client.post("/organiser/pause", data={"paused": paused}, headers=self.tokens[""])

    def enter_all(self) -> None:
        """While it is paused."""
        self.pause("yes")
        for number in range(ENTRANTS):
            self.upload(f"bot{number}", number)
        wait_for(lambda: self.is_checked(f"bot{ENTRANTS - 1}"))

    def is_checked(self, name: str) -> bool:
        versions = self.client.get("/api/me", headers=self.tokens[name]).json()["versions"]
        return bool(versions[-1]["state"] != "checking")

    def games(self) -> dict[str, int]:
        rows = csv.DictReader(io.StringIO(self.client.get("/leaderboard.csv").text))
        return {row["bot"]: int(row["games"]) for row in rows}

    def says(self, words: str) -> bool:
        return words in self.client.get("/").text

    def response_ms(self, path: str) -> float:
        """The 95th percentile, over 20 seconds."""
        times, until = [], time.monotonic() + 20
        while (started := time.monotonic()) < until:
            self.client.get(path).raise_for_status()
            times.append(1000 * (time.monotonic() - started))
            time.sleep(0.02)
        return quantiles(times, n=20)[-1]

    def megabytes(self) -> tuple[float, float]:
        """Of the site's own process, and of all. Shared pages are counted once."""
        sizes = []
        for process in (self.process, *self.process.children(recursive=True)):
            try:
                sizes.append(process.memory_full_info().pss / 2**20)
            except psutil.Error:
                continue
        return sizes[0], sum(sizes)


@contextmanager
def served(folder: Path, **keys: Any) -> Iterator[Server]:
    (folder / "tournaments/served.yaml").write_text(yaml.safe_dump(CONTEST | keys))
    command = [*ARENA, "serve", "served", "--port", "0", "--join-code", "code"]
    process = psutil.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True)
    try:
        found = (re.search(r"(http\S+)/enter/(\S+)", line) for line in process.stdout)
        address, token = next(filter(None, found)).groups()
        with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
            server = Server(process, client)
            server.tokens[""] = {"Authorization": f"Bearer {token}"}
            yield server
    finally:
        process.terminate()
        process.wait()


def wait_for(condition: Callable[[], object]) -> float:
    started = time.monotonic()
    while not condition():
        time.sleep(0.2)
    return time.monotonic() - started


def busy(_: Path, repeats: int) -> None:
    """A newcomer's wait, and the leaderboard's response, while the workers have no end of work."""
    paths = "/", "/leaderboard.csv"
    with workspace() as folder, served(folder, budget=2_000_000) as server:
        server.enter_all()
        server.pause("no")
        wait_for(lambda: sum(server.games().values()) > 2 * 20_000)
        under_load = [server.response_ms(path) for path in paths]
        waits = []
        for number in range(3 * repeats):
            started, name = time.monotonic(), f"newcomer{number}"
            server.upload(name, number)
            wait_for(lambda: server.games().get(name))  # noqa: B023
            waits.append(time.monotonic() - started)
        assert server.says("Games are being played")
        games = sum(server.games().values()) // 2
        server.pause("yes")
        wait_for(lambda: server.says("Paused"))
        time.sleep(2)
        for path, loaded in zip(paths, under_load):
            idle = server.response_ms(path)
            print(f"{path}: p95 {loaded:.1f} ms busy, {idle:.1f} ms idle: {loaded / idle:.2f}")
    print(f"first rating: {median(waits):.1f} s, at most {max(waits):.1f} s, at {games:,} games")


def rate(_: Path, repeats: int) -> None:
    """Games a second on one ladder with one budget, from the bots' loading to the standings."""

    def pair() -> tuple[float, float]:
        with workspace() as folder:
            with served(folder, budget=BUDGET) as server:
                server.enter_all()
                server.pause("no")
                seconds = wait_for(lambda: sum(server.games().values()) >= 2 * BUDGET)
            return BUDGET / seconds, BUDGET / run(folder, CONTEST | {"budget": BUDGET}).wall

    ratio("served, against arena run", repeats, pair)


def memory(_: Path, repeats: int) -> None:
    """After the first 200 uploads and each 200 more, once play has stopped."""
    with workspace() as folder, served(folder, budget=25 * ENTRANTS) as server:
        for uploads in range(1, 1201):
            server.upload(name := f"bot{uploads % ENTRANTS}", uploads)
            wait_for(lambda: uploads % 4 or server.is_checked(name))  # noqa: B023
            if uploads % ENTRANTS == 0:
                time.sleep(2)
                wait_for(lambda: server.says("Up to date"))
                print(
                    "{:,} uploads: the site {:.0f} MB, all {:.0f} MB".format(
                        uploads, *server.megabytes()
                    ),
                    flush=True,
                )


if __name__ == "__main__":
    run_parts(__doc__, [busy, rate, memory], lambda folder: CONTEST | {"budget": 20})
