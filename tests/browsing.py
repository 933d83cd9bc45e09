"""Pages in headless Chromium, where any console message or outside request is a failure."""

import base64
import contextlib
import json
import os
import re
import shutil
import zlib

import pytest

_NAMES = ("chromium", "chromium-browser", "google-chrome")
_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-pings",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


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
def opened(browser, path, width=1200):
    page = browser.new_page(viewport={"width": width, "height": 800})
    page.set_default_timeout(120_000)
    complaints, requests = [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(str(error)))
    page.on("request", lambda request: requests.append(request.url))
    address = path.resolve().as_uri()
    page.goto(address)
    if page.locator("#viewer").count():
        page.wait_for_selector("#viewer[data-showing]")
    yield page
    page.close()
    assert complaints == []
    assert requests == [address]


def replays_in(html):
    """By game id: the facts and the frames."""
    found = re.findall(r'<script type="text/plain" id="replay-([^"]+)">([^<]*)</script>', html)
    return {key: json.loads(zlib.decompress(base64.b64decode(data))) for key, data in found}
