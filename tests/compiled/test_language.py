"""A compiled `act` does what Python does, leaves the game to Python, or is refused.

Most of these bots stir all that they compute into the card that they play, so that one wrong bit
changes the game.
"""

import textwrap

import pytest
from war_tables import WarTable, entry

from arena.compiled import NotCompilable

HEAD = """\
import bisect, math, random
import numpy as np
from arena import Bot

def stir(state, number):
    return (state * 31 + int(number % 1 * 2**52) % 1009 + int(number)) % 1000003

class Probe(Bot):
    compiled = True
"""
FIRST_LINE = HEAD.count("\n") + 1


def table_of(tmp_path, body, after="", **params):
    path = tmp_path / "probe.py"
    path.write_text(HEAD + textwrap.indent(textwrap.dedent(body).lstrip("\n"), "    ") + after)
    probe = entry(path, **params)
    return WarTable([probe, probe, "dummie", "dummie"], max_rounds=60)


def stirring(tmp_path, expressions, setup="pass", after=""):
    lines = "".join(f"    s = stir(s, {line.strip()})\n" for line in expressions.split("\n")[1:-1])
    start = f"def act(self, view):\n    s, hand = 0, view.hand\n    {setup}\n"
    return table_of(tmp_path, f"{start}{lines}    return hand[s % len(hand)]\n", after)


@pytest.mark.slow
def test_the_view_holds_what_it_does_in_python(tmp_path):
    body = """
    def fold(self, s, cards):
        for card in cards:
            s = stir(s, card)
        return stir(s, len(cards))

    def act(self, view):
        s = stir(view.seat, view.round + self.game.max_rounds)
        s = stir(s, (view.phase == "play") + 2 * (view.phase != "war"))
        s = stir(s, view.phase in ("war", "discard"))
        for cards in (view.hand, view.pot, view.legal_actions, view.wins[-1]):
            s = self.fold(s, cards)
        for seat, cards in enumerate(view.hands):
            s = self.fold(self.fold(s, cards), view.wins[seat])
        s = self.fold(s, view.rivals)
        return view.legal_actions[s % len(view.legal_actions)]
    """
    table_of(tmp_path, body).assert_same(8)


@pytest.mark.slow
def test_sequences_behave_as_tuples(tmp_path):
    expressions = """
        hand[-1] + hand[n % len(hand)] + view.rivals[-1] + len(view.hands[1:])
        (n in hand) + 2 * (n not in view.pot) + 4 * (n in view.rivals) + 8 * (n in range(3, 9))
        bool(view.pot) + 2 * (not view.wins[0]) + (4 if view.hands[0] else 0)
        min(hand) + max(hand) + max(view.pot, default=1) + min(view.rivals) + max(hand[::-1])
        sum(hand) + sum(hand[n:]) + sum(hand[-3:n]) + sum(view.rivals, 4) + sum(hand[n::-2])
        hand.count(n) + hand[1:][:n].count(hand[-1]) + view.rivals.count(1) + hand.index(hand[-1])
        bisect.bisect_left(hand, n) + bisect.bisect(hand[2:], n) + bisect.bisect(view.rivals, 1.5)
        max([len(view.hands[rival]) for rival in view.rivals]) + any(view.rivals) + all(view.rivals)
        sum([a * b for a, b in zip(hand, reversed(hand))]) + min(n, 3) + max(n, 2.5, 1)
    """
    stirring(tmp_path, expressions, "n = view.round % 20 - 3").assert_same(8)


def test_the_generator_matches_bit_for_bit(tmp_path):
    expressions = """
        self.rng.random()
        self.rng.uniform(-3, 7.5)
        self.rng.randrange(2**52) + self.rng.randrange(-5, 5) + self.rng.randrange(40, 3, -7)
        self.rng.randint(1, 6) + self.rng.choice((1, 5, 9)) + self.rng.choice(view.rivals)
    """
    stirring(tmp_path, expressions).assert_same(8)


