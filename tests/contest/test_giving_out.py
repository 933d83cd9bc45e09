"""What the kit and the published folders hold, by markers planted in all that is private."""

import base64
import re
import zipfile
import zlib

import pytest
from contests import PigContest, files_under, rows_of
from course_sites import IN_TIME, Pupil, pig_bot, write_download
from own_games import AUCTION, HIDE, PARTNERS
from workspaces import Workspace

import arena
from arena.contest.kit import write_kit
from arena.contest.publishing import publish
from arena.errors import ArenaError
from arena.files import CURRENT_FOLDER
from arena.store.database import Store

TALKS_AND_CRASHES = """from arena import Bot
class Mine(Bot):  # CODE_OF_{0}_
    def act(self, view):
        print("LOG_OF_{0}_ <script>")
        if view.total in (9, 10, 11):
            raise ValueError("FAULT_OF_{0}_ </pre><script>")
        return "hold" if view.total >= {1} else "roll"
"""


def text_in(data):
    """With the replays in a page unpacked."""
    replays = re.findall(rb'<script type="text/plain"[^>]*>([^<]*)', data)
    parts = [data, *(zlib.decompress(base64.b64decode(replay)) for replay in replays)]
    return b"\n".join(parts).decode(errors="replace")


def all_text(folder):
    return "\n".join(
        f"{path.relative_to(folder)}\n{text_in(data)}" for path, data in files_under(folder).items()
    )


def unpacked_kit(cup, *baselines):
    with zipfile.ZipFile(write_kit(cup.file, CURRENT_FOLDER, baselines)) as kit:
        kit.extractall(folder := cup.root.parent / "entrant")
    return folder


@pytest.mark.parametrize("seed", [None, 918273645546])
def test_nothing_private_is_given_out_and_nobody_gets_anothers(space, seed):
    bots = ["all", {"name": "hold_at", "as": "tuned", "params": {"limit": 1777}}]
    cup = PigContest(space, seed=seed, bots=bots, baselines=["easy", "hard", "tuned"])
    space.write("bots/pig/hard.py", TALKS_AND_CRASHES.format("HARD", 20))
    pupils = [Pupil(n, f"Firstname{n}x", f"Lastname{n}x") for n in range(1, 6)]
    for p in pupils[:4]:
        code = "raise OSError('FAULT_OF_4_')\n" * (p.number == 4)
        p.attempts = [
            (IN_TIME, {f"{p.last}.py": code + TALKS_AND_CRASHES.format(p.number, 12 + p.number)})
        ]
    rows = cup.take(*write_download(space, "gradescope", pupils), latest=True).rows
    space.write("bots/pig/twin.py", TALKS_AND_CRASHES.format(1, 13))
    arena.run(cup.file)
    cup.grade()
    publish("cup", CURRENT_FOLDER, out := cup.root / "site")
    seeds = [seed] if seed else []
    for folder in ("leaderboard", "grades") if not seed else ():
        with Store(cup.root / folder / "cup", write=True) as store:
            seeds.append(store.secret_seed())

    def of(p):
        return [p.first, p.last, p.sid, p.email, f"OF_{p.number}_"]

    never = [*map(str, seeds), "OF_HARD", "OF_EASY", ": 1777", "copies of each", str(cup.root)]
    public, kit = all_text(out / "public"), all_text(unpacked_kit(cup))
    for marker in [*never, *(marker for p in pupils for marker in of(p))]:
        assert marker not in public and marker not in kit
    assert all(row.bot in public and row.bot not in kit for row in rows[:4])
    assert '"did":"crashed"' in public
    for target in re.findall(r'href="([^"#:]+)"', (out / "public/index.html").read_text()):
        assert (out / "public" / target).is_file()
    assert not any(p.last in all_text(cup.root / "leaderboard") for p in pupils)

    assert {path.name for path in (out / "private").iterdir()} == {row.bot for row in rows}
    for pupil, row in zip(pupils, rows):
        own = all_text(folder := out / "private" / row.bot)
        for marker in [*never, *(marker for p in pupils if p != pupil for marker in of(p))]:
            assert marker not in own
        assert (f"FAULT_OF_{pupil.number}_" in own) == (pupil.number < 5)
        if pupil.number < 4:
            assert f"LOG_OF_{pupil.number}_" in (folder / "log.txt").read_text()
            assert len(rows_of(folder / "results.csv")) == 6 and '"verdict"' in own
            assert (folder / "index.html").read_text().count("<script>") == 1


