"""One way to drive a page in Chromium or in Firefox.

Playwright needs a Firefox of its own making, so the system's is driven by WebDriver BiDi.
"""

import contextlib
import itertools
import json
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from browsing import DESKTOP, HEIGHTS, chromium, opened
from workspaces import until

_KEYS = {"Shift": "\ue008", "End": "\ue010", "Home": "\ue011"}
_KEYS |= {"ArrowLeft": "\ue012", "ArrowRight": "\ue014"}
_WITHOUT_A_NETWORK = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.connectivity-service.enabled": False,
    "network.captive-portal-service.enabled": False,
}


class Tab:
    """Subclasses have `evaluate`, `click_at`, `press`, `go_to` and `go_back`."""

    def each(self, selector, function):
        return self.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})].map({function})"
        )

    def texts(self, selector):
        return self.each(selector, "(part) => part.textContent")

    def text(self, selector):
        return self.texts(selector)[0]

    def value(self, selector):
        return self.each(selector, "(part) => part.value")[0]

    def set_value(self, selector, value):
        events = "['input', 'change'].map((kind) => part.dispatchEvent(new Event(kind)))"
        self.each(selector, f"(part) => (part.value = {json.dumps(str(value))}, {events})")

    def click(self, selector, index=0):
        """With the pointer, after no more scrolling than it takes to see the part."""
        part = f"document.querySelectorAll({json.dumps(selector)})[{index}]"
        self.evaluate(f"{part}.scrollIntoView({{block: 'nearest'}})")
        box = self.evaluate(f"{part}.getClientRects()[0].toJSON()")
        self.click_at(int(box["x"] + box["width"] / 2), int(box["y"] + box["height"] / 2))

    def wait_for(self, selector, text=""):
        until(lambda: any(text in found for found in self.texts(selector)), patience=60)


class ChromiumTab(Tab):
    def __init__(self, page):
        self.evaluate, self.press, self.go_to = page.evaluate, page.keyboard.press, page.goto
        self.click_at, self.go_back = page.mouse.click, page.go_back


class Firefox:
    def __init__(self, socket):
        self._socket, self._numbers, self.complaints = socket, itertools.count(), []
        self.ask("session.new", capabilities={})
        self.ask("session.subscribe", events=["log.entryAdded"])

    def ask(self, method, **params):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv(120))).get("id") != number:
            self.complaints.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]


class FirefoxTab(Tab):
    def __init__(self, firefox, width):
        self._firefox = firefox
        self._context = firefox.ask("browsingContext.create", type="tab")["context"]
        self.ask("browsingContext.setViewport", viewport={"width": width, "height": HEIGHTS[width]})

    def ask(self, method, **params):
        return self._firefox.ask(method, context=self._context, **params)

    def evaluate(self, expression):
        found = self._firefox.ask(
            "script.evaluate",
            expression=f"JSON.stringify(({expression}) ?? null)",
            target={"context": self._context},
            awaitPromise=False,
        )
        assert found["type"] == "success", found
        return json.loads(found["result"]["value"])

    def click_at(self, x, y):
        steps = [{"type": "pointerMove", "x": x, "y": y}]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self.ask(
            "input.performActions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}]
        )

    def press(self, combination):
        keys = [_KEYS.get(key, key) for key in combination.split("+")]
        steps = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp") for key in keys]
        self.ask("input.performActions", actions=[{"type": "key", "id": "keys", "actions": steps}])

    def go_to(self, address):
        self.ask("browsingContext.navigate", url=address, wait="complete")

    def go_back(self):
        self.ask("browsingContext.traverseHistory", delta=-1)


@contextlib.contextmanager
def tabs_of_chromium():
    """Yields a function that opens a page, as a context manager."""

    @contextlib.contextmanager
    def open_tab(path, width=DESKTOP, fragment=""):
        with opened(browser, path, width, fragment) as page:
            yield ChromiumTab(page)

    with chromium() as browser:
        yield open_tab


@contextlib.contextmanager
def tabs_of_firefox():
    from websockets.sync.client import connect

    @contextlib.contextmanager
    def open_tab(path, width=DESKTOP, fragment=""):
        tab, firefox.complaints = FirefoxTab(firefox, width), []
        tab.go_to(path.resolve().as_uri() + fragment)
        tab.wait_for("#viewer[data-showing]")
        yield tab
        tab.ask("browsingContext.close")
        assert firefox.complaints == []

    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        pytest.skip("no Firefox is installed (on Debian: apt-get install firefox-esr)")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        lines = [
            f"user_pref({json.dumps(k)}, {json.dumps(v)});" for k, v in _WITHOUT_A_NETWORK.items()
        ]
        Path(profile, "user.js").write_text("\n".join(lines))
        command = [program, "--headless", "--no-remote", "--profile", profile]
        with subprocess.Popen(
            [*command, "--remote-debugging-port=0"], stderr=subprocess.DEVNULL
        ) as process:
            try:
                note = Path(profile, "WebDriverBiDiServer.json")
                port = json.loads(until(lambda: note.exists() and note.read_text()))["ws_port"]
                with connect(f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None) as socket:
                    firefox = Firefox(socket)
                    yield open_tab
            finally:
                process.terminate()
