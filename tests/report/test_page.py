import html
import re

import numpy as np
import pytest
from browsing import replays_in
from matplotlib.image import imread
from simulated import play, results_of, table_of, write_store

import arena
from arena.replays import selection
from arena.report import writing
from arena.report.charts import Curve
from arena.report.lineup_curves import lineup_charts
from arena.report.png import write_png
from arena.running.result_files import write_result_files
from arena.store.database import Store
from arena.tournament.records import SeatFault

PAIR = {"bots": ["simple_minded", "dummie"], "games": 2, "trusted": True}


def page(space):
    return (space.root / "leaderboard/cup/index.html").read_text()


def words(markup, section):
    inside = re.search(rf'<section id="{section}">(.*?)</section>', markup, re.DOTALL)[1]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", inside.replace("<wbr>", ""))).split())


def twins(count):
    return [{"name": "uniform", "as": f"bot{number}"} for number in range(count)]


def published(folder):
    problems = []
    with Store(folder) as store:
        write_result_files(store, problems.append)
    return problems


def test_the_page_says_how_to_run_it_again_and_is_the_same_each_time(space):
    file = space.tournament(**PAIR, seed=4711, game={"name": "war", "max_rounds": 30}, workers=1)
    space.cli("run", file)
    first = page(space)
    for fact in ("arena run tournaments/cup.yaml --trusted", "Seed 4711", "max_rounds: 30"):
        assert fact in words(first, "reproduce")
    assert str(space.root) not in first
    assert published(space.root / "leaderboard/cup") == []
    assert page(space) == first


def test_a_secret_seed_is_nowhere_in_the_page(space):
    arena.run({"name": "cup", "game": "war", "workers": 1, **PAIR})
    with Store(space.root / "leaderboard/cup") as store:
        seed = store.secret_seed()
    text = page(space) + str(replays_in(page(space)))
    assert str(seed) not in text and f"{seed:x}" not in text
    assert "Seed Secret" in words(text, "reproduce")


def test_a_knockout_shows_its_bracket_and_a_swiss_its_rounds(space):
    results = space.run(game="pig", format="knockout", bots=twins(5), games=2, trusted=True)
    shown = words(page(space), "rounds")
    assert f"Won by {results.leaderboard['bot'][0]}" in shown
    assert re.search("Quarter-finals .* Semi-finals .* Final", shown)
    assert shown.count("bye") == 3
    for match in results._details.description.matches:
        if match.points:
            (a, b), (x, y) = match.bots, match.points
            assert f"{a} {x:g} {b} {y:g} {match.note}" in shown + " "

    space.run(game="pig", format="swiss", rounds=2, bots=twins(5), games=2, trusted=True)
    shown = words(page(space), "rounds")
    assert "Round 2" in shown and "Round 3" not in shown


def test_twenty_games_are_embedded_and_one_with_a_late_fault(space):
    space.bot(
        "rare", "assert self.rng.random() < 0.9\nreturn view.legal_actions[0]", game="nim_rand"
    )
    results = space.run(game="nim_rand", bots=[*twins(7), "rare"], games=8, trusted=True)
    replays = replays_in(page(space))
    assert len(replays) == 20 + 1
    assert results.faults["game_id"][0] in replays
    assert {name for facts, *_ in replays.values() for name in facts["names"]} == {
        *results.leaderboard["bot"]
    }


