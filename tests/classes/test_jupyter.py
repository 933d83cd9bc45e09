"""In a real kernel, which is spoken to through files and not the network."""

import queue
import sys

import psutil
import pytest
from jupyter_client import KernelManager
from notebooks import DILEMMA
from workspaces import all_ended, until

pytestmark = pytest.mark.slow

BOT = """
import arena

def reply(view):
    return ACTION

ACTION = "{}"

class Mine(arena.Bot):
    def act(self, view):
        return reply(view)
"""
RUN = f"""
results = arena.run(
    {{"name": "cup", "game": {DILEMMA}, "bots": [Mine, "cooperator", "coin_flipper"], "games": 6}}
)
results
"""


class Notebook:
    def __init__(self, sockets):
        self.manager = KernelManager(transport="ipc", ip=str(sockets / "k"))
        self.manager.kernel_spec.argv[0] = sys.executable
        self.manager.start_kernel()
        self.client = self.manager.client()
        self.client.start_channels()
        self.client.wait_for_ready(120)

    def outputs(self, request):
        """By kind of message."""
        found = {}
        while True:
            try:
                message = self.client.get_iopub_msg(timeout=120)
            except queue.Empty:
                pytest.fail("the kernel did not answer")
            if message["parent_header"].get("msg_id") == request:
                if message["content"].get("execution_state") == "idle":
                    return found
                found.setdefault(message["msg_type"], []).append(message["content"])

    def run(self, text):
        found = self.outputs(self.client.execute(text))
        assert "error" not in found, found["error"][0]["evalue"]
        return found

    def value(self, text):
        return self.run(text)["execute_result"][0]["data"]["text/plain"]

    def processes(self):
        return psutil.Process(self.manager.provisioner.pid).children(recursive=True)


@pytest.fixture
def notebook(space, tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("k")
    monkeypatch.setenv("IPYTHONDIR", str(home))
    made = Notebook(home)
    yield made
    made.client.stop_channels()
    made.manager.shutdown_kernel(now=True)


def last_run(space):
    return space.log().rpartition("finished: ")[2].strip()


def test_a_bot_in_a_cell_is_ranked_edited_and_ranked_again(space, notebook):
    notebook.run(BOT.format("defect"))
    shown = notebook.run(RUN)
    assert notebook.value("results.leaderboard.bot[0]") == "'Mine'"
    assert "<td>Mine</td>" in shown["execute_result"][0]["data"]["text/html"]
    bars = [each["data"]["text/html"] for each in shown["update_display_data"]]
    assert '<progress value="18" max="18">' in bars[-2] and bars[-1] == ""
    assert "one game at a time" not in space.log()

    notebook.run(BOT.format("cooperate"))
    notebook.run(RUN)
    assert notebook.value("results.leaderboard.bot[0]") == "'coin_flipper'"
    assert last_run(space) == "12 games played, 6 reused"

    notebook.manager.restart_kernel(now=True)
    notebook.client.wait_for_ready(120)
    notebook.run("import pandas\n" + BOT.format("cooperate"))
    notebook.run(RUN)
    assert last_run(space) == "0 games played, 18 reused"
    assert notebook.value("len(results.moves)") == "360"
    assert notebook.processes() == []


def test_an_interrupt_leaves_no_process_and_the_run_resumes(space, notebook):
    notebook.run(BOT.format("defect"))
    request = notebook.client.execute(RUN.replace('"games": 6', '"games": 10_000_000'))
    until(lambda: len(notebook.processes()) >= 5 and "this is run 1" in space.log())
    started = notebook.processes()
    notebook.manager.interrupt_kernel()
    assert notebook.outputs(request)["error"][0]["ename"] == "KeyboardInterrupt"
    until(lambda: all_ended(started))
    assert notebook.processes() == []
    notebook.run(RUN)
    assert notebook.value("len(results.games)") == "36"
