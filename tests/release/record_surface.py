"""Write what users may rely on to surface/, from whichever Arena Python imports.

    PYTHONPATH=CHECKOUT python tests/release/record_surface.py

Run it on a new release, to pin what that release added. It refuses to record a surface that breaks
the recorded one. Each file maps the name of a fact to its value.
"""

import ast
import contextlib
import csv
import dataclasses
import inspect
import io
import json
import re
import shutil
import subprocess
import sys
import tempfile
import typing
from collections import Counter
from enum import EnumType
from importlib.util import find_spec
from pathlib import Path
from random import Random

import typer
import yaml

import arena

HERE = Path(__file__).resolve().parent
SURFACE = HERE / "surface"
BOTS = HERE / "stores/workspace/bots"
GAMES = {
    **{name: name for name in ("war", "durak", "nim_rand", "pig", "micro_poker")},
    "matrix": str(HERE / "games/repeated.yaml"),
    "tree": str(HERE / "games/tree.yaml"),
}
_TRAITS = (
    *("min_seats", "max_seats", "min_score", "max_score", "objective", "chance", "hidden"),
    *("simultaneous", "loops", "constant_sum", "elimination"),
)
_IF_READ = "outcome, if it is read"
"""A program may be stopped before it reads its last lines, so any one outcome may be missing."""
_LISTENER = """\
import json, os, sys

for line in sys.stdin:
    os.write(2, f"HEARD {line}".encode())
    message = json.loads(line)
    if "protocol" in message:
        print(json.dumps({"ready": True}), flush=True)
    elif "view" in message:
        action = message["view"]["legal_actions"][0]
        print(json.dumps({"id": message["id"], "action": action}), flush=True)
"""

# Each of the functions in SECTIONS works in the current folder, which must be empty.


def _cli(*arguments):
    command = [sys.executable, "-P", "-m", "arena", *arguments]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def _small_run():
    shutil.copytree(BOTS, "bots")
    keys = {"name": "cup", "game": "nim_rand", "bots": ["first", "last"], "games": 2, "seed": 1}
    return arena.run(keys, workers=1, trusted=True)


def signature(function):
    """As it would be written, without annotations, `self`, or the names after * and **."""
    plain = {inspect.Parameter.VAR_POSITIONAL: "args", inspect.Parameter.VAR_KEYWORD: "keywords"}
    parameters = [
        each.replace(name=plain.get(each.kind, each.name), annotation=each.empty)
        for each in inspect.signature(function).parameters.values()
        if each.name != "self"
    ]
    return f"def {inspect.Signature(parameters)}"


def _public(thing):
    """A view may stop being a tuple, so what it has from built-in types is left out."""
    kind = thing if isinstance(thing, type) else type(thing)
    names = set(dir(thing))
    if dataclasses.is_dataclass(kind):
        names |= {field.name for field in dataclasses.fields(kind)}
    for base in kind.__mro__:
        if base.__module__ == "builtins":
            names -= set(dir(base))
    return sorted(name for name in names if not name.startswith("_"))


def _members(label, thing, names=None):
    """A field and a property are both an attribute, so either may become the other."""
    facts = {}
    for name in _public(thing) if names is None else names:
        member = getattr(thing, name, None)
        facts[f"{label}.{name}"] = signature(member) if inspect.isroutine(member) else "attribute"
    return facts


def _first_view(game):
    state = game.start(2)
    while not state.movers():
        state.apply(state.chances()[0][0])
    return state, state.view(state.movers()[0])


def _games():
    """Of a built-in game and its states, only the interface is public, and `position`."""
    facts = {}
    views = {"war": arena.WarView, "durak": arena.DurakView, "matrix": arena.MatrixView}
    for label, name in GAMES.items():
        game = arena.load_game(name)
        state, view = _first_view(game)
        own = [name for name in ("position", *game.options) if hasattr(game, name)]
        facts |= _members(f"{label} game", game, ["start", "all_actions", *own])
        facts |= {f"{label} game.{trait} =": getattr(game, trait) for trait in _TRAITS}
        facts |= {f"{label} option {key} =": value for key, value in game.options.items()}
        facts |= _members(f"{label} state", state, _public(arena.State))
        facts |= _members(f"{label} view", view)
        facts[f"{label} has a Game, a State and its View"] = (
            isinstance(game, arena.Game)
            and isinstance(state, arena.State)
            and isinstance(view.sample(Random(0)), arena.State)
            and isinstance(view, arena.View)
            and isinstance(view, views.get(label, arena.View))
        )
    return facts


