"""A made-up class, and its download and roster as each course site gives them."""

import csv
import io
import json
import os
import re
import subprocess
import unicodedata
import zipfile
from dataclasses import dataclass, field

import arena
from arena.contest.starting import starter_text

DEADLINE = "2020-03-01 17:00+01:00"
EARLY, IN_TIME, LATE = "2020-02-20 09:00:00", "2020-03-01 16:59:00", "2020-03-01 17:01:00"
SITES = ("canvas", "moodle", "blackboard", "gradescope", "classroom")


def pig_bot(hold_at=20, mark="", top=""):
    return (
        f"from arena import Bot\n{top}\nclass Mine(Bot):  # {mark}\n    def act(self, view):\n"
        f"        return 'hold' if view.total and view.total >= ({hold_at}) else 'roll'\n"
    )


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def notebook(*cells):
    made = [{"cell_type": "code", "source": cell.splitlines(True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# Mine"}, *made]})


@dataclass
class Pupil:
    number: int
    first: str
    last: str
    attempts: list = field(default_factory=list)
    """Each is a time and files."""
    status: str = "entered"
    why: str = ""

    name = property(lambda self: f"{self.first} {self.last}")
    sid = property(lambda self: f"00{770000 + self.number}")
    user = property(lambda self: f"u_{self.number}-x")
    email = property(lambda self: f"mail{self.number}@example.edu")
    mark = property(lambda self: f"CODE_OF_{self.number}_")

    def id_at(self, site):
        return {
            "canvas": str(4100 + self.number),
            "moodle": f"Participant {900 - self.number}",
            "blackboard": self.user,
            "gradescope": self.sid if self.number % 7 else self.email,
            "classroom": self.sid,
        }[site]


def class_of_30():
    firsts = ["Zoë", "José", "Mei", "Olu", "Anne-Marie", "Ravi"]
    lasts = ["O'Brien", "van der Berg", "Núñez", "Okafor", "Li"]
    pupils = [Pupil(n, firsts[n % 6], lasts[n % 5]) for n in range(30)]
    for p in pupils:
        p.attempts = [(IN_TIME, {f"{p.last} bot (final).py": pig_bot(10 + p.number, p.mark)})]

    def give(number, files, why=""):
        p = pupils[number]
        p.attempts, p.status, p.why = [(IN_TIME, files)], "failed" if why else "entered", why

    def good(number):
        return pig_bot(20, pupils[number].mark)

    def with_helper(number):
        return pig_bot("utils.LIMIT", pupils[number].mark, "import utils")

    starter = starter_text("MyBot", arena.load_game("pig"), 2)
    litter = {"__MACOSX/hw/._main.py": b"\0\5\26\7", "hw/.DS_Store": b"\0"}
    in_folders = {"hw/src/main.py": with_helper(4), "hw/src/utils.py": "LIMIT = 9"}
    cells = "!pip install x\n%matplotlib inline", good(5), "Mine().act(None)\n1 / 0"
    pupils[0].first, pupils[0].last = pupils[1].first, pupils[1].last
    give(2, {"bot.py.txt": good(2)})
    give(3, {"strategy.py": with_helper(3), "utils.py": "LIMIT = 20", "report.pdf": b"%PDF"})
    give(4, {"hw.zip": zipped(litter | in_folders)})
    give(5, {"Untitled.ipynb": notebook(*cells)})
    give(6, {"my_bot.py": starter, "real.py": good(6)})
    give(7, {"bot.py": good(7).encode("utf-16")})
    give(8, {"bot.py": "from arena import Bot\nclass A(Bot)\n  pass"}, "SyntaxError")
    give(9, {"bot.py": pig_bot("view.nothing")}, "AttributeError")
    give(10, {"essay.pdf": b"%PDF"}, "no .py file")
    give(11, {"a.py": pig_bot(1), "b.py": pig_bot(2)}, "which is the bot: a.py, b.py")
    give(12, {"my_bot.py": starter.replace("\n", "\r\n")}, "untouched")
    give(13, {"x.zip": zipped({"../../escaped.py": good(13)})}, "leads outside")
    give(14, {"x.zip": zipped({"bot.py": good(14), "z": bytes(51 << 20)})}, "limit of 50 MB")
    give(15, {"x.zip": b"PK not a zip"}, "damaged")
    give(16, {"bot.py": pig_bot("sum(iter(int, 1))")}, "timeout")
    for p in pupils[17:20]:
        ((_, files),) = p.attempts
        p.attempts.insert(0, (EARLY, {name: pig_bot(3, "AN_EARLIER_ONE") for name in files}))
    pupils[19].attempts[0] = EARLY, {"first_try.py": pig_bot(3, "AN_EARLIER_ONE")}
    for p in pupils[20:23]:
        p.attempts, p.status = [(LATE, p.attempts[0][1])], "late"
    for p in pupils[23:26]:
        p.attempts, p.status = [], "missing"
    pupils[26].first = "=1+1"
    return pupils


def as_csv(rows, quoting=csv.QUOTE_MINIMAL):
    csv.writer(out := io.StringIO(), quoting=quoting).writerows(rows)
    return out.getvalue()


def canvas(pupils):
    files, attachment = {}, 5000
    for p in pupils:
        plain = unicodedata.normalize("NFKD", p.last + p.first).lower()
        seen = []
        for time, own in p.attempts:
            attachment += 40
            for name, data in own.items():
                stem, dot, suffix = name.rpartition(".")
                shown = f"{stem}-{seen.count(name)}{dot}{suffix}" if name in seen else name
                seen.append(name)
                attachment += 1
                who = re.sub("[^a-z0-9]", "", plain) + "_LATE" * (time == LATE)
                files[f"{who}_{p.id_at('canvas')}_{attachment}_{shown}"] = data
    rows = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Cup (881)", "Quiz (882)"],
        ["    Points Possible", "", "", "", "", "100.00", "10.00"],
        *(
            [f"{p.last}, {p.first}", p.id_at("canvas"), p.sid, p.user, "A", "", "7.50"]
            for p in pupils
        ),
        ["Student, Test", "9999", "", "3f2a", "A", "", ""],
    ]
    return files, as_csv(rows)


def moodle(pupils):
    files, rows = {}, [["Identifier", "Full name", "Email address", "Status", "Grade"]]
    for p in pupils:
        status = "No submission - Assignment is overdue by: 2 days"
        for time, own in p.attempts[-1:]:
            status = "Submitted for grading" + " - 1 min late" * (time == LATE)
            joint = ("_/", "/", "_")[p.number % 3]
            start = f"{p.name}_{900 - p.number}_assignsubmission_file{joint}"
            files |= {start + name: data for name, data in own.items()}
        rows.append([p.id_at("moodle"), p.name, p.email, status, ""])
    return files, "\ufeff" + as_csv(rows)


def blackboard(pupils):
    files = {}
    for p in pupils:
        for time, own in p.attempts:
            start = f"Bot_Cup_1_{p.user}_attempt_{re.sub('[ :]', '-', time)}"
            files[f"{start}.txt"] = f"Name: {p.name} ({p.user})"
            files |= {f"{start}_{name}": data for name, data in own.items()}
    rows = [["Last Name", "First Name", "Username", "Student ID", "Cup [Total Pts: 100] |55"]]
    rows += [[p.last, p.first, p.user, p.sid, ""] for p in pupils]
    return files, "\ufeff" + as_csv(rows, csv.QUOTE_ALL)


def gradescope(pupils):
    files, metadata = {}, "---\n"
    for p in pupils:
        for index, (time, own) in enumerate(p.attempts):
            folder = f"submission_{10 * p.number + 9 - index}"
            files |= {f"assignment_7_export/{folder}/{name}": data for name, data in own.items()}
            metadata += (
                f"{folder}:\n  :submitters:\n  - :name: {json.dumps(p.name)}\n"
                f"    :sid: {repr(p.sid) if p.number % 7 else ''}\n    :email: {p.email.upper()}\n"
                f"  :created_at: {time}.123456000 +01:00\n  :score: 0.0\n"
            )
    files["assignment_7_export/submission_metadata.yml"] = metadata
    rows = [["First Name", "Last Name", "SID", "Email", "Cup"]]
    rows += [[p.first, p.last, p.sid * bool(p.number % 7), p.email, ""] for p in pupils]
    return files, as_csv(rows)


def classroom(pupils):
    files = {}
    for p in pupils:
        for _, own in p.attempts[-1:]:
            own = {**own, "README.md": "# Cup", ".github/workflows/x.yml": ""}
            files |= {f"bot-cup-submissions/bot-cup-{p.user}/{n}": data for n, data in own.items()}
    rows = [["identifier", "github_username", "github_id", "name"]]
    rows += [[p.sid, p.user.upper(), p.number, p.name] for p in pupils]
    return files, as_csv(rows, csv.QUOTE_ALL)


def commit(folder, time):
    settings = "-c", "user.name=A", "-c", "user.email=a@example.edu"
    environment = {"PATH": os.environ["PATH"], "GIT_COMMITTER_DATE": f"{time} +0100"}
    for arguments in (["init", "-q"], [*settings, "commit", "-q", "--allow-empty", "-m", "x"]):
        subprocess.run(["git", *arguments], cwd=folder, env=environment, check=True)


def write_download(space, site, pupils):
    """Returns the paths of the download and of the roster."""
    files, roster = globals()[site](pupils)
    space.write("roster.csv", roster)
    if site != "classroom":
        return space.write("download.zip", zipped(files)), "roster.csv"
    for name, data in files.items():
        space.write(name, data)
    for p in (p for p in pupils if p.attempts):
        commit(space.root / f"bot-cup-submissions/bot-cup-{p.user}", p.attempts[-1][0])
    return space.root / "bot-cup-submissions", "roster.csv"
