"""What the report costs: CPU time, imports included, and bytes.

Usage: python benchmarks/report.py [small] [sweep] [million]
"""

import resource
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path
from typing import Any

import arena
from arena.analysis.history import history_of
from arena.analysis.standings import summarise
from arena.plugins.finding import shipped
from arena.store.database import Store

CRASHER = """
from arena import Bot

class Crasher(Bot):
    def act(self, view):
        raise ValueError(f"{self.rng.random()} " * 20)
"""
CROWD = [
    {"name": "crasher" if number % 10 == 9 else "uniform", "as": f"bot_{number}"}
    for number in range(100)
]
COMMON = {"trusted": True, "seed": 7}
CASES: dict[str, Any] = {
    "small": {"name": "small", "game": "war", "games": 20, **COMMON}
    | {"bots": ["simple_minded", "simple_minded_bold", "highest", "lowest", "dummie", "uniform"]},
    "sweep": shipped("tournaments") / "war_sweep.yaml",
    # 4,950 tables, with a different long message for each of about 170,000 faults.
    "million": {"name": "million", "game": "micro_poker", "games": 203, "bots": CROWD, **COMMON},
}


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def time_report(folder: Path) -> None:
    with Store(folder) as store:
        results, history = summarise(run := store.run()), history_of(store)
        started = time.process_time()
        from arena.report.writing import write_report

        assert not write_report(run, results, history)
        print(f"report {time.process_time() - started:.2f} s", end="")
    print(f", index.html {(folder / 'index.html').stat().st_size / 1e6:.2f} MB")


def measure(case: str) -> None:
    with tempfile.TemporaryDirectory() as workspace, chdir(workspace):
        Path("bots").mkdir()
        Path("bots/crasher.py").write_text(CRASHER)
        started = cpu_seconds()
        games = arena.run(CASES[case], workers=1).tables.groupby("table")["games"].first().sum()
        print(f"{case}: {games:,} games, run {cpu_seconds() - started:.1f} s, ", end="", flush=True)
        (store,) = Path("leaderboard").glob("*/results.sqlite")
        # In a new process, so that the report pays for its imports as it does in a run.
        subprocess.run([sys.executable, __file__, "--time", str(store.parent)], check=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--time"]:
        time_report(Path(sys.argv[2]))
    else:
        for name in sys.argv[1:] or CASES:
            measure(name)
