import csv
import io
import random

import numpy as np
import pytest
from contests import PigContest, rows_of
from course_sites import IN_TIME, SITES, Pupil, pig_bot, write_download
from own_games import HIDE
from workspaces import bot_text

import arena
from arena.analysis.shares import interval
from arena.contest.similarity import alike_pairs
from arena.contest.starting import starter_text
from arena.errors import ArenaError

MARKS = {"easy": {"share": 0.7, "points": 40}, "hard": {"share": "30%", "points": 2.5}}
RANDOM = pig_bot("self.rng.randrange(30)")
REMEMBERS = pig_bot("SEEN.append(0) or len(SEEN) % 25", top="SEEN = []")


@pytest.fixture
def cup(space):
    return PigContest(space, marks=MARKS, games=60, seed=5)


def results(row):
    return {key: value for key, value in row.items() if key not in ("id", "name", "bot")}


def test_the_sheet_has_a_row_for_everyone_and_agrees_with_the_games(cup):
    cup.hand_in({"ada": pig_bot(21), "ben": pig_bot(1), "cy": "broken("}, absent=["di"])
    _, rows = cup.grade()
    columns = [f"{b}_{c}" for b in ("easy", "hard") for c in ("share", "low", "high", "verdict")]
    assert list(rows["ada"]) == ["id", "name", "bot", "late", "faults", "note", "points", *columns]
    assert [(r["points"], r["easy_verdict"], r["hard_verdict"]) for r in rows.values()] == [
        ("42.5", "beats", "undecided"),
        ("0", "undecided", "loses"),
        ("0", "no_bot", "no_bot"),
        ("0", "no_bot", "no_bot"),
    ]
    assert (
        "SyntaxError" in rows["cy"]["note"] and rows["di"]["note"] == "nothing of theirs was found"
    )
    games = list(csv.DictReader(io.StringIO(cup.space.cli("export", "grades/cup").stdout)))
    own = [game for game in games if (game["bot"], game["table"]) == ("ada", "ada easy")]
    assert len(own) == 60 and sum(game["seat"] == "0" for game in own) == 30
    assert rows["ada"]["easy_share"] == f"{sum(game['place'] == '1' for game in own) / 60:.4f}"
    assert not (cup.root / "leaderboard").exists()


@pytest.mark.parametrize("seed", [None, 5])
def test_equal_bots_get_equal_grades_and_no_entry_changes_another(cup, seed):
    cup.space.write("bots/pig/hard.py", REMEMBERS)
    cup.set(workers=2, seed=seed)
    bots = {"aaa": RANDOM, "zzz": f"{RANDOM}# mine", "early": REMEMBERS, "worm": f"{REMEMBERS}#"}
    cup.hand_in(bots)
    _, rows = cup.grade()
    assert results(rows["aaa"]) == results(rows["zzz"]) and rows["aaa"]["hard_share"]
    assert results(rows["early"]) == results(rows["worm"])
    cup.hand_in(bots | {"early": pig_bot(3), "newcomer": f"{RANDOM}# new"})
    done, after = cup.grade()
    assert (done.played, done.reused) == (2 * 2 * 60, 3 * 2 * 60)
    assert after["aaa"] == rows["aaa"] and results(after["newcomer"]) == results(rows["aaa"])


@pytest.mark.slow
def test_the_graded_deals_are_not_the_leaderboards(cup):
    cup.hand_in({"ada": pig_bot(15)})
    done, _ = cup.grade()
    assert any('has a "seed"' in notice for notice in done.notices)
    arena.run(cup.file)
    graded, ranked = (
        [line for line in cup.space.cli("export", name).stdout.splitlines() if "ada easy" in line]
        for name in ("grades/cup", "cup")
    )
    assert len(graded) == len(ranked) and graded != ranked


@pytest.mark.slow
def test_a_graded_game_can_be_replayed_and_stepped_through_for_an_appeal(cup):
    cup.hand_in({"ada": pig_bot("self.rng.randrange(30) + 0 // (view.total != 11)")}, latest=True)
    row = cup.grade()[1]["ada"]
    game = row["note"].partition("in game ")[2].partition(":")[0]
    assert (
        int(row["faults"]) > 0
        and "ZeroDivisionError" in cup.space.cli("replay", "grades/cup", game).stdout
    )
    told = cup.space.cli("replay", "grades/cup", game, "--debug", "ada", code=1)
    assert "ZeroDivisionError" in told.stderr and "now plays" not in told.stdout


