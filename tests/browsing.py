"""Pages in a headless browser, where any console message or outside request is a failure."""

import base64
import contextlib
import json
import os
import re
import shutil
import zlib

import pytest
from simulated import write_store

from arena.files import CURRENT_FOLDER
from arena.running.replaying import fetch
from arena.running.result_files import write_result_files
from arena.store.database import Store
from arena.tournament.steps import Cursor

MARKUP = """</script><img src=x onerror="alert(1)"><b id='made'>{{ 7 * 7 }}&amp;"""
_NAMES = ("chromium", "chromium-browser", "google-chrome")
_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-pings",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


PHONE, DESKTOP = 360, 1200
HEIGHTS = {PHONE: 700, DESKTOP: 800}


@contextlib.contextmanager
def chromium():
    playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    path = next(filter(None, map(shutil.which, _NAMES)), None)
    if path is None:
        pytest.skip("no Chromium is installed (on Debian: apt-get install chromium)")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=path, args=_QUIET, chromium_sandbox=os.geteuid() != 0
        )
        yield browser
        browser.close()


@contextlib.contextmanager
def opened(browser, path, width=DESKTOP, fragment="", **options):
    page = browser.new_page(viewport={"width": width, "height": HEIGHTS[width]}, **options)
    page.set_default_timeout(60_000)
    complaints, requests = [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(str(error)))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.resolve().as_uri() + fragment)
    if page.locator("#viewer").count():
        page.wait_for_selector("#viewer[data-showing]")
    yield page
    page.close()
    assert complaints == []
    own = path.resolve().as_uri(), "data:", "about:"
    assert [address for address in requests if not address.startswith(own)] == []


def published(folder, played, **changes):
    """The report of games that were made up."""
    with Store(write_store(folder, played, **changes)) as store:
        write_result_files(store, pytest.fail)
    return folder / "index.html"


def report(space, name="cup"):
    return space.root / "leaderboard" / name / "index.html"


def states_of(space, name, game_id):
    """A replay's state at the start, and after each of its steps."""
    with contextlib.chdir(space.root):
        replay = fetch(name, game_id, CURRENT_FOLDER)
    cursor = Cursor(replay.game, len(replay.played.names), replay.played.moves)
    shown = [cursor.state.copy() for step in cursor if step.movers or replay.game._tells_of_chance]
    return [*shown, cursor.state]


def replays_in(html):
    """By game id: the facts, the frames and the parts of their pictures."""
    found = re.findall(r'<script type="text/plain" id="replay-([^"]+)">([^<]*)</script>', html)
    return {key: json.loads(zlib.decompress(base64.b64decode(data))) for key, data in found}
