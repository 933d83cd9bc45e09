"""Have a checkout of the release write the stores in stores/, and what it printed for them.

    python tests/release/record_stores.py CHECKOUT

Only a tournament of stores/workspace that has no store yet is run. A store stands for the ones that
users have, so a test that fails on it is never a reason to write it again.
"""

import csv
import io
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

STORES = Path(__file__).resolve().parent / "stores"
WORKSPACE = STORES / "workspace"
EXPECTED = STORES / "expected"

CSVS = {
    "leaderboard.csv": "leaderboard/{}.csv",
    "tables.csv": "leaderboard/{}/tables.csv",
    "pairs.csv": "leaderboard/{}/pairs.csv",
    "faults.csv": "leaderboard/{}/faults.csv",
}
TUNE = [
    *("tune", "mixed", "--game", "nim_rand", "--against", "last", "--generations", "2"),
    *("--population", "4", "--games", "10", "--test-games", "60", "--workers", "1"),
    *("--trusted", "--json"),
]
PROGRESS = "tournaments/params/mixed.progress.json"


class Release:
    """The release's command line, in a scratch copy of the workspace."""

    def __init__(self, checkout, folder):
        self.checkout, self.folder = checkout, folder
        found = self.python("-c", "import arena; print(arena.__file__)").strip()
        if not Path(found).is_relative_to(checkout):
            sys.exit(f"{checkout} is not a checkout of Arena: Python found {found}.")

    def python(self, *arguments):
        return subprocess.run(
            [sys.executable, "-B", "-P", *arguments],
            cwd=self.folder,
            env={**os.environ, "PYTHONPATH": str(self.checkout)},
            stdout=subprocess.PIPE,
            check=True,
        ).stdout.decode()

    def arena(self, *arguments):
        return self.python("-m", "arena", *arguments)


def games_to_replay(store, export):
    """A game whose moves were kept and one whose moves were not, with a fault if there is one."""
    rows = list(csv.DictReader(io.StringIO(export)))
    table = rows[-1]["table"]
    query = (
        "SELECT number FROM moves JOIN batches ON batches.id = batch_id "
        "JOIN tables ON tables.id = table_id WHERE label = ?"
    )
    with closing(sqlite3.connect(store)) as db:
        kept = {str(number) for (number,) in db.execute(query, (table,))}
    return {
        "kept" if row["game_id"].split("-")[1] in kept else "played_again": row["game_id"]
        for row in sorted(rows, key=lambda row: bool(row["fault"]))
        if row["table"] == table
    }


def record_store(release, name):
    release.arena("run", f"tournaments/{name}.yaml", "--workers", "1")
    store = release.folder / "leaderboard" / name / "results.sqlite"
    expected = EXPECTED / name
    expected.mkdir(parents=True)
    for file, path in CSVS.items():
        shutil.copyfile(release.folder / path.format(name), expected / file)
    export = release.arena("export", name)
    (expected / "export.csv").write_bytes(export.encode())
    for kind, game_id in games_to_replay(store, export).items():
        if name.endswith("_notes") and kind == "played_again":
            continue  # the release plays it alone, and so gets another game than it stored
        text = release.arena("replay", name, game_id)
        (expected / f"{kind}.{game_id}.txt").write_bytes(text.encode())
    with closing(sqlite3.connect(store)) as db:
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    for path in (release.folder, release.checkout):
        assert os.fsencode(path) not in store.read_bytes(), f"{name}'s store names {path}"
    (WORKSPACE / "leaderboard" / name).mkdir(parents=True)
    shutil.copyfile(store, WORKSPACE / "leaderboard" / name / store.name)


def record_tuning(release):
    answer = json.loads(release.arena(*TUNE))
    (EXPECTED / "tune.json").write_text(json.dumps(answer, indent=2) + "\n")
    (WORKSPACE / PROGRESS).parent.mkdir(exist_ok=True)
    shutil.copyfile(release.folder / PROGRESS, WORKSPACE / PROGRESS)


def main(checkout):
    with tempfile.TemporaryDirectory() as scratch:
        release = Release(checkout, shutil.copytree(WORKSPACE, Path(scratch, "workspace")))
        for file in sorted(WORKSPACE.glob("tournaments/*.yaml")):
            if not (WORKSPACE / "leaderboard" / file.stem).exists():
                record_store(release, file.stem)
                print(f"Recorded {file.stem}.")
        if not (WORKSPACE / PROGRESS).exists():
            record_tuning(release)
            print("Recorded the tuning.")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve())
