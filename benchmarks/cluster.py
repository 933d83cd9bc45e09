"""What a batch costs the parent and the scheduler of a cluster, and so how many workers they feed.

python -m benchmarks.cluster
"""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack, chdir
from pathlib import Path

import psutil

import arena
from benchmarks.measuring import workspace

LOOPBACK = [
    "--host",
    "127.0.0.1",
    "--protocol",
    "tcp://",
    "--no-dashboard",
    "--dashboard-address",
    "127.0.0.1:0",
]


def start(stack: ExitStack, folder: Path, *arguments: str) -> psutil.Process:
    command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
    environment = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(folder)}
    process = psutil.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL)
    stack.callback(process.kill)
    return process


def main() -> None:
    with workspace() as folder, chdir(folder), ExitStack() as stack:
        scheduler = start(stack, folder, "scheduler", "--port", "0", "--scheduler-file", "at.json")
        while not ((file := folder / "at.json").exists() and file.read_text().endswith("}")):
            time.sleep(0.1)
        address = json.loads(file.read_text())["address"]
        for _ in range(2):
            start(stack, folder, "worker", address, "--nthreads", "1", "--no-nanny")
        watched = {"the parent": psutil.Process(), "the scheduler": scheduler}

        def seconds(bots: int) -> list[float]:
            """For a round-robin of one short batch at each table."""
            field = [{"name": "dummie", "as": f"d{n}"} for n in range(bots)]
            tournament = {"name": "bench", "game": "war", "bots": field, "games": 20, "seed": 7}
            before = [sum(process.cpu_times()[:2]) for process in watched.values()]
            arena.run(tournament, trusted=True, fresh=True, cluster=address)
            return [sum(p.cpu_times()[:2]) - was for p, was in zip(watched.values(), before)]

        seconds(2)
        few, many = seconds(10), seconds(70)
        batches = 70 * 69 // 2 - 10 * 9 // 2
        for name, short, long in zip(watched, few, many):
            each = (long - short) / batches
            print(f"{name}: {1000 * each:.1f} ms a batch, or {1 / each:.0f} batches a second")


if __name__ == "__main__":
    main()
