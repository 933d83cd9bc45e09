"""The examples of the README and the docs run as written, and their links lead somewhere."""

import contextlib
import io
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from notebooks import cell
from workspaces import ROOT

from arena.contest.starting import make_workspace
from arena.files import CURRENT_FOLDER
from arena.tournament.reading import read_tournament

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)
FILE = re.compile(r"# ([\w./-]+\.\w+)\n")
WORKED_EXAMPLES = ("entrant.md", "organiser.md", "researcher.md")
"""A newcomer compares these with their own screen, so the output that they show is checked too."""


def examples(page):
    blocks = BLOCK.findall(page.read_text())
    return [b for b in blocks if b[0] in ("python", "console", "yaml") or FILE.match(b[1])]


def output_shown(page, code):
    """The block of text that comes right after a block of Python, if one does."""
    found = re.search(
        re.escape(code) + r"```\n\n```text\n(.*?)^```$", page.read_text(), re.M | re.S
    )
    return found and found[1]


@pytest.mark.slow
@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, space):
    if page.name == "openspiel.md":
        pytest.importorskip("pyspiel")
    make_workspace(space.root)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    namespace = {"__name__": "__main__"}
    for language, text in examples(page):
        if named := FILE.match(text):
            space.write(named[1], text)
        elif language == "python":
            with contextlib.redirect_stdout(out := io.StringIO()):
                cell(text, namespace)
            if page.name in WORKED_EXAMPLES and (shown := output_shown(page, text)):
                assert [line.rstrip() for line in out.getvalue().splitlines()] == shown.splitlines()
        elif language == "yaml":
            if "game" in yaml.safe_load(text):
                read_tournament(space.write("tournaments/example.yaml", text), CURRENT_FOLDER)
        else:
            for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
                done = subprocess.run(
                    command,
                    shell=True,
                    env=os.environ | {"PATH": path},
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    text=True,
                )
                assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
                if page.name in WORKED_EXAMPLES:
                    printed = (done.stdout + done.stderr).splitlines()
                    assert set(shown.splitlines()) - {"...", *printed} == set(), command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", BLOCK.sub("", page.read_text())
    ):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize(
    "file", sorted((ROOT / "tournaments").glob("*.yaml")), ids=lambda f: f.name
)
def test_shipped_tournaments_are_valid(file, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert len(read_tournament(file, CURRENT_FOLDER).bots) >= 2