def python():
    facts = {}
    for name in arena.__all__:
        value = getattr(arena, name)
        kind = "class" if inspect.isclass(value) else "value"
        facts[f"arena.{name}"] = signature(value) if inspect.isfunction(value) else kind
    for kind in (arena.Card, arena.Outcome, arena.View):
        facts[f"{kind.__name__}()"] = signature(kind)
    for kind in (arena.Bot, arena.Game, arena.Outcome, arena.State, arena.View):
        facts |= _members(kind.__name__, kind)
        facts[f"{kind.__name__} requires"] = sorted(getattr(kind, "__abstractmethods__", ()))
    for name in (*_TRAITS, "version", "max_moves"):
        facts[f"Game.{name} ="] = getattr(arena.Game, name)
    facts["Bot.compiled ="] = arena.Bot.compiled
    facts["ArenaError is an Exception"] = issubclass(arena.ArenaError, Exception)
    facts["Card is a str"] = issubclass(arena.Card, str)
    facts |= _members("Card", arena.Card("7H"))
    facts |= _members("run()", results := _small_run())
    for table in ("leaderboard", "tables", "pairs", "faults"):
        facts[f"run().{table} columns"] = list(getattr(results, table).columns)
    facts |= _members("load_bot()", arena.load_bot("first", "pig"))
    facts |= _members("solve()", arena.solve("micro_poker"))
    found = arena.exploit("first", "micro_poker", samples=1, trusted=True)
    facts |= _members("exploit()", found) | _members("exploit().mistakes[0]", found.mistakes[0])
    verdict = arena.load_game("durak").position(["9D", "10C"], "C").view(0).solve()
    facts |= _members("durak view.solve()", verdict)
    facts["durak view.solve() unpacks as"] = list(verdict._fields)
    return facts | _games()


def rl():
    env = arena.rl_env("pig", render_mode="ansi")
    env.reset(seed=0)
    observation = env.last()[0]
    return {
        "agents": list(env.possible_agents),
        "actions": list(env.actions),
        **{f"observation {key}": f"{v.dtype} {v.shape}" for key, v in observation.items()},
        "render() gives": type(env.render()).__name__,
    }


def commands():
    from arena.cli.app import app

    facts = {}
    root = typer.main.get_command(app)
    named = {f"arena {name}": command for name, command in root.commands.items()}
    for label, command in {"arena": root, **named}.items():
        facts[label] = "command"
        # Types come from the annotations, since Typer's own objects differ between its versions.
        hints = typing.get_type_hints(command.callback)
        arguments = [each.name for each in command.params if each.param_type_name == "argument"]
        for each in command.params:
            names = [*each.opts, *each.secondary_opts]
            if each.name in arguments:
                names = [f"argument {arguments.index(each.name) + 1}"]
            types = _types_in(hints[each.name])
            choices = [choice for kind in types if isinstance(kind, EnumType) for choice in kind]
            for name in names:
                facts[f"{label} {name}"] = _usage(each, types)
                facts |= {f"{label} {name} may be {choice.value}": True for choice in choices}
                if each.required:
                    facts[f"{label} {name} is required"] = True
    return facts


def _types_in(hint):
    inner = [kind for part in typing.get_args(hint) for kind in _types_in(part)]
    return [typing.get_origin(hint) or hint, *inner]


def _usage(parameter, types):
    words = {bool: "switch", int: "whole number", float: "number"}
    kind = next((word for kind, word in words.items() if kind in types), "text")
    default = None if parameter.required else parameter.default
    return f"{kind}{', repeatable' * (list in types)}, default {default}"


def csv_columns():
    _small_run()
    files = ("cup.csv", "cup/tables.csv", "cup/pairs.csv", "cup/faults.csv")
    texts = {f"leaderboard/{file}": Path("leaderboard", file).read_text() for file in files}
    texts["arena export"] = _cli("export", "cup")
    return {f"{name} columns": next(csv.reader(io.StringIO(text))) for name, text in texts.items()}


def _shape(path, value):
    """The type at each path of keys. A list's first item stands for them all."""
    if isinstance(value, dict):
        return {k: v for key in value for k, v in _shape(f"{path}.{key}", value[key]).items()}
    if isinstance(value, list) and value:
        return _shape(f"{path}[]", value[0])
    kinds = {bool: "switch", int: "number", float: "number", str: "text", list: "list"}
    return {path: kinds.get(type(value), "null")}


def json_keys():
    """`tune --json` is pinned, with its values, beside the stores."""
    shutil.copytree(BOTS, "bots")
    lines = (
        "solve micro_poker",
        "solve nim_rand --set sticks=3",
        "exploit first --game micro_poker --samples 2 --trusted",
        "compare first last --game nim_rand --max-games 60 --seed 1 --workers 1 --trusted",
    )
    facts = {}
    for line in lines:
        words = line.split()
        facts |= _shape(f"{words[0]} {words[1]} --json ", json.loads(_cli(*words, "--json")))
    return facts


