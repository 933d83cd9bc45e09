import pytest
from contests import PigContest, files_under, rows_of, statuses
from course_sites import (
    EARLY,
    IN_TIME,
    LATE,
    SITES,
    Pupil,
    as_csv,
    class_of_30,
    pig_bot,
    write_download,
    zipped,
)

from arena.errors import ArenaError

BROKEN = pig_bot("view.nothing", "BROKEN")


@pytest.fixture
def cup(space):
    return PigContest(space, limits={"move_ms": 100})


@pytest.mark.parametrize("site", SITES)
def test_a_class_of_30_gives_one_right_row_for_each_student(cup, site):
    pupils = class_of_30()
    download, roster = write_download(cup.space, site, pupils)
    done = cup.take(download, roster)
    assert [(row.id, row.status) for row in done.rows] == [
        (p.id_at(site), p.status) for p in pupils
    ]
    assert done.unmatched == [] and len({row.bot for row in done.rows}) == 30
    for pupil, row in zip(pupils, done.rows):
        assert pupil.why in row.note
        code = cup.code_of(row.bot)
        assert pupil.mark in code if pupil.status in ("entered", "late") else code is None
    assert not list(cup.root.parent.rglob("escaped.py"))
    assert not rows_of(cup.root / "contests/cup/import.csv")[26]["name"].startswith("=")

    before = files_under(cup.root / "bots")
    again = cup.take(download)
    same = {"entered": "unchanged", "late": "unchanged"}
    assert [row.status for row in again.rows] == [same.get(p.status, p.status) for p in pupils]
    assert files_under(cup.root / "bots") == before


def test_a_resubmission_replaces_the_entry_and_a_broken_one_does_not(cup):
    cup.hand_in({"ada": pig_bot(5, "FIRST"), "ben": pig_bot(6, "BEN")})
    done = cup.hand_in({"ada": pig_bot(7, "SECOND"), "ben": pig_bot(6, "BEN")})
    assert statuses(done) == {"ada": "entered", "ben": "unchanged"}
    done = cup.hand_in({"ada": BROKEN}, with_roster=False)
    assert statuses(done) == {"ada": "failed", "ben": "unchanged"}
    assert "upload 2 of 3 plays instead" in done.rows[0].note and "SECOND" in cup.code_of("ada")
    cup.hand_in({"ada": BROKEN}, with_roster=False, latest=True)
    assert "BROKEN" in cup.code_of("ada")
    kept = b"".join(files_under(cup.root / "contests/cup/entries").values())
    assert all(mark in kept for mark in (b"FIRST", b"SECOND", b"BROKEN"))
    assert sorted(p.stem for p in cup.root.glob("bots/pig/*")) == ["ada", "ben", "easy", "hard"]


@pytest.mark.parametrize("site", ["canvas", "blackboard", "gradescope"])
def test_the_result_is_the_same_however_often_and_in_whatever_order_one_imports(cup, site):
    attempts = [(EARLY, {"a.py": pig_bot(1, "OLD")}), (IN_TIME, {"a.py": pig_bot(2, "GOOD")})]
    pupil = Pupil(1, "A", "B", [*attempts, (LATE, {"a.py": BROKEN})])
    (row,) = cup.take(*write_download(cup.space, site, [pupil])).rows
    assert row.status == "failed" and "GOOD" in cup.code_of(row.bot)
    cup.take(*write_download(cup.space, site, [Pupil(1, "A", "B", attempts[:1])]))
    assert "GOOD" in cup.code_of(row.bot)


def test_a_dry_run_says_the_same_and_changes_nothing(cup):
    assert statuses(cup.hand_in({"ada": pig_bot()}, dry_run=True)) == {"ada": "entered"}
    assert not (cup.root / "contests").exists() and cup.code_of("ada") is None
    cup.hand_in({"ada": pig_bot(), "ben": pig_bot(3)})
    before = files_under(cup.root / "contests") | files_under(cup.root / "bots")
    done = cup.hand_in({"ada": BROKEN, "ben": pig_bot(3)}, dry_run=True)
    assert statuses(done) == {"ada": "failed", "ben": "unchanged"}
    assert files_under(cup.root / "contests") | files_under(cup.root / "bots") == before


