"""`arena serve` as a real command on a loopback port of its own, and its users."""

import contextlib
import csv
import io
import os
import re
import signal
import subprocess

import httpx
import psutil
from workspaces import ARENA, Workspace, all_ended, until

CODE = "open-sesame"


class Server:
    def __init__(self, space, *options, file="tournaments/cup.yaml"):
        self.space, self._arguments = space, ["serve", file, "--join-code", CODE, *options]
        self.port, self._starts = 0, 0

    def start(self):
        self._starts += 1
        self._output = self.space.root.parent / f"server{self._starts}.txt"
        with open(self._output, "w") as output:
            self.process = psutil.Popen(
                [*ARENA, *self._arguments, "--port", str(self.port)],
                cwd=self.space.root,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        until(lambda: "/enter/" in self.printed() or self.process.poll() is not None)
        assert self.process.poll() is None, self.printed()
        self.address, self.token = re.search(r"(http\S+)/enter/(\S+)", self.printed()).groups()
        self.port = int(self.address.rpartition(":")[2])
        self.visitor, self.organiser = self.client(), self.client(self.token)
        return self

    def printed(self):
        return self._output.read_text()

    def stop(self, how=signal.SIGTERM):
        if self.process.poll() is None:
            family = self.process.children(recursive=True)
            os.kill(self.process.pid, how)
            self.process.wait(60)
            until(lambda: all_ended(family))

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.stop()
        assert "Traceback" not in self.printed(), self.printed()

    def client(self, token=None):
        return User(self.address, token)

    def join(self, name, code=None):
        """With `code`, it hands that in, and waits for its check."""
        answer = self.visitor.post("/api/join", json={"name": name, "code": CODE})
        assert answer.status_code == 200, answer.text
        user = self.client(answer.json()["token"])
        if code:
            user.hand_in(code)
        return user

    def standings(self):
        rows = csv.DictReader(io.StringIO(self.visitor.get("/leaderboard.csv").text))
        return {row["bot"]: row for row in rows}

    def says(self, words):
        return words in self.visitor.get("/").text

    def settled(self, **versions):
        """The standings once play has stopped with these versions."""

        def is_settled():
            page = self.visitor.get("/").text
            shown = all(f">{bot}</a> <small>v{n}<" in page for bot, n in versions.items())
            return shown and "Up to date" in page and "waiting for games" not in page

        until(is_settled)
        return self.standings()

    def number_of(self, bot):
        found = re.search(
            rf'entrants/(\d+)/link">.*for {bot}"', self.organiser.get("/organiser").text
        )
        return int(found[1])


class User(httpx.Client):
    def __init__(self, address, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        super().__init__(
            base_url=address, headers=headers, timeout=120, trust_env=False, verify=False
        )
        self.token = token

    def upload(self, code, name="bot.py"):
        return self.post("/api/submissions", files={"file": (name, code)})

    def versions(self):
        return self.get("/api/me").json()["versions"]

    def states(self):
        """Once none is being checked."""
        until(lambda: all(version["state"] != "checking" for version in self.versions()))
        return [version["state"] for version in self.versions()]

    def hand_in(self, code, name="bot.py"):
        assert (answer := self.upload(code, name)).status_code == 202, answer.text
        self.states()
        return self.versions()[-1]

    def challenge(self, rival):
        """The path of its page, once it is over."""
        answer = self.post("/me/challenge", data={"rival": rival})
        assert answer.status_code == 303, answer.text
        until(lambda: "http-equiv" not in self.get(answer.headers["location"]).text)
        return answer.headers["location"]


@contextlib.contextmanager
def in_a_folder(tmp_path_factory):
    space = Workspace(tmp_path_factory.mktemp("served") / "my contest")
    with contextlib.chdir(space.root):
        yield space


def exported(space, *options):
    return list(csv.DictReader(io.StringIO(space.cli("export", "cup", *options).stdout)))