def _heard(label, game):
    """What a program is sent in two games, by seat and seed, since ids are opaque."""
    bots = [{"name": "listener", "params": {"depth": 2, "style": "bold"}}, "mixed"]
    keys = {"name": label, "game": game, "bots": bots, "games": 2, "seed": 1}
    assert arena.run(keys, workers=1, trusted=True).faults.empty
    log = Path("leaderboard", label, "logs/listener.log").read_text()
    facts, starts, views = {}, {}, Counter()
    for log_label, text in re.findall(r"^(.*)HEARD (.*)$", log, re.M):
        message = json.loads(text)
        opaque = message.pop("id", None)
        if "protocol" in message:
            facts[f"{label}: opening"] = message
        elif "start" in message and isinstance(opaque, str):
            starts[opaque] = message
        elif opaque in starts and "trial" not in log_label:
            start = starts[opaque]["start"]
            seat = f"{label}, seat {start['seat']}, seed {start['seed']}"
            if "view" in message:
                views[opaque] += 1
                facts[f"{seat}: start"] = starts[opaque]
                facts[f"{seat}: view {views[opaque]}"] = message
            elif "outcome" in message and views[opaque]:
                facts[f"{seat}: {_IF_READ}"] = message
        if opaque in starts and "outcome" in message:
            facts["outcomes come, with the keys"] = dict.fromkeys(message["outcome"], True)
    return facts


def protocol():
    shutil.copytree(BOTS, "bots")
    Path("bots/listener").mkdir()
    Path("bots/listener/bot.yaml").write_text("command: python3 listen.py\n")
    Path("bots/listener/listen.py").write_text(_LISTENER)
    options = {
        "war": {"max_rounds": 3},
        "durak": {"deck": 24, "max_bouts": 2},
        "nim_rand": {"sticks": 5},
        "pig": {"goal": 8},
    }
    facts = {}
    for label, name in GAMES.items():
        facts |= _heard(label, {"name": name, **options.get(label, {})})
    return facts


SECTIONS = {f.__name__: f for f in (python, rl, commands, csv_columns, json_keys, protocol)}


def _parameters(text):
    """Those that go by position, the rest, and whether each has a default."""
    given = ast.parse(f"def f{text.removeprefix('def ')}: pass").body[0].args
    placed = [f"{each.arg}/" for each in given.posonlyargs] + [each.arg for each in given.args]
    defaults = [None] * (len(placed) - len(given.defaults)) + given.defaults
    named = zip([each.arg for each in given.kwonlyargs], given.kw_defaults)
    every = {name: d and ast.unparse(d) for name, d in [*zip(placed, defaults), *named]}
    stars = {"*": given.vararg, "**": given.kwarg}
    return placed, every | {star: "nothing" for star, present in stars.items() if present}


def _takes_the_same_calls(old, new):
    (old_placed, old_defaults), (placed, defaults) = _parameters(old), _parameters(new)
    return (
        placed[: len(old_placed)] == old_placed
        and all(name in defaults for name in old_defaults)
        and all(defaults[name] == value for name, value in old_defaults.items() if value)
        and all(value for name, value in defaults.items() if name not in old_defaults)
    )


def _keeps(name, old, new):
    if isinstance(old, dict) and isinstance(new, dict):
        return all(key in new and _keeps(key, old[key], new[key]) for key in old)
    if name.endswith(" columns"):
        return new[: len(old)] == old
    if all(isinstance(each, str) and each.startswith("def (") for each in (old, new)):
        return _takes_the_same_calls(old, new)
    return old == new


def breaks(recorded, now):
    """A line for each way in which `now` would break a user of `recorded`. Additions do not."""
    found = []
    for name, old in recorded.items():
        if name not in now:
            if not name.endswith((" is required", _IF_READ)):
                found.append(f"{name} is gone")
        elif not _keeps(name, old, now[name]):
            found.append(f"{name} was {old}, and is {now[name]}")
    for name in now.keys() - recorded.keys():
        if name.endswith(" is required") and " ".join(name.split()[:2]) in recorded:
            found.append(f"{name}, and was not")
    return found


def recorded(section):
    file = SURFACE / f"{section}.yaml"
    return yaml.safe_load(file.read_text(encoding="utf-8"))


def available(section):
    return section != "rl" or find_spec("pettingzoo") is not None


def _text(facts):
    """A line for each fact. JSON is also YAML."""
    return "".join(f"{json.dumps(name)}: {json.dumps(facts[name])}\n" for name in sorted(facts))


def main():
    print(f"Recording {Path(arena.__file__).parent}")
    refused = False
    for section in filter(available, SECTIONS):
        with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
            now = SECTIONS[section]()
        file = SURFACE / f"{section}.yaml"
        if file.exists() and (broken := breaks(recorded(section), now)):
            print(f"{section} is not recorded:", *broken, sep="\n  ", file=sys.stderr)
            refused = True
        else:
            file.write_text(_text(now), encoding="utf-8")
    return int(refused)


if __name__ == "__main__":
    sys.exit(main())