@pytest.mark.slow
def test_arithmetic_matches_to_the_last_bit(tmp_path):
    expressions = """
        n // 3 + n % -4 + -n + (n << 3) + (n >> 1) + (n & 5) + abs(n) + n**3 + n / 7
        (n > 0) - (n < 3) - -(n == 1) + ~n
        x // 0.3 + x % -0.7 + round(x * 9) + round(n / 2) + math.floor(-x) + math.ceil(x)
        x**2 + x**0.5 + x**5 + 2**x + x**-1 + math.pow(x, 3) + max(float("-inf"), x)
        math.exp(x) + math.log(x) + math.log(x, 3) + math.sqrt(x) + math.tanh(x) + math.pi
        TABLE[n % 2][-1] + NAMED[n % 3] + ARRAY[n % 4] + Probe.LIMIT
    """
    after = "    LIMIT = 4\nTABLE = [[1, 2.5], [3]]\nNAMED = (4, 5, 6)\nARRAY = np.arange(4) / 3\n"
    setup = "n, x = view.round - 20, self.rng.random() + 0.01"
    stirring(tmp_path, expressions, setup, after).assert_same(8)


REMEMBERS = """
    STEPS = (1, 2, 3)

    def __init__(self, weights=(0.5, 2.0), mood="calm", limit=None):
        self.weights, self.mood, self.limit = weights, mood, limit
        self.moves, self.mean, self.warred = 0, 0.0, False
        self.seen = [0] * 14
        self.grid = np.zeros((2, 3))
        self.unused = {"a": object()}

    @property
    def doubled(self):
        return 2 * self.moves

    @staticmethod
    def blend(a, b, share=0.25):
        return a + share * (b - a)

    def act(self, view):
        self.moves += self.STEPS[view.round % 3]
        self.mean = self.blend(self.mean, view.hand[0]) + self.blend(0, 1, share=self.weights[-1])
        self.seen[view.hand[-1]] += 1
        self.grid[view.seat % 2][view.round % 3] += self.weights[0]
        if view.phase == "war":
            self.warred, self.mood = not self.warred, "angry"
        best = None
        tally = [0.0] * 3
        for card in view.hand:
            tally[card % 3] += 0.5
            if best is None or self.seen[card] > best:
                best = self.seen[card]
        s = stir(self.doubled + self.warred + (self.mood == "calm") + best, self.mean)
        s = stir(s + (self.limit is None), max(self.grid[0]) + tally[1])
        return view.hand[s % len(view.hand)]
"""


@pytest.mark.slow
def test_each_seat_of_each_game_has_its_own_memory(tmp_path):
    table_of(tmp_path, REMEMBERS).assert_same(8)


def test_new_params_are_used_without_compiling(tmp_path, monkeypatch):
    before = table_of(tmp_path, REMEMBERS).compiled(2)[0].moves
    monkeypatch.setattr("arena.compiled.native.building.build_bot", None)
    changed = table_of(tmp_path, REMEMBERS, weights=(0.1, 3, 0.7), mood="wild")
    changed.assert_same(4)
    assert changed.compiled(2)[0].moves != before


MISHAPS = [
    "hand[len(hand)]",
    "hand[-len(hand) - 1]",
    "len(view.hands[4 * one]) * 0 + low",
    "view.rivals[10**9 * one] * 0 + low",
    "self.weights[2 * one] * 0 + low",
    "[low, low][2 * one]",
    "(low, low)[2 * one]",
    "self.rng.choice(hand[:0])",
    "self.rng.randrange(one - 1) + low",
    "max(hand[:0])",
    "low + 1 // (one - 1)",
    "low + int(math.log(one - 1.0))",
    "low + int(math.exp(1000 * one)) * 0",
    "low + (one << -one)",
    "low - 1",
    "14 * one",
    "low + 2**40 * one",
    "-low",
    "None",
]
BEYOND_MACHINE_NUMBERS = ["hand[(2**40 * one) * (2**40 * one) % 7 % 1]", "low + int(2**-one)"]


