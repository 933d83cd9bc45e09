"""A workspace for a test, and ways to use it as a user would."""

import contextlib
import io
import subprocess
import sys
import textwrap
import time
from functools import partial
from pathlib import Path

import psutil
import yaml

import arena
from arena.analysis.csv_files import export_games
from arena.plugins.snapshots import snapshot
from arena.referee.referee import Findings
from arena.running.runner import Watcher, run_tournament
from arena.store.database import Store
from arena.tournament.reading import read_tournament
from arena.workers.jobs import Play, Screen, Setup
from arena.workers.worker import Worker

ROOT = Path(__file__).resolve().parents[1]
ARENA = [sys.executable, "-P", "-m", "arena"]
CSVS = ["{}.csv", "{}/tables.csv", "{}/pairs.csv", "{}/faults.csv"]


def bot_text(act="return view.legal_actions[0]", top="", more=""):
    """A bot's file. With one line in `top`, or none, the body of `act` starts on line 5."""
    body = textwrap.indent(textwrap.dedent(act).strip(), " " * 8)
    extra = textwrap.indent(textwrap.dedent(more).strip(), " " * 4)
    top = textwrap.dedent(top).strip()
    head = f"from arena import Bot\n{top}\nclass Mine(Bot):\n    def act(self, view):"
    return f"{head}\n{body}\n{extra}\n"


class Workspace:
    def __init__(self, root):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def bot(self, name, *arguments, game="war", **keywords):
        return self.write(f"bots/{game}/{name}.py", bot_text(*arguments, **keywords))

    def tournament(self, name="cup", **keys):
        self.write(f"tournaments/{name}.yaml", yaml.safe_dump({"game": "war", "seed": 1, **keys}))
        return f"tournaments/{name}.yaml"

    def run(self, name="cup", fresh=False, **keys):
        return arena.run(
            {"name": name, "game": "war", "seed": 1, "workers": 1, **keys}, fresh=fresh
        )

    def cli(self, *arguments, code=0, **keywords):
        done = subprocess.run(
            [*ARENA, *map(str, arguments)],
            cwd=self.root,
            capture_output=True,
            text=True,
            **keywords,
        )
        assert done.returncode == code, done.stdout + done.stderr
        return done

    def start(self, *arguments):
        return subprocess.Popen(
            [*ARENA, *arguments],
            cwd=self.root,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def csvs(self, name="cup"):
        return [(self.root / "leaderboard" / file.format(name)).read_bytes() for file in CSVS]

    def export(self, name="cup", run=None):
        with Store(self.root / "leaderboard" / name) as store:
            export_games(store.run(run), out := io.StringIO())
        return out.getvalue()

    def played(self, name="cup", fresh=False, **keys):
        """Run it, and return how many games it had to play."""
        t = self.read(name=name, **{"workers": 1, **keys})
        return run_tournament(t, Watcher(), fresh=fresh).modes.total()

    def log(self, name="cup"):
        path = self.root / "leaderboard" / name / "run.log"
        return path.read_text() if path.exists() else ""

    def read(self, **keys):
        return read_tournament({"name": "cup", "game": "war", "seed": 1, **keys}, self.root)

    @contextlib.contextmanager
    def worker(self, **keys):
        """Does jobs inside the test's own process, which is far quicker than a whole run."""
        t = self.read(**keys)
        folder = self.root / ".work"
        folder.mkdir(exist_ok=True)
        for entry in t.bots:
            snapshot(entry, folder)
        with contextlib.closing(Worker(folder, self.root)) as worker:
            yield partial(worker.do, Setup.of(t, t.seed)), t

    def batch(self, **keys):
        """The records and the worker's report for a tournament's first table."""
        with self.worker(**keys) as (do, t):
            screened = {e.name: do(Screen(e, t.fewest_seats, with_trial=False)) for e in t.bots}
            findings = Findings({n: r.screening.interleaving for n, r in screened.items()})
            report = do(Play(first_round(t)[0], findings, keep_moves=True))
        for name, screen_report in screened.items():
            if printed := screen_report.output.get(name):
                report.output[name] = printed + report.output.get(name, "")
        return report.packed.unpack(), report

    def screening(self, name, **keys):
        with self.worker(bots=[name, "uniform"], **keys) as (do, t):
            return do(Screen(t.bots[0], 2)).screening


def first_round(t):
    meetings = next(t.format.rounds(t.schedule(t.seed, (), None)))
    return [part for meeting in meetings for part in meeting.parts()]


def until(condition, patience=120):
    """Wait for something that must happen. The patience only keeps a failure from hanging."""
    deadline = time.monotonic() + patience
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return value


def all_ended(processes):
    def ended(process):
        with contextlib.suppress(psutil.NoSuchProcess):
            return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
        return True

    return all(map(ended, processes))
