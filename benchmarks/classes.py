"""What importing and grading a class costs, by its size, and what one resubmission plays.

python -m benchmarks.classes
"""

import re
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path
from statistics import median

SIZES, REPEATS = (30, 300), 3
TOURNAMENT = """game: {name: pig, goal: 50}
games: 100
baselines: [timid, hold_at]
marks: {timid: {share: 0.7, points: 40}}
"""
BOT = """from arena import Bot

class Mine(Bot):
    def act(self, view):
        return "hold" if view.total >= {limit} + self.rng.random() * {number} / 100 else "roll"
"""


def arena(folder: Path, *arguments: str) -> str:
    command = [sys.executable, "-P", "-m", "arena", *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def import_and_grade(folder: Path, students: int, first_limit: int) -> tuple[float, float, int]:
    """The seconds that each takes on a download from Canvas, and the games played."""
    with zipfile.ZipFile(folder / "download.zip", "w") as download:
        for n in range(students):
            limit = 10 + n % 20 if n else first_limit
            name = f"student{n}_{1000 + n}_{100 * n + limit}_bot.py"
            download.writestr(name, BOT.format(limit=limit, number=n))
    rows = "".join(f"{1000 + n},Student {n}\n" for n in range(students))
    (folder / "roster.csv").write_text(f"id,name\n{rows}")
    (folder / "cup.yaml").write_text(TOURNAMENT)
    started = time.perf_counter()
    arena(folder, "import", "download.zip", "--tournament", "cup.yaml", "--roster", "roster.csv")
    imported = time.perf_counter()
    played = re.findall(r"Played ([\d,]+)", arena(folder, "grade", "cup.yaml"))[0]
    return imported - started, time.perf_counter() - imported, int(played.replace(",", ""))


def main() -> None:
    totals: dict[int, list[float]] = {size: [] for size in SIZES}
    for _ in range(REPEATS):
        for size in SIZES:
            with tempfile.TemporaryDirectory() as folder:
                for what, limit in (("the class", 20), ("one resubmission", 21)):
                    importing, grading, games = import_and_grade(Path(folder), size, limit)
                    totals[size] += [importing + grading] * (limit == 20)
                    print(
                        f"{size} students, {what}: import {importing:.1f} s, "
                        f"grade {grading:.1f} s, {games:,} games played"
                    )
    ratios = [large / small for small, large in zip(*totals.values())]
    print(f"300 to 30: {median(ratios):.1f} ({min(ratios):.1f} to {max(ratios):.1f})")


if __name__ == "__main__":
    main()
