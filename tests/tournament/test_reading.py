import unicodedata

import pytest

from arena import ArenaError
from arena.files import CURRENT_FOLDER
from arena.tournament.reading import read_tournament

CLEAN = """\
game: {name: war, max_rounds: 500}
format: round_robin
bots: [no, 007, NA, Zoë]
games: 10000
seed: 10
trusted: true
limits: {move_ms: 200, game_ms: 200}
"""
AS_TYPED = {
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "old mac": CLEAN.replace("\n", "\r").encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 with no bom": CLEAN.encode("utf-16-be"),
    "windows-1252": CLEAN.encode("cp1252"),
    "decomposed": unicodedata.normalize("NFD", CLEAN),
    "comments": "# mine\n---\n" + CLEAN.replace("\n", "  # note\n") + "...\n",
    "trailing tabs": CLEAN.replace("\n", "\t\n"),
    "anchors": CLEAN.replace("move_ms: 200, game_ms: 200", "move_ms: &t 200, game_ms: *t"),
    "merge": CLEAN.replace("move_ms: 200,", "<<: {move_ms: 200, game_ms: 1},"),
    "spelling": CLEAN.replace("format: round_robin", "Format: Round-Robin").replace("war", "WAR"),
    "underscores": CLEAN.replace("10000", "10_000"),
    "exponent": CLEAN.replace("10000", "1e4").replace("500", "5e2"),
    "grouped": CLEAN.replace("10000", "10,000"),
    "quoted": CLEAN.replace("10000", '"10000"').replace("500", "'500'").replace("true", '"Yes"'),
    "curly quotes": CLEAN.replace("NA", "“NA”"),
    "leading zero": CLEAN.replace("seed: 10", "seed: 010"),
    "suffixes": CLEAN.replace("007", "007.py").replace("NA", "na.PY"),
    "no brackets": CLEAN.replace("[", "").replace("]", ""),
    "fenced": f"```yaml\n{CLEAN}```\n",
    "empty key": CLEAN + "workers:\n",
}


@pytest.fixture
def read(space):
    for name in ("no", "007", "NA", "Zoë"):
        space.bot(name)

    def read(content):
        space.write("my cups/cup.yaml", content)
        return read_tournament("my cups/cup.yaml", CURRENT_FOLDER)

    return read


@pytest.mark.parametrize("how", AS_TYPED)
def test_a_file_as_people_type_it_reads_as_the_clean_one(read, how):
    t = read(AS_TYPED[how])
    assert [entry.name for entry in t.bots] == ["no", "007", "NA", "Zoë"]
    assert (t.game.name, t.game.max_rounds, t.format.name) == ("war", 500, "round_robin")
    assert (t.games, t.seed, t.trusted, t.limits.move_ms, t.limits.game_ms) == (
        10_000,
        10,
        True,
        200,
        200,
    )