def test_it_never_guesses_between_two_students_of_one_name(cup):
    roster = [["id", "name"], ["1", "Alex Kim"], ["2", "Kim, Alex"], ["3", "Bo Li"], ["4", "Cy Wu"]]
    cup.space.write("roster.csv", as_csv(roster))
    names = ["Alex Kim_1", "Bo Li_4", "Cy Wu_7", "Cy Wu_8", "Nobody Known_3"]
    files = {f"{name}_assignsubmission_file_/bot.py": pig_bot() for name in names}
    done = cup.take(cup.space.write("d.zip", zipped(files | {"notes.txt": ""})), "roster.csv")
    assert statuses(done) == {"1": "failed", "2": "failed", "3": "entered", "4": "failed"}
    assert "2 students share" in done.rows[0].note and "several of this name" in done.rows[3].note
    assert {name.split("_")[0] for name in done.unmatched} == {
        "Alex Kim",
        "Cy Wu",
        "Nobody Known",
        "notes.txt",
    }
    cup.space.write("settled/2_mine.py", pig_bot())
    assert statuses(cup.take("settled")) == {
        "1": "failed",
        "2": "entered",
        "3": "unchanged",
        "4": "failed",
    }


def test_a_namesake_who_is_not_on_the_roster_is_not_taken_for_the_student(cup):
    pupils = [Pupil(n, "Alex", "Kim", [(IN_TIME, {"a.py": pig_bot()})]) for n in (1, 2)]
    other = Pupil(3, "Bo", "Li", [(IN_TIME, {"a.py": pig_bot()})])
    download, _ = write_download(cup.space, "canvas", [pupils[1], other])
    download = download.rename(cup.root / "kept.zip")
    done = cup.take(download, write_download(cup.space, "canvas", [pupils[0], other])[1])
    assert list(statuses(done).values()) == ["missing", "entered"]
    assert "another id" in done.unmatched[0]


def test_a_username_that_ends_another_is_not_taken_for_it(cup):
    cup.space.write("roster.csv", "id,name\nann,Ann A\nbo,Bo B\ncy,Cy C\n")
    for layout in ("hw_1_{}_attempt_2020-01-01-00-00-00_a.py", "hw-1-{}/a.py"):
        users = ["jo" + layout[2] + "ann", "bo", "cy"]
        download = cup.space.write("d.zip", zipped({layout.format(u): pig_bot() for u in users}))
        done = cup.take(download, "roster.csv", dry_run=True)
        assert statuses(done) == {"ann": "missing", "bo": "entered", "cy": "entered"}
        assert len(done.unmatched) == 1


def test_canvas_repeats_are_the_names_that_code_imports(cup):
    uuid = "0b9f2c1e-5a4d-4e7b-9c3a-1f2e3d4c5b6a"
    files = {
        "doe_7_100_bot.py": pig_bot("utils.LIMIT", top="import utils"),
        "doe_7_101_utils.py": "",
        "doe_7_250_utils-1.py": "broken(",
        f"doe_7_300_utils-2-{uuid}.py": "LIMIT = 17",
        "roe_8_text.html": "<p>see my mail</p>",
        "anon_9_400_bot.py": pig_bot(),
    }
    done = cup.take(cup.space.write("d.zip", zipped(files)))
    assert statuses(done) == {"7": "entered", "8": "failed"} and "text.html" in done.rows[1].note
    assert (cup.root / "bots/pig" / done.rows[0].bot / "utils.py").read_text() == "LIMIT = 17"
    assert done.unmatched == ["anon_9_400_bot.py"]


@pytest.mark.parametrize("site", SITES)
def test_a_roster_that_comes_later_keeps_each_students_bot(cup, site):
    pupils = [Pupil(n, "Alex", "Kim", [(IN_TIME, {"a.py": pig_bot(n)})]) for n in (1, 2)]
    download, roster = write_download(cup.space, site, [*pupils, Pupil(3, "Bo", "Li")])
    without = cup.take(download)
    assert "no roster" in without.notices[0]
    done = cup.take(download, roster)
    assert [row.status for row in done.rows] == ["unchanged", "unchanged", "missing"]
    assert {row.bot for row in without.rows} == {row.bot for row in done.rows[:2]}


def test_an_extension_moves_one_students_deadline(cup):
    pupils = [Pupil(n, "A", f"B{n}", [(LATE, {"a.py": pig_bot()})]) for n in (1, 2, 3)]
    download, _ = write_download(cup.space, "blackboard", pupils)
    rows = zip(pupils, ["", "2020-03-01 17:01", "1 March 2020 17:00"])
    roster = as_csv([["id", "name", "deadline"], *([p.user, p.name, until] for p, until in rows)])
    cup.space.write("roster.csv", roster)
    assert list(statuses(cup.take(download, "roster.csv")).values()) == ["late", "entered", "late"]