@pytest.mark.slow
def test_publishing_again_leaves_nothing_stale_and_touches_nothing_else(space):
    cup = PigContest(space)
    cup.hand_in({"ada": pig_bot(5), "ben": pig_bot(6)})
    arena.run(cup.file)
    mine = space.write("site/notes.txt", "mine")
    publish("cup", CURRENT_FOLDER, cup.root / "site")
    cup.hand_in({"ada": pig_bot(7)})
    done = publish("cup", CURRENT_FOLDER, cup.root / "site")
    assert "does not have the present entries of ada" in done.notices[0]
    assert [path.name for path in cup.root.glob("site/private/*")] == ["ada"] and mine.exists()
    space.write("web/public/index.html", "mine")
    cup.grade()
    for name, target, message in [
        ("cup", "web", "is there already"),
        ("cup", "leaderboard/site", "others could read"),
        ("grades/cup", "site", "not published"),
    ]:
        with pytest.raises(ArenaError, match=message):
            publish(name, CURRENT_FOLDER, cup.root / target)
    space.write("bots/pig/Ada_Real.py", pig_bot())
    arena.run(cup.file)
    with pytest.raises(ArenaError, match='"Ada_Real" has a student'):
        publish("cup", CURRENT_FOLDER, cup.root / "site")


def test_a_kit_has_the_contests_limits_and_only_the_baselines_that_are_named(space):
    cup = PigContest(space, limits={"move_ms": 77}, marks={"hard": {"share": 0.6, "points": 5}})
    entrant = Workspace(unpacked_kit(cup, "EASY"))
    assert "CODE_OF_EASY" in all_text(entrant.root) and "CODE_OF_HARD" not in all_text(entrant.root)
    assert "| `hard` | 60% | 5 |" in (entrant.root / "README.md").read_text()
    assert "(limit 77)" in entrant.cli("check", "my_bot", "--tournament", "cup").stdout
    with pytest.raises(ArenaError, match=r'"hrad" is not a baseline.*Did you mean "hard"'):
        unpacked_kit(cup, "hrad")


def test_a_whole_kit_that_comes_back_is_its_one_edited_bot(space):
    cup = PigContest(space)
    cup.hand_in({"ben": pig_bot()}, absent=["ada"])
    kit = unpacked_kit(cup, "easy").rename(cup.root / "inbox/ada")
    assert cup.take("inbox").rows[1].status == "failed"
    (kit / "bots/pig/my_bot.py").write_text(pig_bot(17, "EDITED"))
    assert cup.take("inbox").rows[1].status == "entered" and "EDITED" in cup.code_of("ada")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "keys"),
    [
        (None, {"game": {"name": "war", "max_rounds": 20}, "seats": 4, "openings": 2}),
        (None, {"game": "connect_four", "openings": "book.txt", "format": "ladder"}),
        (HIDE, {"roles": {"hider": ["uniform"], "seeker": "all"}}),
        (PARTNERS, {"seats": 4}),
        (AUCTION, {}),
    ],
    ids=["war", "connect_four", "roles", "teams", "unlisted"],
)
def test_the_commands_of_a_kits_instructions_run_in_it(space, text, keys):
    space.write("library/shared.py", "ANSWER = 42")
    space.write("tournaments/book.txt", "1 2\n3 3")
    if text:
        space.write("rules/own.py", f"import shared\n{text}")
    cup = PigContest(space, **{"game": "../rules/own.py", "baselines": None, "bots": None} | keys)
    entrant = Workspace(unpacked_kit(cup))
    page = (entrant.root / "README.md").read_text()
    check, compare, run = map(str.split, re.findall(r"^\$ arena (.*)", page, re.M))
    assert "passed" in entrant.cli(*check).stdout
    assert "Faults" not in entrant.cli(*compare, "--max-games=80").stdout
    assert "my_bot" in entrant.cli(*run, "--strict").stdout