BOMB = "game: war\nbots:\n- &a0 [x, x]\n" + "".join(
    f"- &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)
)
LINEUP = "game: war\nformat: lineup\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("game: war\nseets: 5", r':2: unknown key "seets".*Did you mean "seats"'),
        ("game: war\ngames: 5\ngames: 6", r':3: the key "games" is given twice \(first on line 2'),
        ("game: war\nrank_by: wins\nRank-By: wins", r':3: the key "rank_by" is given twice'),
        (
            "game: war\nbots:\n- no\n- simple_mined",
            r':4: no bot named.*Did you mean "simple_minded"',
        ),
        ("game: war\nbots: [no, NO]", r':2: "no" is entered twice'),
        ("game: war\nbots: [all, {name: lowest, as: NA}]", r':2: "NA" is already the name'),
        ("game: war\nbots: [no, {name: NA, as: =1+1}]", r':2: "=1\+1" cannot name a bot'),
        ("game: war\nseats: 5", r":2: 5 seats need at least 5 different bots, and there are 4"),
        ("game: pig\nseats: 3", r":2: pig takes 2 seats, not 3"),
        ("game: war\ngames: 0", r":2: games must be a whole number from 1"),
        ("game: war\ngames: 2.5", r':2: games must be a whole number.*"2.5"'),
        ("game: war\ntrusted: maybe", r":2: trusted must be true or false"),
        ("game: war\nformat: swis", r':2: format cannot be "swis". Did you mean "swiss"'),
        ("game: wra", r':1: no game named "wra". Did you mean "war"'),
        ("game:\n  name: war\n  max_round: 5", r':3: war has no option.*Did you mean "max_rounds"'),
        ("game:\n  name: war\n  max_rounds: 0", r":3: war: max_rounds must be"),
        ("game: war\nmove_ms: 5", r':2: "move_ms" belongs under limits'),
        ("game: war\nmax_rounds: 5", r':2: "max_rounds" belongs under game'),
        ("game: war\nbots: [no, literal]", r':2: .*Did you mean "simple_minded_literal"'),
        ("games: 5", r':1: the key "game" is missing'),
        ("game: war\nname: ../up", r':2: "../up" cannot name results'),
        ("game: war\nlimits:\n\tmove_ms: 5", r":3: not valid YAML.*Indent with spaces"),
        ("game: war\nbots: [no, NA\ngames: 5", r":2: not valid YAML"),
        ("game: war\nlimits: {move_ms:5}", r":2: .*Put a space after the colon"),
        ("game: war\nlineup: {no: 2}", r':2: .*Add "format: lineup"'),
        (LINEUP + "lineup: {no: 9..2}", r":3: a bot's copies must be"),
        (LINEUP + "lineup: {no: 1}", r":3: war takes 2 to 500 seats, not 1"),
        (LINEUP + "lineup: {no: 3}\nstop_early: yes", r":4: stop_early needs two different bots"),
        (
            "game: pig\nbots: [uniform, mcts]\nstop_early: yes",
            r":3: stop_early needs a game in which",
        ),
        ("", r":1: the file is empty"),
        ("game: war\n---\ngame: pig", r":3: a second document"),
        ("game: war\nbots: &a [*a]", r":2: \*a has no finished &a"),
        pytest.param(BOMB, r"more than 50,000 values", id="aliases"),
        pytest.param("game: " + "[" * 300, r":1: nested more than", id="nesting"),
        pytest.param("#" * 1_000_001, r"larger than the limit", id="size"),
        (LINEUP + "lineup: {no: 1..99, NA: 1..99, 007: 1..99}", r":3: this makes 970,299 tables"),
    ],
)
def test_a_mistake_gets_its_line_and_a_cure(read, text, message):
    with pytest.raises(ArenaError, match=rf"^my cups/cup.yaml.*{message}"):
        read(text)


def test_forty_bots_at_ten_seats_are_pointed_to_balanced(space):
    for number in range(40):
        space.bot(f"b{number}")
    done = space.cli("run", space.tournament(seats=10), code=2)
    assert "847,660,528 tables" in done.stderr and "format: balanced" in done.stderr
    assert "Traceback" not in done.stderr and not (space.root / "leaderboard").exists()


def test_names_are_looked_up_in_order_and_all_is_the_workspaces_own(space):
    for path in (
        "war/lowest",
        "lowest",
        "loose",
        "any/loose",
        "any/general",
        "war/_private",
        "war/.hid",
    ):
        space.write(f"bots/{path}.py", "raise SystemExit('listing never runs this')")
    space.write("bots/war/My Bot (2).py", "")
    t = read_tournament(
        {"name": "x", "game": "war", "bots": ["all", "general", "dummie"]}, CURRENT_FOLDER
    )
    assert {entry.name: entry.source.shown for entry in t.bots} == {
        "loose": "bots/loose.py",
        "lowest": "bots/war/lowest.py",
        "My_Bot_2": "bots/war/My Bot (2).py",
        "general": "bots/any/general.py",
        "dummie": "bots/war/dummie.py",
    }


def test_two_files_with_one_name_are_refused(space):
    space.bot("twin")
    space.write("bots/war/Twin/bot.py", "")
    with pytest.raises(ArenaError, match="have the same name"):
        read_tournament({"name": "x", "game": "war"}, CURRENT_FOLDER)


def test_a_lineup_takes_aliases_ranges_lists_and_params_from_a_file(read, space):
    space.write("my cups/tuned.yaml", "playouts: 5\n")
    t = read(
        LINEUP + "bots: [{name: mcts, as: m5, params: tuned.yaml}]\nlineup: {m5: 1, no: [7, 1..3]}"
    )
    assert [(e.name, e.params) for e in t.bots] == [("m5", {"playouts": 5}), ("no", {})]
    assert t.format.copies == ((1,), (1, 2, 3, 7))
