"""The viewer of replays, in Chromium and in Firefox."""

import contextlib
import re
from collections import Counter

import pytest
from browsing import DESKTOP, MARKUP, PHONE, report, states_of
from own_games import COUNTING
from tabs import tabs_of_chromium, tabs_of_firefox
from workspaces import ROOT, Workspace, until

from arena.files import CURRENT_FOLDER
from arena.games.catalog import BUILT_IN
from arena.report.writing import write_replay
from arena.running.replaying import fetch
from arena.tournament.tables import game_id

WIDTHS = pytest.mark.parametrize("width", [PHONE, DESKTOP])
FILES = {name.split(".")[0]: name for name in ("tic_tac_toe.py", "kuhn.yaml", "saddle.yaml")}
FOUR_SEATS = ("war", "durak", "tron")
SEED_OF_A_WIN_BY_THE_REFEREE = 2
CARDS = """(row) => [...row.querySelectorAll(".stack")].flatMap((stack) =>
    Array(Number(stack.dataset.count)).fill([...stack.querySelectorAll(".card")]).flat()
).map((card) => card.dataset.card ?? "?")"""
STAGE = """(({ top, bottom }) => ({
    top,
    in_sight: top >= document.querySelector("nav").offsetHeight - 1 && bottom <= innerHeight + 1,
}))(document.getElementById("stage").getBoundingClientRect())"""
CRASHES_TWICE = """
luck = self.rng.random()
assert luck > 0.1, luck
assert luck < {}
return view.legal_actions[0]
"""


@pytest.fixture(
    scope="module", params=[tabs_of_chromium, pytest.param(tabs_of_firefox, marks=pytest.mark.slow)]
)
def opened(request):
    with request.param() as open_tab:
        yield open_tab


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    """A report for each game, and some with faults."""
    space = Workspace(tmp_path_factory.mktemp("contest"))
    twins = [{"name": "uniform", "as": f"student_surname_2026_v{n}"} for n in range(4)]
    files = {name: str(ROOT / "tournaments/games" / file) for name, file in FILES.items()}
    with contextlib.chdir(space.root):
        for name in (*BUILT_IN, *FILES):
            seats = 4 if name in FOUR_SEATS else 2
            keys = {"game": files.get(name, name), "bots": twins[:seats], "seats": seats}
            space.run(name, games=2, trusted=True, **keys)
        space.bot("clumsy", f"assert view.round < 4, {MARKUP!r}\nreturn view.hand[-1]")
        keys = {"format": "lineup", "lineup": {"clumsy": 1, "dummie": 2}, "trusted": True}
        space.run(games=1, seed=SEED_OF_A_WIN_BY_THE_REFEREE, **keys)
        for n in range(16):
            space.bot(f"b{n}", CRASHES_TWICE.format(0.95 if n < 4 else 1), game="nim_rand")
        space.crashes = space.run("crashes", game="nim_rand", games=6, trusted=True).faults
    return space


def shown_states(tab, contest, name):
    return states_of(contest, name, tab.value("#chosen-game"))


def overflows(tab, selector, way):
    return tab.each(selector, f"(part) => part.scroll{way} > part.client{way} + 1")[0]


def test_a_replay_steps_by_buttons_and_keys(opened, contest):
    with opened(report(contest, "war")) as tab:
        steps = len(shown_states(tab, contest, "war")) - 1
        tab.click("#next")
        assert tab.text("#step") == f"Step 1 of {steps}"
        for key, number in [("ArrowRight", 2), ("Shift+ArrowRight", 12), ("ArrowLeft", 11)]:
            tab.press(key)
            assert tab.text("#step") == f"Step {number} of {steps}"
        tab.press("End")
        assert tab.text("#caption").startswith("The winner is student_surname_2026_v")
        tab.press("Home")
        tab.press("ArrowLeft")
        assert tab.text("#step") == f"Step 0 of {steps}"
        tab.press("v")
        assert tab.value("#seen-by") == "0"
        tab.click("#play")
        tab.wait_for("#step", "Step 2 of")


