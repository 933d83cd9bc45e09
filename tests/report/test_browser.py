"""The report, apart from its viewer."""

import contextlib
import re

import numpy as np
import pytest
from browsing import DESKTOP, MARKUP, PHONE, chromium, opened, published, report
from own_games import HIDE, HIDERS_AND_SEEKERS
from simulated import field, play, round_robin, table_of
from workspaces import Workspace

from arena.tournament.formats.matches import Match
from arena.tournament.records import SeatFault

WIDTHS = pytest.mark.parametrize("width", [PHONE, DESKTOP])
LEGIBLE = """(names) => names.map((name) => {
    const box = name.getBoundingClientRect(), range = document.createRange();
    range.selectNodeContents(name);
    const isCut = range.getBoundingClientRect().width > box.width + 1;
    return isCut ? "cut" : name.innerText;
})"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    space = Workspace(tmp_path_factory.mktemp("contest"))
    space.bot("clumsy", "assert view.round < 4\nreturn view.hand[0]")
    space.write("bots/war/broken.py", "def (")
    with contextlib.chdir(space.root):
        bots = ["simple_minded", "highest", "dummie", "clumsy", "broken"]
        space.results = space.run(bots=bots, games=6, trusted=True)
    return space


@pytest.fixture(scope="module")
def students(tmp_path_factory):
    """Reports on bots whose long names differ at the end, or in the middle."""
    space = Workspace(tmp_path_factory.mktemp("students"))
    names = [f"student_surname_2026_v{n}" for n in range(30)]
    names += [f"student_surname_{n}_final_submission" for n in range(30)]
    skills = dict(zip(names, field(60, 0.1).values()))
    played = round_robin(skills, 2, 2, np.random.default_rng(1))
    published(report(space, "crowd").parent, played)
    bots = [{"name": "uniform", "as": name} for name in names[27:33]]
    with contextlib.chdir(space.root):
        space.boards = {
            kind: space.run(kind, game="nim_rand", format=kind, bots=bots, games=2, trusted=True)
            for kind in ("swiss", "knockout", "round_robin")
        }
    return space


def test_standings_sort_by_any_column_with_the_unrated_last(browser, contest):
    board = contest.results.leaderboard
    with opened(browser, report(contest)) as page:
        names = page.locator(".sortable tbody .name span").all_text_contents
        assert names() == list(board["bot"])
        page.get_by_role("button", name="Bot").click()
        assert names() == sorted(board["bot"])
        for ascending in (False, True):
            page.get_by_role("button", name="Win rate").click()
            assert names()[-1] == "broken"
            rates = list(board.set_index("bot")["win_rate"][names()[:-1]])
            assert rates == sorted(rates, reverse=not ascending)
        page.get_by_role("button", name="Faults").click()
        assert names()[:2] == ["clumsy", "broken"]


def test_names_holding_html_stay_text_in_every_part(browser, tmp_path):
    rng, skills = np.random.default_rng(1), {MARKUP: 25, "other": 25}
    tables = [table_of(**{MARKUP: 1, "other": copies}) for copies in (1, 2)]
    played = {table: [play(table, skills, 8, rng)] for table in tables}
    played[tables[0]][0].faults.append(SeatFault(0, 0, "crash", MARKUP))
    matches = [Match(1, [MARKUP, "other"], [1, 0], MARKUP, MARKUP)]
    path = published(tmp_path / "cup", played, name=MARKUP, format="lineup", matches=matches)
    with opened(browser, path) as page:
        page.locator(".map .h5, .map .h4, .map .h6, .map .h7, .map .h3").first.hover()
        parts = "h1 #standings #rounds #curves #ratings #readout #faults #reproduce"
        for part in parts.split():
            assert MARKUP in page.text_content(part), part
        assert page.locator("img, #made").count() == 0


@pytest.mark.slow
def test_no_page_is_wider_than_a_phone(browser, contest, tmp_path):
    skills = {name + "W" * 58 * (name == "bot000"): mu for name, mu in field(100, 0.1).items()}
    crowd = round_robin(skills, 99, 4, np.random.default_rng(1))
    crowded = published(tmp_path / "crowd", dict(list(crowd.items())[:2]))
    for path in (crowded, report(contest)):
        with opened(browser, path, width=360) as page:
            assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.slow
@WIDTHS
def test_the_history_draws_each_bots_rank_in_each_run(browser, space, width):
    ranks = []
    for places in ((-1, 5, 0), (0, 5, -1), (5, -1, 0)):
        for name, place in zip("abc", places):
            space.bot(name, f"return view.hand[{place} % len(view.hand)]")
        board = space.run(game={"name": "war", "max_rounds": 3}, games=2, trusted=True).leaderboard
        ranks.append(dict(zip(board["bot"], board["rank"])))
    with opened(browser, report(space), width) as page:
        assert page.evaluate("document.documentElement.scrollWidth") == width
        lines = page.locator("#history .bot").all()
        assert [line.locator(".name").inner_text() for line in lines] == list(ranks[-1])
        for name, line in zip(ranks[-1], lines):
            path = line.locator("path").first.get_attribute("d")
            heights = [float(y) + 0.5 for y in re.findall(r",([\d.]+)", path)]
            assert heights[:3] == [of_run[name] for of_run in ranks]
        lines[1].locator("p").focus()
        opacity = "svg => getComputedStyle(svg).opacity"
        assert [line.locator("svg").evaluate(opacity) for line in lines] == ["0.12", "1", "0.12"]


@WIDTHS
@pytest.mark.parametrize(
    ("name", "part", "count"),
    [
        ("crowd", ".map", 60),
        ("crowd", "#ratings", 60),
        ("crowd", ".sortable tbody", 60),
        ("swiss", "#rounds", 6),
        ("knockout", ".bracket", 6),
        ("round_robin", "#equilibrium", None),
    ],
)
def test_long_names_can_be_told_apart(browser, students, width, name, part, count):
    with opened(browser, report(students, name), width) as page:
        shown = page.locator(f"{part} .name").evaluate_all(LEGIBLE)
        assert "cut" not in shown and len(set(shown)) == (count or len(shown)) > 0
        assert page.evaluate("document.documentElement.scrollWidth") == width


@WIDTHS
def test_a_tap_outlines_its_own_cell_of_a_large_map_and_moves_nothing(browser, students, width):
    with opened(browser, report(students, "crowd"), width, has_touch=True) as page:
        for row, column in ((3, 5), (30, 2), (4, 1)):
            cell = page.locator(".map tbody tr").nth(row).locator("td").nth(column)
            cell.evaluate("(cell) => cell.scrollIntoView({block: 'center'})")
            box = cell.bounding_box()
            page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
            assert cell.bounding_box() == box
            outlined = "(cells) => cells.filter((c) => getComputedStyle(c).outlineStyle != 'none')"
            assert page.locator(".map td").evaluate_all(f"{outlined}.length") == 1
            assert cell.evaluate("(cell) => getComputedStyle(cell).outlineStyle") == "solid"
            names = page.locator(".map .name").all_inner_texts()
            assert page.text_content("#readout").startswith(f"{names[row]} against {names[column]}")


@WIDTHS
def test_a_swiss_and_a_knockout_say_what_ranks_the_bots(browser, students, width):
    with opened(browser, report(students, "knockout"), width) as page:
        assert "Ranked by the round reached" in page.text_content("#standings")
        reached = page.locator(".sortable tr :nth-child(3):is(th, td)").all_text_contents()
        assert reached == [
            "Reached",
            "Winner",
            "Final",
            *["Semi-finals"] * 2,
            *["Quarter-finals"] * 2,
        ]
    with opened(browser, report(students, "swiss"), width) as page:
        note = page.locator("#standings .note").first.text_content()
        assert "Ranked by rating" in note and "Match points only decide who meets whom" in note
        heading, *points = page.locator(".sortable tr :nth-child(4):is(th, td)").all_text_contents()
        assert heading == "Match points" and sum(map(float, points)) == 3 * 3


@WIDTHS
def test_each_role_has_its_own_standings(browser, space, width):
    space.write("hide.py", HIDE)
    for name, act in HIDERS_AND_SEEKERS.items():
        space.bot(name, act, game="hide")
    roles = {"hider": ["near", "far"], "seeker": ["dozy", "tidy"]}
    space.run(game="hide.py", roles=roles, games=200, trusted=True)
    with opened(browser, report(space), width) as page:
        assert page.locator("#standings h3").all_text_contents() == ["hider", "seeker"]
        assert page.locator(".sortable .name span").all_text_contents() == [
            "far",
            "near",
            "tidy",
            "dozy",
        ]
        assert page.locator(".sortable .rank").all_text_contents() == list("1212")
        assert "seat 1 · seeker" in page.text_content("#position")
