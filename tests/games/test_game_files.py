"""Matrices and trees, from YAML and from Gambit's formats."""

import codecs
import pickle
from collections import Counter
from fractions import Fraction
from itertools import product
from random import Random

import pytest

from arena import ArenaError, MatrixView, load_game
from arena.games.conformance import check_game
from arena.plugins.finding import shipped

GAMES = shipped("tournaments") / "games"
EFG = 'EFG 2 R "A bluff" { "X" "Y" }\n'
BLUFF = (
    EFG
    + r"""
"A comment with a \"quote\",
on two lines"
c "" 1 "" { "high" 1/2 "low" .5 } 1 "ante" { -1, 1 }
p "" 1 1 "high" { "hold" } 0
p "" 2 1 "" { "fold" "see" } 0
t "" 2 "" { 11, -11 }
t "" 3 "" { 31 -31 }
p "" 1 2 "low" { "fold" "hold" } 0
t "" 4 "" { -19 19 }
p "" 2 1 0
t "" 2
t "" 5 "" { -39.0 78/2}
"""
)
NFG = 'NFG 1 R "" { "X" "Y" }\n'


@pytest.fixture
def game_from(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(name, content, **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_game(name, **options)

    return load


def after(game, *moves):
    state = game.start(game.min_seats)
    for move in moves:
        state.apply(*move.split("+"))
    return state


def endings(state, route=(), probability=1):
    """Every way to the end: its probability as far as chance decides, and its scores."""
    if outcome := state.outcome():
        return {" ".join(route): (probability, outcome.scores)}
    choices = product(*map(state.legal_actions, state.movers()))
    found = {}
    for move, odds in [((a,), p) for a, p in state.chances()] or [(c, 1) for c in choices]:
        twin = state.copy()
        twin.apply(*move)
        found |= endings(twin, (*route, "+".join(move)), probability * odds)
    return found


def table(game):
    return {route: scores for route, (_, scores) in endings(game.start(game.min_seats)).items()}


def test_small_tree_has_the_textbook_payoffs():
    firsts = {
        route: scores[0] for route, scores in table(load_game(GAMES / "small_tree.yaml")).items()
    }
    assert firsts == {"L L": 7, "L M": 3, "L R L": -1, "L R R": 4, "R R": 2}


def test_kuhn_poker_agrees_with_openspiel():
    pyspiel = pytest.importorskip("pyspiel")
    ours = endings(load_game(GAMES / "kuhn.yaml").start())
    assert len(ours) == 30
    for route, (probability, scores) in ours.items():
        deal, *bets = route.split()
        theirs = pyspiel.load_game("kuhn_poker").new_initial_state()
        for action in [*map("JQK".index, deal), *(int(bet in ("bet", "call")) for bet in bets)]:
            theirs.apply_action(action)
        assert theirs.is_terminal()
        assert (probability, list(scores)) == (Fraction(1, 6), theirs.returns())


def test_a_kuhn_view_shows_the_own_card_and_the_bets_only():
    game = load_game(GAMES / "kuhn.yaml")
    assert after(game, "JQ", "bet").view(1) == after(game, "KQ", "bet").view(1)
    assert after(game, "JQ", "bet").view(1) != after(game, "JK", "bet").view(1)
    assert after(game, "JQ", "check", "bet").view(0).infoset == "J check bet"
    assert after(game, "JQ").view(1).infoset is None


def test_sample_weighs_nodes_by_chance_and_random_play(game_from):
    view = after(game := game_from("g.efg", BLUFF), "low", "hold").view(1)
    rng = Random(1)
    counts = Counter(str(view.sample(rng)) for _ in range(3000))
    assert counts.keys() == {"high, hold", "low, hold"}
    assert counts["high, hold"] == pytest.approx(2000, abs=4 * (3000 * 2 / 9) ** 0.5)
    assert (game.hidden, game.chance, game.constant_sum) == (True, True, True)
    assert (game.min_score, game.max_score, game.objective) == (-40, 40, "score")


def test_efg_adds_inner_payoffs_and_reuses_descriptions(game_from):
    half = Fraction(1, 2)
    assert endings(game_from("g.efg", BLUFF).start()) == {
        "high hold fold": (half, (10, -10)),
        "high hold see": (half, (30, -30)),
        "low fold": (half, (-20, 20)),
        "low hold fold": (half, (10, -10)),
        "low hold see": (half, (-40, 40)),
    }


def test_efg_labels_that_are_blank_or_repeated_become_distinct(game_from):
    text = EFG + 'p "" 1 1 "s" { "" "a" "a" } 0 t "" 0 t "" 0 p "" 1 2 "s" { "b" } 0 t "" 0'
    game = game_from("g.efg", text)
    assert game.start().legal_actions(0) == ("1", "a", "a (3)")
    assert [after(game, *route).view(0).infoset for route in ([], ["a (3)"])] == ["s", "s (2)"]


def test_efg_may_be_deeper_than_the_recursion_limit(game_from):
    steps = [f'p "" {1 + n % 2} {n + 1} "" {{ "stop" "go" }} 0 t "" 0\n' for n in range(5000)]
    game = game_from("g.efg", EFG + "".join(steps) + 't "" 1 "" { 1 1 }')
    state = after(game, *["go"] * 5000)
    assert (state.outcome().scores, state.outcome().rounds) == ((1, 1), 5000)
    assert game.max_moves >= 5000
    assert not game.constant_sum


def test_both_forms_of_nfg_run_through_the_first_seats_strategies_fastest(game_from):
    expected = {"1+1": (1, 2), "2+1": (3, 4), "1+2": (0, 0), "2+2": (1, 2)}
    assert table(game_from("g.nfg", NFG + "{ 2 2 }\n1 2 3 4 0 0 1 2")) == expected
    outcomes = '{ { "1" "2" } { "1" "2" } } "" { { "a" 1, 2 } { "b" 3, 4 } } 1 2 0 1'
    assert table(game_from("g.nfg", NFG + outcomes)) == expected


def test_nfg_may_have_three_players(game_from):
    game = game_from("g.nfg", 'NFG 1 R "" { "a" "b" "c" } { 1 1 2 } 1 2 3 4 5 1/3', rounds=3)
    assert after(game, "1+1+1", "1+1+2", "1+1+2").outcome().scores == (9, 12, Fraction(11, 3))
    assert check_game(game, 3, playouts=3) == []


def test_repeated_matrix_adds_up_and_shows_the_last_round():
    game = load_game(GAMES / "prisoners_dilemma.yaml", rounds=3)
    assert (game.min_score, game.max_score, game.constant_sum) == (0, 15, False)
    assert game.start().view(0).last is None
    view = after(game, "cooperate+cooperate", "defect+cooperate").view(1)
    assert isinstance(view, MatrixView)
    assert (view.seat, view.round, view.scores) == (1, 3, (8, 3))
    assert view.last == ("defect", "cooperate")
    state = pickle.loads(pickle.dumps(view)).sample(Random(0))
    state.apply("defect", "defect")
    assert (state.outcome().scores, state.outcome().winner) == ((9, 4), 0)
    with pytest.raises(ValueError, match="cannot play"):
        state.apply("defect", "defect")


def test_numbers_are_exact_however_they_are_typed(game_from):
    game = game_from("g.yaml", "matrix: [[0.1, \N{MINUS SIGN}1/3, 1e3, 010, +2 / 4]]")
    firsts = [scores[0] for scores in table(game).values()]
    assert firsts == [Fraction(1, 10), Fraction(-1, 3), 1000, 10, Fraction(1, 2)]


def test_labels_stay_text(game_from):
    game = game_from("g.yaml", "matrix: {no: [1, 2], 007: [3, 4]}\nrounds: 4")
    assert game.start().legal_actions(1) == ("no", "007")
    assert game.options == {"rounds": 4}


@pytest.mark.parametrize(
    "odds", [("1/3", "2/3"), ("0.333333", "0.666666"), ("33.3333%", "66.6666 %")]
)
def test_probabilities_rounded_to_six_places_are_rescaled(game_from, odds):
    branch = "{probability: %s, seat: 0, actions: {x: 1}}"
    text = f"tree: {{chance: {{a: {branch % odds[0]}, b: {branch % odds[1]}}}}}"
    chances = game_from("g.yaml", text).start().chances()
    assert chances == (("a", Fraction(1, 3)), ("b", Fraction(2, 3)))


def test_yaml_tree_with_aliases_three_seats_and_a_branch_that_cannot_happen(game_from):
    text = """
seats: 3
tree:
  chance:
    never: {probability: 0, payoff: [9, 9, 9]}
    always:
      probability: 1
      payoff: [1, 0, 0]
      seat: 2
      actions:
        a: &reply {seat: 1, infoset: blind, actions: {x: [0, 1, 2], y: 0}}
        b: *reply
        c: {seat: 1, infoset: blind, actions: {y: [0, 0, 5], x: 0}}
"""
    game = game_from("g.yaml", text)
    assert table(game)["always b x"] == (1, 1, 2)
    assert table(game)["always c y"] == (1, 0, 5)
    assert "never" not in table(game)
    assert after(game, "always").view(2).infoset == "always"
    assert check_game(game, 3, playouts=10) == []


@pytest.mark.parametrize(
    "save",
    [
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: "\n\n" + text.replace("\n", "  \n").rstrip(),
    ],
)
def test_files_give_the_same_game_however_they_are_saved(game_from, save):
    for name, text in ("g.efg", BLUFF), ("g.YML", (GAMES / "kuhn.yaml").read_text()):
        assert table(game_from(name, save(text))) == table(game_from(name, text))


TWO_NODES = """tree:
  seat: 0
  actions:
    L: {seat: 1, infoset: s, actions: {a: 1, b: 2}}
    R: {seat: 1, infoset: s, actions: {a: 1, %s}}
"""
CHANCE = "tree:\n  chance:\n    a: {probability: %s, payoff: 1}\n    b: {%s payoff: 1}"

BROKEN = [
    ("g.yaml", "matrix:\n- [1, 2]\n- [3]", "3: this row has 1 payoff, but the first row has 2"),
    ("g.yaml", "columns: [a]\nmatrix:\n- [1, 2]", '3: this row has 2 payoffs, but "columns"'),
    ("g.yaml", "rows: [a, b]\nmatrix:\n- [1]", '1: "rows" names 2 rows, but the matrix has 1'),
    ("g.yaml", "rows: [a]\nmatrix: {b: [1]}", "1: the matrix already names its rows"),
    ("g.yaml", "matrix:\n- [1, 2]\n- [3, ", "3: not valid YAML"),
    ("g.yaml", "matrix:\n- [1, x]", '2: a payoff must be a number .* but is "x"'),
    ("g.yaml", "matrix:\n- [1/0]", "2: a payoff must be a number"),
    ("g.yaml", "matrix:\n- [1e200]", "2: a payoff must be a number"),
    ("g.yaml", "matrix:\n- [[1, 2]]\n- [3]", "3: this payoff and the one on line 2 differ"),
    ("g.yaml", "matrix:\n- [[1, 2, 3]]", "2: this payoff has 3 numbers"),
    ("g.yaml", "matrix:\n- []", "2: this row is empty"),
    ("g.yaml", "matrix:", "1: the matrix must be a list of rows"),
    ("g.yaml", "matrix: [[1, 2]]\ncolumns: [a, a]", '2: "a" is given twice'),
    ("g.yaml", "matrix: [[1, 2]]\ncolumns: []", '2: "columns" is empty'),
    ("g.yaml", "matirx: [[1]]", '1: unknown key "matirx".* Did you mean "matrix"'),
    ("g.yaml", "seats: 2", '1: a game file needs the key "matrix" or the key "tree"'),
    ("g.yaml", "game: war", "1: this is a tournament file"),
    ("g.yaml", "", "1: the file is empty"),
    ("g.yaml", "tree: 3", "1: no seat ever moves"),
    ("g.yaml", TWO_NODES % "c: 2", '5: the information set "s" has the actions a, c .* line 4'),
    ("g.yaml", (TWO_NODES % "b: 2").replace(" s,", " S.,", 1), '5: .* almost as "S." on line 4'),
    ("g.yaml", TWO_NODES % "b: ", "5: nothing follows here"),
    ("g.yaml", "tree:\n  seat: 0", "2: this node has seat. A node needs"),
    ("g.yaml", "tree:\n  seat: 2\n  actions: {a: 1}", '2: no seat is called "2"'),
    ("g.yaml", "tree:\n  seat: 0\n  actions: [a]", "3: actions must be a mapping"),
    ("g.yaml", "seats: 3\ntree: {seat: 0, actions: {a: 1}}", "2: a payoff must be a list"),
    ("g.yaml", CHANCE % ("1/2", "probability: 1/3,"), "3: these probabilities sum to 5/6"),
    ("g.yaml", CHANCE % ("0.33", "probability: 0.66,"), "3: these probabilities sum to 99/100"),
    ("g.yaml", CHANCE % ("-1", "probability: 2,"), "3: a probability cannot be negative"),
    ("g.yaml", CHANCE % ("1", ""), '4: "b" has no probability'),
    ("g.efg", BLUFF.replace(".5", ".4"), "5: these probabilities sum to 9/10"),
    ("g.efg", BLUFF.replace("2 1 0", '2 1 "" { "see" } 0'), "12: the information set 1 .* line 7"),
    ("g.efg", BLUFF.replace("2 1 0", "2 9 0"), "12: the information set 9 .* is used before"),
    ("g.efg", BLUFF.replace("2 1 0", "3 1 0"), "12: expected a player's number from 1 to 2"),
    ("g.efg", BLUFF.replace('t "" 5', 't "" 4'), "14: outcome 4 is not as on line 11"),
    ("g.efg", BLUFF.replace('t "" 5', 't "" 0'), "14: outcome 0 means no outcome"),
    ("g.efg", BLUFF.replace("31 -31", "31"), "9: this outcome has 1 payoff for 2 players"),
    ("g.efg", BLUFF.replace('{ "hold" }', "{ }"), "6: this node has no actions"),
    ("g.efg", BLUFF + 't "" 0', "15: expected the end of the file"),
    ("g.efg", "<gambit>", "1: expected EFG or NFG, but found <gambit>"),
    ("g.nfg", NFG + "{ 2 2 }\n1 2 3 4", "3: the file ends after 2 of 4 cells"),
    ("g.nfg", NFG + "{ 1 1 }\n1 2\n3", "4: expected the end of the file"),
    ("g.nfg", NFG + "{ 2 }\n1 2", "2: each of the 2 players needs"),
    ("g.nfg", NFG + "{ 99999999999 2 }", "2: a player has 99,999,999,999 strategies"),
    ("g.nfg", NFG + '{ 1 1 }\n{ { "" 1 1 } }\n2', "4: expected an outcome's number from 0 to 1"),
]


@pytest.mark.parametrize(("name", "text", "message"), BROKEN, ids=[case[2] for case in BROKEN])
def test_broken_file_gets_its_line_and_the_cause(game_from, name, text, message):
    with pytest.raises(ArenaError, match=f"^{name}:{message}"):
        game_from(name, text)


def test_efg_cut_off_anywhere_is_refused_with_a_line(game_from):
    for length in range(len(BLUFF.rstrip())):
        with pytest.raises(ArenaError, match=r"^g.efg:\d+: "):
            game_from("g.efg", BLUFF[:length])


def test_rounds_must_be_at_least_one():
    with pytest.raises(ArenaError, match="rounds must be from 1"):
        load_game(GAMES / "saddle.yaml", rounds=0)