@WIDTHS
@pytest.mark.parametrize("name", [*BUILT_IN, *FILES])
def test_every_game_is_drawn_within_the_page_and_ends_with_a_sentence(opened, contest, name, width):
    with opened(report(contest, name), width) as tab:
        for seat in ("", "1"):
            tab.set_value("#seen-by", seat)
            tab.set_value("#slider", 2)
            assert tab.texts("#position :is(.of-text, .card, .cell, .die)")
            assert not tab.texts("#position dl, #position pre, #notes p")
            assert not overflows(tab, "#position", "Width")
        assert not overflows(tab, "html", "Width")
        tab.click("#last")
        verdict = re.sub(r"student_\w+", "", tab.text(".verdict"))
        assert re.fullmatch(r"(The winner is|Nobody wins|It is a draw)[^_()]*\.", verdict)


@WIDTHS
@pytest.mark.parametrize("name", ["tic_tac_toe", "connect_four", "othello", "tron"])
def test_a_board_is_shown_to_a_seat_with_the_last_move_marked(opened, contest, name, width):
    with opened(report(contest, name), width) as tab:
        boards = ["".join(state.board) for state in shown_states(tab, contest, name)]
        tab.set_value("#seen-by", 1)
        for step in (1, 2):
            tab.set_value("#slider", step)
            assert "".join(tab.each(".cell", "(cell) => cell.dataset.cell || '.'")) == boards[step]
            marked = tab.each(".cell", "(cell) => getComputedStyle(cell).boxShadow != 'none'")
            assert marked == [old == "." != new for old, new in zip(*boards[step - 1 : step + 1])]
        across, down = tab.each(".cell", "(cell) => [cell.offsetWidth, cell.offsetHeight]")[0]
        assert across == pytest.approx(down, abs=1) and across > 12


@WIDTHS
def test_a_seat_in_war_sees_the_cards_played_but_no_rivals_discards(opened, contest, width):
    with opened(report(contest, "war"), width) as tab:
        states = shown_states(tab, contest, "war")
        step = next(n for n, s in enumerate(states) if s.step == 2 and len(s.movers()) > 1)
        own, rival = states[step].movers()[:2]
        tab.set_value("#seen-by", own)
        tab.set_value("#slider", 1)
        played = [Counter(range(2, 14)) - Counter(hand) for hand in states[1].hands]
        assert tab.each(".action", CARDS) == [list(map(str, cards)) for cards in played]
        tab.set_value("#slider", step)
        hand = f"[data-seat='{rival}'] [data-label=hand]"
        assert tab.each(f"[data-seat='{rival}'] .action", CARDS) == [["?"]]
        assert tab.each(hand, CARDS) == [list(map(str, states[step - 1].hands[rival]))]
        assert tab.text("#caption").count("discards") == 1
        tab.set_value("#seen-by", "")
        assert tab.each(hand, CARDS) == [list(map(str, states[step].hands[rival]))]


