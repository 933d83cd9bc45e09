"""Every page in a browser, where any console message or outside request is a failure."""

import contextlib
import re

import pytest
from browsing import DESKTOP, HEIGHTS, MARKUP, PHONE, chromium
from contests import PigContest
from course_sites import as_csv, pig_bot
from serving import CODE, Server, in_a_folder
from workspaces import until

from arena.contest.live.challenges import ask
from arena.contest.record import Record
from arena.server.pages import PARTS

pytestmark = pytest.mark.slow
LONG_NAME = "a_name_that_is_as_long_as_any_may_be_" + "x" * 27
UNNAMED_CONTROLS = """() => [...document.querySelectorAll("a, button, input, select, textarea")]
    .filter((each) => each.checkVisibility())
    .filter((each) => !(each.ariaLabel || each.labels?.length || each.textContent.trim()))
    .map((each) => each.outerHTML)"""


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with in_a_folder(tmp_path_factory) as space, chromium() as browser:
        marks = {"easy": {"share": 0.7, "points": 40}}
        PigContest(space, deadline="2099-01-01", format="ladder", games=None, marks=marks, seed=1)
        with Server(space) as server:
            server.browser = browser
            server.ada = server.join("ada", pig_bot(12, top=f"print({MARKUP!r})"))
            server.join(LONG_NAME, pig_bot(30))
            server.ada.hand_in(pig_bot(top=f"raise OSError({MARKUP!r})"), "<b id='made'>.py")
            roster = as_csv([["id", "name"], ["7", MARKUP]])
            server.organiser.post("/organiser/roster", files={"file": ("r.csv", roster)})
            server.settled(ada=1)
            yield server


@contextlib.contextmanager
def tab(server, width, token=None):
    context = server.browser.new_context(viewport={"width": width, "height": HEIGHTS[width]})
    page, complaints, requests = context.new_page(), [], []
    page.set_default_timeout(60_000)
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(str(error)))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(f"{server.address}/enter/{token}" if token else server.address)
    yield page
    context.close()
    assert [text for text in complaints if not re.search("status of 40[134]", text)] == []
    assert all(address.startswith(server.address) for address in requests)


def look(page, heading):
    page.wait_for_load_state()
    if page.locator("#viewer").count():
        page.wait_for_selector("#viewer[data-showing]")
    assert re.search(heading, page.inner_text("h1"))
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url
    assert page.evaluate(UNNAMED_CONTROLS) == [] and not page.locator("#made").count()


def tab_to(page, text):
    for _ in range(80):
        page.keyboard.press("Tab")
        name = page.evaluate(
            "(e => e.ariaLabel || (e.labels?.[0] ?? e).innerText)(document.activeElement)"
        )
        if name.startswith(text):
            assert page.evaluate("getComputedStyle(document.activeElement).outlineStyle") != "none"
            return
    pytest.fail(f"the keyboard never reached {text}")


def press(page, text):
    tab_to(page, text)
    with page.expect_navigation():
        page.keyboard.press("Enter")


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_every_page_fits_and_keeps_peoples_text_as_text(served, width):
    game = re.search(r'href="(/games/[^"]+)"', served.visitor.get("/bots/hard").text)[1]
    pages = {
        None: [
            ("leaderboard", "/", "cup"),
            ("rules", "/rules", "Rules"),
            ("join", "/join", "Join"),
            ("bot", f"/bots/{LONG_NAME}", LONG_NAME),
            ("game", game, " v "),
            ("refusal", "/me", "sign in"),
            ("refusal", "/nothing", "Not Found"),
        ],
        served.ada.token: [
            ("me", "/me", "ada"),
            ("bot", "/bots/ada", "ada"),
            ("edit", "/me/edit", "Edit"),
            ("version", "/bots/ada/versions/2", "version 2"),
            ("game", served.ada.challenge(LONG_NAME), "ada"),
        ],
        served.token: [("organiser", "/organiser", "Organiser"), ("bot", "/bots/ada", "ada")],
    }
    for token, own in pages.items():
        with tab(served, width, token) as page:
            for template, path, heading in own:
                page.goto(served.address + path)
                look(page, heading)
                if template in ("me", "version", "organiser") or path == "/bots/ada":
                    assert MARKUP in page.text_content("main")
    # The other two are in the tests below.
    seen = {template for own in pages.values() for template, _, _ in own} | {"challenge", "links"}
    assert seen == {file.stem for file in PARTS.glob("*.html") if "extends" in file.read_text()}


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_an_entrant_goes_from_joining_to_a_challenge_by_keyboard(served, width, tmp_path):
    name = f"new{width}"
    with tab(served, width) as page:
        press(page, "Join")
        for code in ("wrong", CODE):
            tab_to(page, "Your bot's name")
            page.keyboard.type(name)
            page.keyboard.press("Tab")
            page.keyboard.type(code)
            press(page, "Join")
            look(page, "Join" if code == "wrong" else name)
        press(page, "Write it in the page")
        tab_to(page, "Your bot's code")
        page.keyboard.press("Control+A")
        page.keyboard.type("import arena\nclass A(arena.Bot):\ndef act(self, view):\nreturn viw")
        press(page, "Save and check")
        assert "return viw" in page.inner_text(".blamed") and "NameError" in page.inner_text(
            "#last"
        )
        (file := tmp_path / "mine.py").write_text(pig_bot(18))
        for version in (2, 3):
            page.set_input_files("input[type=file]", file)
            press(page, "Upload")
            page.wait_for_selector(f"text=Version {version} is playing")
        page.wait_for_selector("text=Go back to v2")
        press(page, "Go back to v2")
        page.wait_for_selector("text=Version 4 is playing")
        page.wait_for_selector("#totals >> text=rank")
        press(page, "Play")
        page.wait_for_selector("#viewer[data-showing]")
        assert name in page.inner_text("#seen-by option:checked")
        page.keyboard.press("End")
        assert "winner" in page.inner_text("#caption")
        page.goto(served.address)
        assert name in page.inner_text("tr.own")
        press(page, "My bot")
        press(page, "Sign out")
        assert page.inner_text("nav .last") == "Join"


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_the_organiser_works_by_keyboard_and_open_pages_follow(served, width):
    late = served.join(f"late{width}")
    with tab(served, width, served.token) as page, tab(served, width) as watcher:
        late.hand_in(pig_bot(7))
        watcher.wait_for_selector(f"tr[data-bot=late{width}]")
        press(page, f"Disable late{width}")
        watcher.wait_for_selector(f"tr[data-bot=late{width}]", state="detached")
        press(page, f"New link for late{width}")
        look(page, "Personal links")
        tab_to(page, "Save links.csv")
        with page.expect_download() as saved:
            page.keyboard.press("Enter")
        assert page.inner_text("td code") in saved.value.path().read_text()
        press(page, "Back to the organiser")
        press(page, "Pause the games")
        until(lambda: served.says("Paused"))
        with Record(served.space.root / "contests/cup") as record:
            number = ask(record, served.number_of("ada"), "easy")
        watcher.goto(f"{served.address}/enter/{served.ada.token}")
        watcher.goto(f"{served.address}/challenges/{number}")
        look(watcher, "Challenge to easy")
        press(page, "Go on with the games")
        watcher.wait_for_selector("#viewer[data-showing]")
