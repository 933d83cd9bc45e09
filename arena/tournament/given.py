"""Bots and games as Python code gives them: classes and objects, as well as names and paths."""

import hashlib
import os
import sys
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

from arena.classes.homes import Homes
from arena.errors import ArenaError
from arena.games import library
from arena.games.catalog import GameSpec, game_from_spec, game_with_options
from arena.games.interface import Game
from arena.players.sandbox.surroundings import PACKAGE, python_path
from arena.plugins.bot import Bot
from arena.plugins.finding import BotFinder, is_legal, legal_name, normal
from arena.plugins.source import CLASS_PREFIX, BotSource, Entry

GivenBot: TypeAlias = str | os.PathLike[str] | type[Bot]
GivenGame: TypeAlias = str | os.PathLike[str] | Game | type[Game]

_originals: dict[str, list[object]] = {}
"""By the module of a game that was given as a class: the caller's own of what it shares."""


def name_of(thing: object) -> str | None:
    """That of a bot's class or a game. None for anything else."""
    if isinstance(thing, Bot):
        name = type(thing).__name__
        raise ArenaError(
            f"give the class {name} itself, since each game makes an instance of its own. For "
            f'arguments, give {{"name": {name}, "params": {{...}}}}.'
        )
    cls = thing if isinstance(thing, type) else type(thing)
    if issubclass(cls, Game):
        return str(getattr(thing, "name", "") or cls.__name__)
    if isinstance(thing, type) and not issubclass(cls, Bot):
        raise ArenaError(f"{cls.__name__} must be a subclass of arena.Bot, or of arena.Game.")
    return cls.__name__ if isinstance(thing, type) else None


def game_of(given: object, options: Mapping[str, Any], workspace: Path) -> Game:
    if isinstance(given, str | os.PathLike):
        return game_with_options(given, options, workspace)
    if isinstance(given, Game) and given._spec:
        _require_unchanged(given, given._spec, workspace)
        return game_from_spec(given._spec, options, workspace)
    name = name_of(given)
    if name is None or (isinstance(given, type) and not issubclass(given, Game)):
        raise ArenaError(f"a game is a name, a path or a Game, and not {name or repr(given)}.")
    if options and isinstance(given, Game):
        raise ArenaError(
            f"this {name} is made already, so its options cannot be set. Give its class, as in: "
            f'{{"name": {type(given).__name__}, "{next(iter(options))}": ...}}'
        )
    text, shared = _file_text(given, name, workspace, None)
    game = game_from_spec(GameSpec(f"{legal_name(name)}.py", (), text), options, workspace)
    _originals[type(game).__module__] = shared
    return game


def _require_unchanged(game: Game, spec: GameSpec, workspace: Path) -> None:
    """Other processes load it anew, and would silently play other rules than it has here."""
    as_loaded = game_from_spec(spec, {}, workspace)
    for name, value in vars(game).items():
        is_setting = isinstance(value, int | float | str) and not name.startswith("_")
        if is_setting and getattr(as_loaded, name, value) != value:
            raise ArenaError(
                f"{game.name}'s {name} was changed after it was loaded, which other processes "
                f"would not see. Set it as an option, as in: arena.load_game(..., {name}={value!r})"
            )


def entry_of(given: object, game: Game, workspace: Path) -> Entry:
    if isinstance(given, str | os.PathLike):
        return BotFinder(game.name, workspace).find_or_read(given)
    if isinstance(given, Mapping):
        raise ArenaError("here, give the bot alone. Its params go in the argument params.")
    name = name_of(given)
    if not (name and isinstance(given, type) and issubclass(given, Bot)):
        raise ArenaError(f"a bot is a name, a path or a Bot class, and not {name or repr(given)}.")
    if _homes(workspace, game).is_installed(given.__module__):
        # Loading a bot sets its class's attributes, so it needs a class of its own.
        given = type(name, (given,), {"__module__": "__main__"})
    text, _ = _file_text(given, name, workspace, game)
    name = normal(name) if is_legal(normal(name)) else legal_name(name)
    digest = hashlib.sha256(text.encode()).hexdigest()[:16]
    folder = Path(_folder().name, digest)
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{name}.py"
    if not path.exists():
        path.write_text(text, encoding="ascii")
    return Entry(name, BotSource.read(path, CLASS_PREFIX + name))


def _file_text(
    thing: object, name: str, workspace: Path, game: Game | None
) -> tuple[str, list[object]]:
    from arena.classes.writing import file_text  # most runs need no cloudpickle

    return file_text(thing, name, _homes(workspace, game))


def _homes(workspace: Path, game: Game | None) -> Homes:
    installed = [PACKAGE, *(Path(folder).resolve() for folder in python_path())]
    shared = (workspace / library.NAME).resolve() if library.read_library(workspace) else None
    if game is None or not game._is_a_python_file:
        return Homes(installed, shared)
    module = type(game).__module__
    places = {id(thing): (module, at) for at, thing in enumerate(_originals.get(module, ()))}
    return Homes(installed, shared, sys.modules[module], game.name, places)


@cache
def _folder() -> TemporaryDirectory[str]:
    """It is removed when the process ends."""
    return TemporaryDirectory(prefix="arena-classes-")