def test_an_earlier_run_is_graded_with_the_bots_that_it_had(cup):
    cup.hand_in({"ada": pig_bot(20)}, absent=["ben"])
    arena.run(cup.file)
    _, then = cup.grade()
    cup.hand_in({"ada": pig_bot(1), "ben": pig_bot(9)})
    assert cup.grade()[1]["ada"] != then["ada"]
    done, rows = cup.grade(run=1)
    assert (
        rows["ada"] == then["ada"] and rows["ben"]["easy_verdict"] == "no_bot" and not done.played
    )
    assert rows_of(done.folder / "runs/1.csv") == list(then.values())


def test_a_bot_that_was_changed_by_hand_is_pointed_out(cup):
    cup.hand_in({"ada": pig_bot(20)})
    cup.space.write("bots/pig/ada.py", pig_bot(1))
    assert "was not imported" in cup.grade()[1]["ada"]["note"]


def test_a_baseline_that_fails_is_never_a_silent_gift(cup):
    cup.hand_in({"ada": pig_bot()})
    cup.space.write("bots/pig/hard.py", pig_bot("1 / 0"))
    done, rows = cup.grade()
    assert "hard had" in rows["ada"]["note"] and "The baseline hard had" in done.notices[0]
    cup.space.write("bots/pig/hard.py", "broken(")
    with pytest.raises(ArenaError, match="the baseline hard could not load"):
        cup.grade()


def test_games_that_repeat_count_once_in_the_interval_but_faults_do_not(space):
    cup = PigContest(space, game={"name": "war", "max_rounds": 50}, baselines=["simple_minded"])
    space.bot("low", "return min(view.hand)"), space.bot("crashes", "return 1 / 0")
    done, rows = cup.grade()
    assert rows["low"]["simple_minded_verdict"] == "undecided" and "repeat" in rows["low"]["note"]
    assert any("openings" in notice for notice in done.notices)
    assert rows["crashes"]["simple_minded_verdict"] == "loses" and rows["low"]["points"] == ""


def test_at_a_larger_table_a_baseline_takes_all_the_other_seats(space):
    cup = PigContest(space, game={"name": "war", "max_rounds": 30}, baselines=["dummie"], seats=3)
    cup.hand_in({"ada": bot_text("return max(view.hand)")})
    done, _ = cup.grade()
    assert done.played == 21 and "ada dummie*2" in space.cli("export", "grades/cup").stdout


def test_with_roles_a_student_meets_the_baselines_of_the_other_role(space):
    space.write("tournaments/hide.py", HIDE)
    for name in ("seeks", "hides"):
        space.bot(name, "return self.rng.choice(view.legal_actions)", game="hide")
    roles = {"hider": "all", "seeker": ["seeks"]}
    cup = PigContest(space, game="hide.py", baselines=["seeks", "hides"], bots=None, roles=roles)
    cup.hand_in({"ada": bot_text("assert view.seat == 0\nreturn view.legal_actions[0]")})
    row = cup.grade()[1]["ada"]
    assert row["seeks_share"] and row["faults"] == "0" and row["hides_verdict"] == "no_bot"


@pytest.mark.parametrize("site", SITES[:4])
@pytest.mark.slow
def test_the_gradebook_is_the_sites_own_file_with_one_column_filled(cup, site):
    pupils = [Pupil(n, "Alex", "Kim", [(IN_TIME, {"a.py": pig_bot(n)})]) for n in (21, 1)]
    download, roster = write_download(cup.space, site, pupils)
    cup.take(download, roster)
    write_download(cup.space, site, [Pupil(5, "No", "Body"), *reversed(pupils)])
    done, _ = cup.grade(gradebook=(roster, "grade" if site == "moodle" else "Cup"))
    before, after = (
        list(csv.reader(io.StringIO(path.read_text("utf-8").replace("\ufeff", "BOM,"))))
        for path in (cup.root / roster, done.folder / "gradebook.csv")
    )
    changed = [
        (new, row)
        for old, row in zip(before, after, strict=True)
        for a, new in zip(old, row, strict=True)
        if a != new
    ]
    assert [new for new, _ in changed] == ["0", "42.5"] and pupils[0].id_at(site) in changed[1][1]
    assert "Body" in done.notices[-1]


@pytest.mark.parametrize(
    ("keys", "column", "message"),
    [
        ({"baselines": None, "marks": None}, None, "names no baselines"),
        ({"marks": None}, "x", "has no marks"),
        ({}, "Cupp", 'no column is headed "Cupp"'),
        ({}, "name", "says who a student is"),
        ({"marks": {"esay": MARKS["easy"]}}, None, 'not a baseline. Did you mean "easy"'),
        ({"marks": {"easy": {"share": 70, "points": 1}}}, None, "share must be from 0 to 1"),
        ({"marks": {"easy": {"share": 1}}}, None, "a mark needs a share and its points"),
        ({"deadline": "next week"}, None, r"cup.yaml:\d+: .*not a date"),
    ],
)
def test_bad_terms_are_refused_before_a_game_is_played(cup, keys, column, message):
    cup.space.write("bots/pig/ada.py", pig_bot())
    cup.space.write("book.csv", "id,name,Cup\nada,ada,\n")
    cup.set(**keys)
    with pytest.raises(ArenaError, match=message):
        cup.grade(gradebook=column and ("book.csv", column))
    assert not (cup.root / "grades").exists()


