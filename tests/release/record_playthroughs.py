"""Play the scenarios below, and write each game's to playthroughs/GAME.txt.

    python tests/release/record_playthroughs.py

It refuses to record other rules than before unless the game's `version` was raised. The rules are
every line but those that say what a seat sees. Those give the fields that changed since the
seat's line before, and a checksum of the view's `encode()`.
"""

import sys
import zlib
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from random import Random

import arena

HERE = Path(__file__).resolve().parent
RECORDINGS = HERE / "playthroughs"
COMMAND = "python tests/release/record_playthroughs.py"
_TITLE = "\n\n== "
_VIEW = "      seat "


@dataclass(frozen=True)
class Scenario:
    title: str
    options: dict = field(default_factory=dict)
    seats: int = 2
    position: dict | None = None
    """Arguments for `game.position`, to begin elsewhere than at the start."""
    script: str = ""
    """The first turns, with commas between them and spaces between the actions of one."""
    seed: int = 0
    """Decides every action after the script's."""


SCENARIOS = {
    "war": [
        Scenario("from the start to max_rounds, past picking up the wins", {"max_rounds": 14}),
        Scenario(
            "a war that ties again",
            {"max_rounds": 2},
            script="13 13, 2 3, 3 4, 4 5, 12 12, 5 2, 6 6, 7 7, 11 10",
        ),
        Scenario(
            "two of four seats go to war, and a lower tie does not count",
            {"max_rounds": 2},
            seats=4,
            script="9 4 9 4, 2 13, 3 12, 4 11, 6 5, 5 5 10 2",
        ),
        Scenario(
            "a short hand drops out of the war, and its rival still pays",
            position={"hands": [[2, 3, 4, 5, 9], [6, 7, 8, 9]]},
            script="9 9",
        ),
        Scenario(
            "nobody can fight, so the pot stays for the next round",
            {"max_rounds": 3},
            position={"hands": [[2, 9], [3, 9], [4, 4, 5]], "wins": [[7], [], [6]], "pot": [13]},
            script="9 9 4, 7 5",
        ),
        Scenario(
            "the last seats go out together",
            position={"hands": [[5, 8], [2], [4, 8]]},
            script="8 2 8",
        ),
        Scenario(
            "seats are placed by when they went out",
            position={"hands": [[2], [12, 13], [3, 4], [5]]},
        ),
    ],
    "durak": [
        Scenario("a whole game with 24 cards", {"deck": 24}),
        Scenario("the usual deck, to max_bouts", {"max_bouts": 2}),
        Scenario("three seats with 52 cards", {"deck": 52, "max_bouts": 1}, seats=3),
        Scenario("no card is left over after the deal", {"deck": 24, "max_bouts": 1}, seats=4),
        Scenario(
            "a transfer, and one that the next hand is too short for",
            {"transfer": True},
            position={"hands": ["7H 9C", "7S 8H KD", "7D 10H AS"], "trumps": "C"},
            script="7H, transfer, 7S",
        ),
        Scenario(
            "throwing in, piling on after a take, and the order of refilling",
            {"max_bouts": 2},
            position={
                "hands": ["6H 6S 9D", "7H 8D QS", "6D 7S KH"],
                "trumps": "C",
                "stock": "10H JH QH AH 10S JS 8C",
            },
            script="6H, 7H, pass, 7S, take, 6S",
        ),
        Scenario(
            "a successful defence is forfeited",
            position={"hands": ["6H 9D", "7H 8C"], "trumps": "C", "known": "8C"},
            script="6H, 7H, pass, take",
        ),
        Scenario(
            "a bout has at most six attack cards",
            {"max_bouts": 1},
            position={
                "hands": ["6H 6S 6D 6C 7S 7D 7C", "7H 8H 9H 10H JH QH KH AH"],
                "trumps": "C",
            },
            script="6H, 7H, 6S, take, 6D, 6C, 7S, 7D",
        ),
        Scenario(
            "both go out in one bout, so there is no fool",
            position={"hands": ["AH", "6C"], "trumps": "C"},
            script="AH, 6C, pass",
        ),
    ],
    "nim_rand": [
        Scenario("the usual heap"),
        Scenario("the last stick is taken by choice", {"sticks": 2}, script="2"),
        Scenario("one stick", {"sticks": 1}),
        Scenario("a small heap", {"sticks": 4}, seed=1),
    ],
    "pig": [
        Scenario(
            "a hold, a 1, and reaching the goal without holding",
            {"goal": 12},
            script="roll, 4, roll, 3, hold, roll, 6, roll, 1, roll, 5",
        ),
        Scenario(
            "near the usual goal",
            position={"banks": [90, 95], "total": 2, "seat": 1},
            script="roll, 2, roll, 2",
        ),
    ],
    "micro_poker": [
        Scenario(script, script=script)
        for script in (
            *("low, fold", "low, hold, fold", "low, hold, see"),
            *("high, hold, fold", "high, hold, see"),
        )
    ],
    "connect_four": [
        Scenario("four on a diagonal", script="0, 1, 1, 2, 2, 3, 2, 3, 3, 6, 3"),
        Scenario(
            "a full board", {"rows": 2, "columns": 3, "in_a_row": 3}, script="0, 1, 2, 0, 1, 2"
        ),
    ],
    "othello": [
        Scenario("the shortest game", script="e6, f4, e3, f6, g5, d6, e7, f5, c5"),
        Scenario("a small board, with a pass", {"size": 4}, seed=1),
    ],
    "tron": [
        Scenario("the usual board, and turning back", script="right left, down right"),
        Scenario("head-on", {"width": 5, "height": 5}, script="right up, down left"),
        Scenario("three seats", seats=3),
        Scenario("four seats", {"width": 7, "height": 6}, seats=4, seed=1),
    ],
    "repeated.yaml": [
        Scenario("the file's own number of rounds", script="up middle, up right"),
        Scenario("more rounds", {"rounds": 4}, script="up left, down left, down middle"),
        Scenario("a draw", {"rounds": 1}, script="down middle"),
    ],
    "tree.yaml": [
        Scenario(script, script=script)
        for script in ("low, fold", "low, hold, see", "high, hold, fold")
    ],
}


