"""A contest of Pig in a test's workspace, used through the library."""

import csv
import shutil

import yaml
from course_sites import DEADLINE, as_csv, pig_bot

from arena.contest.grading import grade
from arena.contest.importing import import_download
from arena.files import CURRENT_FOLDER
from arena.running.runner import Watcher


def rows_of(path):
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


class PigContest:
    file = "tournaments/cup.yaml"

    def __init__(self, space, **keys):
        self.space, self.root = space, space.root
        space.write("bots/pig/easy.py", pig_bot(2, "CODE_OF_EASY"))
        space.write("bots/pig/hard.py", pig_bot(20, "CODE_OF_HARD"))
        self.keys = {"game": {"name": "pig", "goal": 40}, "bots": "all", "games": 20, "workers": 1}
        self.set(**{"baselines": ["easy", "hard"], "deadline": DEADLINE} | keys)

    def set(self, **keys):
        self.keys = {key: value for key, value in (self.keys | keys).items() if value is not None}
        self.space.write(self.file, yaml.safe_dump(self.keys))

    def take(self, download, roster=None, **options):
        arguments = self.root / download, self.file, CURRENT_FOLDER, Watcher()
        return import_download(*arguments, roster=roster, **options)

    def hand_in(self, bots, absent=(), with_roster=True, **options):
        """`bots` is each student's code by their alias, which is also their id."""
        shutil.rmtree(self.root / "inbox", ignore_errors=True)
        for name, code in bots.items():
            self.space.write(f"inbox/{name}.py", code)
        rows = [[name, f"Real {name.title()}", name] for name in (*bots, *absent)]
        self.space.write("roster.csv", as_csv([["id", "name", "alias"], *rows]))
        return self.take("inbox", "roster.csv" if with_roster else None, **options)

    def grade(self, **options):
        """The result, and the rows of grades.csv by id."""
        done = grade(self.file, CURRENT_FOLDER, Watcher(), **options)
        return done, {row["id"]: row for row in rows_of(done.folder / "grades.csv")}

    def code_of(self, bot):
        path = self.root / "bots/pig" / bot
        path = path / "bot.py" if path.is_dir() else path.with_suffix(".py")
        return (
            path.read_bytes().replace(b"\0", b"").decode(errors="replace")
            if path.exists()
            else None
        )


def statuses(done):
    return {row.id: row.status for row in done.rows}


def files_under(folder):
    return {path: path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()}