@WIDTHS
def test_a_durak_seat_sees_only_the_cards_that_its_view_holds(opened, contest, width):
    with opened(report(contest, "durak"), width) as tab:
        states = shown_states(tab, contest, "durak")
        tab.set_value("#seen-by", 1)
        for step in (0, len(states) // 3, len(states) - 2):
            tab.set_value("#slider", step)
            view = states[step].view(1)
            table, other, own, *_ = tab.each("[data-label=table], [data-label=hand]", CARDS)
            assert own == list(view.hand) and set(table) == set(view.table_cards)
            assert other == [*view.known[0], *"?" * (view.hand_sizes[0] - len(view.known[0]))]


@WIDTHS
def test_pig_shows_its_goal_and_its_die(opened, contest, width):
    with opened(report(contest, "pig"), width) as tab:
        roll = shown_states(tab, contest, "pig")[2].total or 1
        tab.set_value("#seen-by", 1)
        tab.set_value("#slider", 2)
        assert "The goal is 100" in tab.text("#position")
        assert len(tab.texts(".die .pip")) == roll
        assert tab.text("#caption") == f"The die shows {roll}"


@WIDTHS
@pytest.mark.parametrize("name", FOUR_SEATS)
def test_four_seats_and_the_buttons_stay_on_the_screen_together(opened, contest, name, width):
    with opened(report(contest, name), width) as tab:
        tab.each("#stage", "(stage) => stage.scrollIntoView({block: 'end'})")
        first = tab.evaluate(STAGE)
        assert first["in_sight"]
        for _ in range(8):
            tab.click("#next")
            assert tab.evaluate(STAGE)["top"] == pytest.approx(first["top"], abs=1.5)
            assert tab.evaluate(STAGE)["in_sight"] and not overflows(tab, "#position", "Height")


@WIDTHS
def test_a_crash_opens_at_its_step_and_the_verdict_explains_the_win(opened, contest, width):
    with opened(report(contest), width) as tab:
        assert MARKUP in tab.text("#faults")
        tab.click("a.watch")
        tab.wait_for(".faulted", "Here clumsy crashed: bots/war/clumsy.py:5")
        assert tab.evaluate(STAGE)["in_sight"] and "Round 4" in tab.text("#position")
        assert MARKUP in tab.text("#notes") and not tab.texts("img, #made")
        tab.click("#last")
        assert re.fullmatch(
            r"The winner is dummie \(seat \d\), after \d+ rounds\. .* Its moves won for clumsy, "
            r"but a bot that faults is placed last\.",
            tab.text(".verdict"),
        )


@WIDTHS
def test_each_bot_and_each_crashing_line_has_a_game_to_watch_and_a_log(opened, contest, width):
    lines = {detail.split(": ")[0] for detail in contest.crashes["detail"]}
    assert len(lines) == 16 + 4
    with opened(path := report(contest, "crashes"), width) as tab:
        listed = tab.texts(".fault:has(a.watch):has(a[href^='logs/']) pre")
        assert sorted(text.split(": ")[0] for text in listed) == sorted(lines)
        tab.click("#faults summary")
        tab.click("a.watch", 1)
        tab.wait_for(".faulted", listed[1])
        logs = tab.each("a[href^='logs/']", "(link) => link.getAttribute('href')")
        assert all("AssertionError" in (path.parent / log).read_text() for log in logs)


@WIDTHS
@pytest.mark.parametrize("by_way_of", [None, "#faults"])
def test_back_and_a_link_both_lead_to_the_replay_at_its_step(opened, contest, width, by_way_of):
    def is_there(tab):
        tab.wait_for(f"[data-showing='{game_id}']")
        assert tab.text("#step").startswith("Step 3 of")
        assert (tab.text("#game-id"), tab.value("#seen-by")) == (game_id, "1")
        tab.click("#play")
        tab.wait_for("#play", "Pause")
        assert not tab.text("#step").startswith("Step 3 of")

    with opened(report(contest, "pig"), width) as tab:
        game_id = tab.each("#chosen-game option", "(option) => option.value")[1]
        tab.set_value("#chosen-game", game_id)
        tab.wait_for(f"[data-showing='{game_id}']")
        tab.set_value("#seen-by", 1)
        tab.set_value("#slider", 3)
        (link,) = tab.each("#link", "(link) => link.hash")
        if by_way_of:
            tab.click(f"nav a[href='{by_way_of}']")
            until(lambda: tab.evaluate(f"location.hash == '{by_way_of}' && history.state"))
        tab.go_to("about:blank")
        tab.go_back()
        is_there(tab)
    with opened(report(contest, "pig"), width, link) as tab:
        assert tab.evaluate(STAGE)["in_sight"]
        is_there(tab)


def test_text_in_a_picture_stays_text_and_a_view_without_one_shows_its_fields(opened, space):
    everywhere = (
        "[M, {'grid': [[M]], 'rows': [M], 'columns': [M], 'label': M}, {'cards': [M, (M, M)]}, "
        "{'text': M + chr(10), 'seat': 0}, {'grid': [[M]], 'pieces': {M: 'red'}}]"
    )
    drawn = f"    def picture(self):\n        return {everywhere}\n    def key("
    space.write("counting.py", COUNTING.replace("    def key(", drawn) + f"M = {MARKUP!r}\n")
    bots = ["uniform", {"name": "uniform", "as": "twin"}]
    space.run(game="counting.py", bots=bots, games=1, trusted=True)
    replay = fetch("cup", game_id("twin uniform", 0), CURRENT_FOLDER)
    with opened(write_replay(replay, None)) as tab:
        assert tab.text("#position").count(MARKUP[:20]) == 9
        assert not tab.texts("img, #made")
        tab.press("v")
        assert tab.texts("#position :is(dt, dd)") == ["extra", "0"]