@pytest.mark.parametrize("luck", [0, 0.5, 1])
@pytest.mark.parametrize("share", [0.1, 0.5, 0.7, 0.95])
def test_the_interval_holds_the_true_share_whatever_a_deals_games_have_in_common(share, luck):
    rng = np.random.default_rng(1)
    first, second = rng.random((2, 2000, 50)) < share
    by_deal = (first * 1.0 + np.where(rng.random((2000, 50)) < luck, first, second)) / 2
    held = np.mean([low <= share <= high for low, high in (interval(d, 2) for d in by_deal)])
    assert 0.93 <= held <= 0.99


ORIGINAL = """
    def act(self, view):
        best, value = None, -1
        for action in view.legal_actions:
            gain = self.worth(action, view.total) + 0.25 * max(view.total, 3)
            if gain > value and not (action == "hold" and view.total < 4):
                best, value = action, gain
        return best

    def worth(self, action, total):
        return total if action == "hold" else sum(total + n for n in range(2, 7)) / 6
"""


def test_alike_code_is_found_through_new_names_and_not_through_the_starter(space):
    starter = starter_text("MyBot", arena.load_game("pig"), 2)
    original = f"from arena import Bot\nclass A(Bot):{ORIGINAL}"
    disguised = '"""All mine."""\n' + original.replace('"hold"', "'hold'").replace(
        "return best", "return (best)  # ok"
    )
    for old, new in {
        "best": "b",
        "gain": "g",
        "worth": "score",
        "value": "top",
        "A(": "Z(",
    }.items():
        disguised = disguised.replace(old, new)
    rng = random.Random(1)
    padding = "".join(f"X{n} = {[rng.random() for _ in range(9)]}\n" for n in range(30))
    own = [starter.replace("self.rng.choice(view", f"{word}(view") for word in ("min", "max")]
    codes = [
        original,
        disguised,
        original + padding,
        *own,
        starter,
        starter,
        pig_bot(20),
        pig_bot(25),
    ]
    paths = [str(space.write(f"{n}.py", code)) for n, code in enumerate(codes)]
    pairs = alike_pairs(paths, [starter.encode()])
    assert [pair[:3] for pair in pairs] == [(0, 1, 1), (0, 2, 1), (1, 2, 1)]
    assert (5, 6) in [pair[:2] for pair in alike_pairs(paths, [])]


def test_partners_both_get_their_entry_and_are_not_listed_as_alike(cup):
    code = f"from arena import Bot\nclass A(Bot):{ORIGINAL}"
    for repository in ("red-team", "cy"):
        cup.space.write(f"hw-submissions/hw-{repository}/bot.py", code)
    rows = "a,ada,Ada,Red Team\nb,ben,Ben,Red Team\nc,cy,Cy,\n"
    cup.space.write("roster.csv", f"identifier,github_username,name,group_name\n{rows}")
    cup.take("hw-submissions", "roster.csv")
    done, rows = cup.grade()
    assert results(rows["a"]) == results(rows["b"]) and rows["a"]["easy_share"]
    similar = rows_of(done.folder / "similar.csv")
    assert [(row["id_a"], row["id_b"]) for row in similar] == [("a", "c"), ("b", "c")]


def test_a_row_of_the_gradebook_gets_its_own_points_and_not_a_namesakes(cup):
    cup.space.write("r.csv", "id,name\n5,Wei Zhang\n6,Wei Zhang\n")
    cup.space.write("d/5.py", pig_bot(1)), cup.space.write("d/6.py", pig_bot(21))
    cup.take("d", "r.csv")
    cup.space.write("b.csv", 'Student,ID,SIS User ID,HW\n"Zhang, Wei",6,5,\n"Zhang, Wei",88,6,\n')
    done, _ = cup.grade(gradebook=("b.csv", "HW"))
    assert [row["HW"] for row in rows_of(done.folder / "gradebook.csv")] == ["0", "42.5"]


def test_an_earlier_run_is_its_students_own_after_their_aliases_change(cup):
    cup.hand_in({"ada": pig_bot(21), "ben": pig_bot(1)})
    arena.run(cup.file)
    cup.space.write("r.csv", "id,name,alias\nada,Real Ada,one\nben,Real Ben,two\n")
    cup.space.write("d/Real Ada.py", pig_bot(21))
    cup.take("d", "r.csv")
    assert [row["points"] for row in cup.grade(run=1)[1].values()] == ["42.5", "0"]