def test_a_game_with_a_mishap_is_left_to_python(tmp_path):
    cases = MISHAPS + BEYOND_MACHINE_NUMBERS
    body = (
        "def __init__(self, case=0):\n    self.case, self.weights = case, (1, 2)\n"
        "def act(self, view):\n    hand, low, one = view.hand, view.hand[0], view.round - 2\n"
        "    if view.round != 3 or self.rng.random() < 0.7:\n        return low\n"
        + "".join(f"    if self.case == {n}:\n        return {c}\n" for n, c in enumerate(cases))
        + "    raise KeyError(f'no case {self.case}')\n"
    )
    for number, case in enumerate([*cases, "raise"]):
        table = table_of(tmp_path, body, case=number)
        records, again = table.compiled(12)
        failed = []
        for game in range(12):
            try:
                assert records.rounds[game] == table.stepped(game)[0][4] or game in again
            except (ArithmeticError, LookupError, ValueError):
                failed.append(game)
        assert 0 < len(again) < 12, case
        assert failed == ([] if case in BEYOND_MACHINE_NUMBERS else again), case
        assert not set(again) & set(records.moves)


def acting(*lines, constructor="pass"):
    body = "".join(f"    {line}\n" for line in lines)
    return f"def __init__(self):\n    {constructor}\ndef act(self, view):\n{body}    return 2\n"


REFUSED = {
    "random.random is not among": acting("random.random()  # here"),
    "print is not among": acting("print(1)  # here"),
    "np.zeros is not among": acting("np.zeros(3)  # here"),
    "nothing is not defined": acting("nothing()  # here"),
    "a dict is not": acting("x = {view.seat: 2}  # here"),
    "key= is not|lambda": acting("max(view.hand, key=lambda card: -card)  # here"),
    "generators are not": acting("sum(card for card in view.hand)  # here"),
    "try and with": acting("try: view.hand[99]", "except IndexError: pass"),
    "assigning to a global": acting("global seen", "seen = 1  # here"),
    "best may have no value": acting("if view.pot: best = 1", "view.hand[best]  # here"),
    "calls itself": acting("self.act(view)  # here"),
    "sample": acting("view.sample(self.rng)  # here"),
    "gauss": acting("self.rng.gauss(0, 1)  # here"),
    "must return an int": acting("if view.pot: return 2.0").replace("w):", "w):  # here"),
    "self.x is not set by": acting("self.x = 1  # here"),
    "self.x is an object of type dict": acting("self.x[1]  # here", constructor="self.x = {}"),
    "self.x starts as an int": acting("self.x += 0.5  # here", constructor="self.x = 0"),
    "self.x can change only": acting("self.x = 1  # here", constructor="self.x = None"),
    "this item starts as an int": acting("x = [0] * 3", "x[1] = 0.5  # here"),
    "list's item starts as an int": acting("x = [0]", "x += [0.5]  # here"),
    "bounds of a range": acting("range(view.round / 2)  # here"),
    "or slice must be ints": acting("view.hand[: view.round / 2]  # here"),
    "Write out the arguments": acting("range(*(1.5, view.round))  # here"),
    "with None only": acting("view.hand is view.pot  # here"),
    "constructor made": acting("self.x[0] = 1  # here", constructor="self.x = SHARED"),
    "that the constructor": acting("self.x[0][0] = 1  # here", constructor="self.x = [[0]] * 2"),
    "an index must be": acting("view.hand[view.round / 2]  # here"),
    "draws on self.rng": acting(constructor="self.x = self.rng.random()"),
    "different bot each time": acting("self.x", constructor="self.x = random.random()"),
    "do not call finish": acting() + "def finish(self, outcome): pass  # here\n",
    "ZeroDivisionError": acting(constructor="1 / 0  # here"),
    "Numba cannot compile this": acting("self.help(view)")
    + "def help(self, view):\n    return view.phase + 1  # here\n",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_gives_the_line_and_the_cause(tmp_path, cause):
    body = REFUSED[cause]
    table = table_of(tmp_path, body, after="SHARED = [0]\n")
    line = FIRST_LINE + body.partition("# here")[0].count("\n") if "# here" in body else r"\d+"
    for _ in range(2):
        with pytest.raises(NotCompilable, match=rf"^probe\.py:{line}: .*({cause})") as raised:
            table.compiled(1)
    assert len(str(raised.value)) < 200
    assert "\n" not in str(raised.value)