def test_the_same_code_handed_in_again_is_not_late(cup):
    pupil = Pupil(1, "A", "B", [(time, {"a.py": pig_bot()}) for time in (IN_TIME, LATE)])
    for site in ("canvas", "blackboard"):
        done = cup.take(*write_download(cup.space, site, [pupil]), dry_run=True)
        assert done.rows[0].status == "entered"


def test_a_new_roster_renames_and_withdraws_bots(cup):
    cup.hand_in({"ada": pig_bot(5, "ADA"), "ben": pig_bot(6, "BEN"), "cy": pig_bot(7, "CY")})
    cup.space.write("roster.csv", "id,name,alias\nada,Real Ada,ada\nben,Real Ben,Ada's twin\n")
    done = cup.take("inbox", "roster.csv")
    assert "Real Cy" in done.notices[0] and "cy.py" in done.unmatched
    assert "ADA" in cup.code_of("ada") and "BEN" in cup.code_of("Ada_s_twin")
    assert cup.code_of("ben") is None and cup.code_of("cy") is None
    cup.space.write("roster.csv", "id,name,alias\nada,Real Ada,ben\n")
    with pytest.raises(ArenaError, match='"ben" is, or has been, another entrant'):
        cup.take("inbox", "roster.csv")


@pytest.mark.parametrize("alias", ["easy", "Uniform"])
def test_an_alias_cannot_take_another_bots_place(cup, alias):
    with pytest.raises(ArenaError, match=rf'roster.csv:2: the alias "{alias}" is the name of an'):
        cup.hand_in({alias: pig_bot()})
    assert "CODE_OF_EASY" in cup.code_of("easy")


def test_a_second_contest_replaces_the_entries_in_bots_and_keeps_its_own_grades(cup):
    cup.space.write("roster.csv", "id,name\ns1,Ada A\ns2,Ben B\n")
    cup.space.write("one/s1.py", pig_bot(20, "ONE")), cup.space.write("one/s2.py", pig_bot(9))
    first = cup.take("one", "roster.csv")
    _, before = cup.grade()
    cup.set(name="second")
    cup.space.write("two/s1.py", pig_bot(1, "TWO"))
    second = cup.take("two", "roster.csv")
    assert [row.bot for row in first.rows] == [row.bot for row in second.rows]
    assert "TWO" in cup.code_of(first.rows[0].bot) and cup.code_of(first.rows[1].bot) is None
    cup.set(name=None)
    assert cup.grade()[1] == before


def test_an_entry_is_checked_in_the_sandbox_even_if_the_file_is_trusted(cup):
    cup.set(trusted=True)
    escape = pig_bot(top=f"open({str(cup.root / 'escaped')!r}, 'w')")
    done = cup.hand_in({"ada": escape}, latest=True)
    assert statuses(done) == {"ada": "failed"} and "no sandbox" in done.notices[-1]
    assert cup.grade()[1]["ada"]["easy_verdict"] == "no_bot"
    assert not (cup.root / "escaped").exists()


def test_a_failed_entry_is_checked_again_under_new_limits(cup):
    slow = pig_bot(top="import time\nwhile time.process_time() < 0.5: pass")
    cup.set(limits={"load_ms": 50})
    assert statuses(cup.hand_in({"ada": slow})) == {"ada": "failed"}
    cup.set(limits=None)
    assert statuses(cup.take("inbox")) == {"ada": "entered"}


def test_it_says_when_a_run_would_leave_entries_out(cup):
    cup.set(bots=["easy", "hard"])
    assert "arena run would leave out ada" in cup.hand_in({"ada": pig_bot()}).notices[-1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"PK half a file", "not downloaded whole"),
        (zipped({"__MACOSX/x": ""}), "holds no files"),
        (zipped({"who.py": ""}), "nothing in the download could be matched"),
        (zipped({"submission_1/a.py": ""}), "no submission_metadata.yml"),
    ],
    ids=range(4),
)
def test_a_download_that_is_none_changes_nothing(cup, content, message):
    cup.hand_in({"ada": pig_bot()})
    cup.space.write("roster.csv", "id,name\nzed,Z Z\n")
    with pytest.raises(ArenaError, match=message):
        cup.take(cup.space.write("d.zip", content), "roster.csv")
    assert statuses(cup.take("inbox")) == {"ada": "unchanged"}