def load(name, **options):
    return arena.load_game(HERE / "games" / name if "." in name else name, **options)


def recording(name):
    return RECORDINGS / f"{Path(name).stem}.txt"


def shown(value):
    """Short, but a tuple, a list, a number and its text all differ."""
    if isinstance(value, tuple):
        return f"({' '.join(map(shown, value))})"
    if isinstance(value, str):
        bare = value.replace("_", "").isalnum() and not value.isdigit()
        return str(value) if bare else repr(str(value))
    return str(value) if isinstance(value, Fraction) else repr(value)


def public_fields(view):
    members = {name: getattr(view, name) for name in dir(view) if not name.startswith("_")}
    fields = {name: shown(value) for name, value in members.items() if not callable(value)}
    numbers = " ".join(f"{float(number):.6f}" for number in view.encode())
    return fields | {"encode": f"{zlib.crc32(numbers.encode()):08x}"}


def _result(outcome):
    names = ("scores", "places", "winner", "rounds", "reason")
    return " ".join(f"{name}={shown(getattr(outcome, name))}" for name in names)


def _odds(chances):
    by_probability = {}
    for action, probability in chances:
        exact = Fraction(probability).limit_denominator(10**6)
        by_probability.setdefault(exact, []).append(shown(action))
    return ", ".join(f"{' '.join(actions)} at {p}" for p, actions in by_probability.items())


def play(name, scenario):
    """The lines of one scenario."""
    game = load(name, **scenario.options)
    if scenario.position:
        state = game.position(**scenario.position)
        seats = len(scenario.position.get("hands", range(scenario.seats)))
    else:
        state, seats = game.start(scenario.seats), scenario.seats
    yield f"{seats} seats, options {scenario.options}, from {scenario.position or 'the start'}"
    rng, script = Random(scenario.seed), scenario.script.replace(",", " ").split()

    def choose(actions):
        # `random` is the one method whose numbers Python promises to keep.
        drawn = actions[int(rng.random() * len(actions))]
        wanted = script.pop(0) if script else str(drawn)
        return next((action for action in actions if str(action) == wanted), drawn)

    seen = [{} for _ in range(seats)]
    for turn in range(1, 1000):
        for seat in range(seats):
            fields = public_fields(state.view(seat))
            news = [
                f"{key}={value}" for key, value in fields.items() if seen[seat].get(key) != value
            ]
            seen[seat] = fields
            if news:
                yield f"{_VIEW}{seat} sees {' '.join(news)}"
        if (outcome := state.outcome()) is not None:
            yield f"outcome: {_result(outcome)}"
            break
        if game.elimination:
            yield f"    still in {shown(state.seats_in())}; if stopped, {_result(state.standing())}"
        actions = []
        for seat in state.movers():
            legal = tuple(state.legal_actions(seat))
            actions.append(choose(legal))
            yield f"{turn:<3} seat {seat} plays {shown(actions[-1])} of {shown(legal)}"
        if not actions:
            actions.append(choose([action for action, _ in state.chances()]))
            yield f"{turn:<3} chance gives {shown(actions[0])} of {_odds(state.chances())}"
        state.apply(*actions)


def playthrough(name):
    parts = ["\n".join([scenario.title, *play(name, scenario)]) for scenario in SCENARIOS[name]]
    return _TITLE.join([f"{name}, version {load(name).version}", *parts]) + "\n"


def _version_and_rules(text):
    head, *parts = text.strip().split(_TITLE)
    rules = {}
    for part in parts:
        title, *lines = part.splitlines()
        rules[title] = [line for line in lines if not line.startswith(_VIEW)]
    return int(head.split()[-1]), rules


def objection(old, new):
    """Why the new playthrough may not take the old one's place, or None."""
    (old_version, old_rules), (version, rules) = map(_version_and_rules, (old, new))
    if version < old_version:
        return f"its version went down from {old_version} to {version}."
    changed = [title for title, lines in old_rules.items() if rules.get(title) != lines]
    if changed and version == old_version:
        return (
            f'"{changed[0]}" is gone or has other moves, legal actions or another outcome. '
            f"Undo that, or raise the game's version to {version + 1}, so that stored games are "
            "played again."
        )
    return None


def main():
    refused = False
    for name in SCENARIOS:
        file, new = recording(name), playthrough(name)
        old = file.read_text(encoding="utf-8") if file.exists() else None
        if old and (why := objection(old, new)):
            print(f"{name} is not recorded: {why}", file=sys.stderr)
            refused = True
        elif old != new:
            file.write_text(new, encoding="utf-8")
            print(f"Recorded {name}.")
    return int(refused)


if __name__ == "__main__":
    sys.exit(main())