def test_embedded_games_keep_within_their_bytes_and_their_work(space, monkeypatch):
    space.run(bots=twins(3), games=2, trusted=True)
    sizes = [len(data) for data in re.findall(r'id="replay-.*">(.*)<', page(space))]
    assert len(sizes) == 6
    monkeypatch.setattr(selection, "MOST_BYTES", sum(sizes) // 2)
    published(space.root / "leaderboard/cup")
    assert 0 < len("".join(re.findall(r'id="replay-.*">(.*)<', page(space)))) <= sum(sizes) // 2
    monkeypatch.undo()
    monkeypatch.setattr(selection, "_WORK", 1)
    published(space.root / "leaderboard/cup")
    assert len(replays_in(page(space))) == 1


def lineup(*tables):
    rng, skills = np.random.default_rng(1), {"a": 30, "b": 27, "crowd": 25}
    return {table: [play(table, skills, 50, rng)] for table in tables}


def test_a_varied_lineup_has_a_curve_for_each_company_with_the_values_of_its_tables(tmp_path):
    tables = [table_of(a=1, **other, crowd=n) for n in (10, 1, 2) for other in ({}, {"b": 1})]
    rows = results_of(tmp_path / "cup", lineup(*tables)).tables
    chart = lineup_charts(rows)["win_rate"]
    assert chart.x_label == "copies of crowd"
    assert [curve.label for curve in chart.curves] == ["a", "a with b", "b with a"]
    row = rows.set_index(["table", "bot"]).loc["a b crowd*10", "b"]
    last = chart.curves[-1]
    assert last.xs == [1, 2, 10]
    assert [last.ys[2], last.low[2], last.high[2]] == list(row[["win_rate", "win_low", "win_high"]])
    assert lineup_charts(rows[rows["table"] == "a crowd*2"]) == {}


def test_a_varied_lineup_writes_its_images_and_a_later_plain_run_removes_them(space):
    space.run(format="lineup", lineup={"simple_minded": 1, "dummie": "1..2"}, games=3, trusted=True)
    folder = space.root / "leaderboard/cup"
    images = sorted(folder.glob("*.png"))
    assert sorted(re.findall(r'href="(\w+\.png)"', page(space))) == [path.name for path in images]
    assert len(images) == 3 and all(imread(path).std() > 0 for path in images)
    space.run(**PAIR)
    assert not list(folder.glob("*.png"))


@pytest.mark.filterwarnings("error")
def test_an_image_takes_marks_and_any_name(tmp_path):
    rows = results_of(
        tmp_path / "cup", lineup(table_of(a=1, crowd=1), table_of(a=1, crowd=3))
    ).tables
    chart = lineup_charts(rows)["win_rate"]
    write_png([chart], tmp_path / "plain.png")
    write_png([chart], tmp_path / "marked.png", [Curve("$\\nothing$ 機器", [2], [0.5])])
    plain, marked = (imread(tmp_path / name)[:, :900] for name in ("plain.png", "marked.png"))
    assert (plain != marked).any()


def test_thousands_of_different_faults_make_a_short_list(tmp_path):
    table = table_of(a=1, b=1)
    records = play(table, {"a": 25, "b": 25}, 6000, np.random.default_rng(1))
    records.faults += [SeatFault(n, 0, "crash", f"{n} " * 100) for n in range(0, 5998, 2)]
    records.faults.append(SeatFault(5998, 0, "timeout", "too slow"))
    assert published(write_store(tmp_path / "cup", {table: [records]})) == []
    markup = (tmp_path / "cup/index.html").read_text()
    assert len(markup) < 50_000
    assert re.search(
        "2,999 crash 1 timeout .* 2,998 other messages .* too slow", words(markup, "faults")
    )


@pytest.mark.parametrize("rank_by", ["rating", "score"])
def test_a_run_with_no_games_still_has_a_page(tmp_path, rank_by):
    facts = {"idle": ["a", "b"], "unloadable": {"a": "no class"}, "rank_by": rank_by}
    assert published(write_store(tmp_path / "cup", {}, **facts)) == []
    assert "a 1 load no class" in words((tmp_path / "cup/index.html").read_text(), "faults")


@pytest.mark.parametrize(("broken", "has_page"), [("chosen_replays", True), ("merits_of", False)])
def test_a_failure_to_draw_is_told_and_keeps_the_csvs(tmp_path, monkeypatch, broken, has_page):
    folder = write_store(tmp_path / "cup", lineup(table_of(a=1, b=1)))
    (folder / "index.html").write_text("an earlier run")
    monkeypatch.setattr(writing, broken, lambda *_: 1 / 0)
    (problem,) = published(folder)
    assert "run.log" in problem
    assert (tmp_path / "cup.csv").read_text().count("\n") == 3
    assert (folder / "index.html").exists() == has_page
    assert not has_page or problem in (folder / "index.html").read_text()


def test_a_legend_stands_beside_many_curves_with_whole_names_and_a_word_on_the_rest(
    tmp_path, monkeypatch
):
    from matplotlib.figure import Figure

    from arena.report.charts import Chart, Curve
    from arena.report.png import write_png

    figures, save = [], Figure.savefig
    monkeypatch.setattr(Figure, "savefig", lambda f, *a, **k: (figures.append(f), save(f, *a, **k)))
    for count, more in ((13, []), (20, ["and 4 more, in the CSV"])):
        names = [f"student_surname_{'w' * 40}_2026_v{n}" for n in range(count)]
        curves = [Curve(name, [1, 2], [n, n]) for n, name in enumerate(names)]
        write_png([Chart("Title", "copies", curves)], tmp_path / "chart.png")
        (axes,) = figures[-1].axes
        legend, frame = axes.get_legend().get_window_extent(), figures[-1].bbox
        assert axes.bbox.x1 <= legend.x0 and legend.x1 <= frame.x1 and legend.y0 >= 0
        texts = [text.get_text().replace("\n", "") for text in axes.get_legend().get_texts()]
        assert texts == names[:16] + more
        assert len({(line.get_color(), line.get_linestyle()) for line in axes.lines[:13]}) == 13