def test_links_and_paths_of_the_download_itself_fail_only_their_student(cup):
    secret = cup.space.write("secret.py", pig_bot(mark="SECRET"))
    cup.hand_in({"ada": pig_bot()}, absent=["ben", "cy"])
    (cup.root / "inbox/ben.py").symlink_to(secret)
    (cup.root / "inbox/cy").symlink_to(cup.root / "bots/pig")
    assert statuses(cup.take("inbox")) == {"ada": "unchanged", "ben": "failed", "cy": "failed"}
    files = {"ada.py": pig_bot(), "ben/../../x.py": pig_bot(), "/cy.py": "", "../cy.py": ""}
    done = cup.take(cup.space.write("d.zip", zipped(files)))
    assert "leads outside" in done.rows[1].note and done.unmatched == ["/cy.py", "../cy.py"]
    assert b"SECRET" not in b"".join(files_under(cup.root / "contests").values())


def test_an_id_that_is_canvass_only_by_chance_takes_nobodys_place(cup):
    files = {"leeann_79_53_a.py": pig_bot(5, "ANN"), "okriben_4_56_a.py": pig_bot(6, "BEN")}
    cup.space.write("r.csv", "id,name\n4,Ann Lee\n")
    (row,) = cup.take(cup.space.write("d.zip", zipped(files)), "r.csv").rows
    assert "ANN" in cup.code_of(row.bot)


def test_the_right_roster_takes_back_what_a_wrong_one_gave(cup):
    download = cup.space.write("d.zip", zipped({"x_4_56_a.py": pig_bot(6, "BEN")}))
    cup.space.write("r.csv", "id,name\n4,Ann Lee\n")
    cup.take(download, "r.csv")
    cup.space.write("r.csv", 'Student,ID,SIS User ID\n"Lee, Ann",79,4\n"Okri, Ben",4,9\n')
    ann, ben = cup.take(download, "r.csv").rows
    assert cup.code_of(ann.bot) is None and "BEN" in cup.code_of(ben.bot)


def test_entries_follow_their_students_when_a_roster_is_numbered_anew(cup):
    cup.space.write("r.csv", "id,name\n1,Al A\n2,Bo B\n")
    cup.space.write("d/1.py", pig_bot(5, "AL")), cup.space.write("d/2.py", pig_bot(6, "BO"))
    cup.take("d", "r.csv")
    cup.space.write("r.csv", "id,name\n1,Aa New\n2,Al A\n3,Bo B\n")
    cup.space.write("e/Aa New.py", BROKEN)
    al, bo, new = (cup.code_of(row.bot) for row in cup.take("e", "r.csv").rows)
    assert new is None and "AL" in al and "BO" in bo


@pytest.mark.parametrize("name", ["2_final_Al_A.py", "final_s14.py", "ben_okri.py"])
def test_a_file_name_that_mentions_two_students_is_a_doubt(cup, name):
    rows = "1,Al A,ben\n2,Bo B,\ns13,Cy C,final\ns14,Ben Okri,\n"
    cup.space.write("r.csv", f"id,name,alias\n{rows}"), cup.space.write(f"d/{name}", pig_bot())
    assert sorted(statuses(cup.take("d", "r.csv")).values()) == ["failed"] * 2 + ["missing"] * 2


@pytest.mark.parametrize(
    ("name", "status"), [("final.py", "failed"), ("final.7z", "failed"), ("essay.pdf", "entered")]
)
def test_a_later_file_that_is_no_bot_is_neither_ignored_nor_makes_the_bot_late(cup, name, status):
    files = {"al_1_100_my_bot.py": pig_bot(), f"al_LATE_1_900_{name}": "class MyBot: pass"}
    download = cup.space.write("d.zip", zipped(files))
    assert statuses(cup.take(download)) == {"1": status}
    cup.take(download)
    row = cup.grade()[1]["1"]
    assert row["late"] == "no" and (name in row["note"]) == (status == "failed")


def test_work_that_is_settled_by_hand_keeps_its_late_mark_and_stays(cup):
    files = {"bo_LATE_2_200_a.py": pig_bot(5, "A"), "bo_LATE_2_201_b.py": pig_bot(6)}
    cup.take(download := cup.space.write("d.zip", zipped(files)))
    cup.space.write("fix/2.py", files["bo_LATE_2_200_a.py"])
    assert statuses(cup.take("fix")) == {"2": "late"}
    assert statuses(cup.take(download)) == {"2": "unchanged"}
