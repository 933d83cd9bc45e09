"""Running a Python bot's file, and making its instances."""

import builtins
import inspect
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from itertools import count
from pathlib import Path
from random import Random
from types import ModuleType
from typing import Any

from arena.classes.restoring import RESTORED
from arena.decoding import compilable
from arena.errors import ArenaError, suggestion
from arena.games.blame import BOT_PREFIX
from arena.games.catalog import OPENSPIEL
from arena.games.importing import (
    FolderAsPackage,
    OwnImports,
    OwnLoader,
    library_package,
    open_library,
    routes_into,
)
from arena.games.interface import Game
from arena.plugins.bot import Bot
from arena.plugins.limits import Limits
from arena.plugins.own_names import give_limits
from arena.plugins.source import PYTHON_ENTRY, BotSource
from arena.values import as_spelt, defaults, like, text_keys

_serial = count()


class LoadedBot:
    """A bot's class, prepared for one game, with its params."""

    def __init__(
        self, source: BotSource, game: Game, params: Mapping[str, Any], limits: Limits | None = None
    ) -> None:
        self.game = game
        self.cls = load_class(source, game)
        self.params = _fitted(self.cls, params)
        give_limits(self.cls, limits or Limits())
        self.cls.prepare(game)

    def make(self, rng: Random) -> Bot:
        bot = object.__new__(self.cls)
        bot.game, bot.rng = self.game, rng
        bot.__init__(**self.params)  # type: ignore[misc]
        return bot


def unload(cls: type[Bot]) -> None:
    """Let go of the bot's modules, and so of all that their globals hold."""
    package = cls.__module__.partition(".")[0]
    own = package, library_package(package)
    for name in [name for name in sys.modules if name.partition(".")[0] in own]:
        if (module := sys.modules.pop(name)).__name__ == name:  # or else it is the game's
            vars(module).clear()


def load_class(source: BotSource, game: Game) -> type[Bot]:
    """Run the bot's file under a private module name, so that even random.py shadows nothing."""
    module = _run_own_files(source, game)
    cls: type[Bot] = getattr(module, RESTORED, None) or _only_bot_in(module)
    if cls.act is Bot.act:
        raise ArenaError(f"{cls.__name__} has no act(self, view) method")
    return cls


def _only_bot_in(module: ModuleType) -> type[Bot]:
    found = {
        value: None
        for value in vars(module).values()
        if isinstance(value, type)
        and issubclass(value, Bot)
        and value.__module__ == module.__name__
    }
    for cls in list(found):
        # A shared base is not a second bot, if it cannot play or is marked as private.
        unplayable = cls.act is Bot.act or hasattr(cls.act, "__isabstractmethod__")
        if cls.__subclasses__() and (unplayable or cls.__name__.startswith("_")):
            del found[cls]
    if not found:
        raise ArenaError("no Bot subclass is defined. Start with: class Mine(arena.Bot)")
    if len(found) > 1:
        names = " and ".join(cls.__name__ for cls in found)
        raise ArenaError(
            f"one Bot subclass is allowed in a file, but it defines {names}. Keep one, or start "
            "the name of a base class with _"
        )
    return next(iter(found))


def _fitted(cls: type[Bot], params: Mapping[str, Any]) -> dict[str, Any]:
    """Check the params against the constructor, and read numbers that were typed as text."""
    if not params:
        return {}
    signature, known = inspect.signature(cls), defaults(cls)
    open_ended = any(p.kind is p.VAR_KEYWORD for p in signature.parameters.values())
    fitted = as_spelt(params, text_keys(known))
    for key, value in fitted.items():
        if key not in signature.parameters and not open_ended:
            hint = suggestion(key, signature.parameters)
            raise ArenaError(f'{cls.__name__} has no param "{key}". {hint}')
        # A default is only a hint at the type: `limit=0` may well take 0.5.
        for default in (known.get(key), 0.0 if type(known.get(key)) is int else None):
            with suppress(ValueError):
                fitted[key] = like(default, value)
                break
    return fitted


def _run_own_files(source: BotSource, game: Game) -> ModuleType:
    """`import helpers` means this bot's helpers, or its own library's, even when bots share a
    process. Only those modules of the library that the game uses are the same for all."""
    package, home = f"{BOT_PREFIX}{next(_serial)}", type(game).__module__
    by_name = {game.name: home} if not game.name.startswith(OPENSPIEL) else {}
    routes = open_library(package, game._library_digest, by_name, twin=library_package(home))
    if not source.is_folder:
        text = str(compilable(Path(source.path).read_bytes()))
        special = any(name in text for name in (*routes, *by_name))
        own = OwnImports(routes, by_name).builtins if special else vars(builtins)
        return _run(package, source.path, own)
    imports = OwnImports(routes | routes_into(package, source.path), by_name)
    FolderAsPackage(package, source.path, imports)
    root = ModuleSpec(package, None, is_package=True)
    root.submodule_search_locations = [source.path]
    sys.modules[package] = module_from_spec(root)
    return _run(f"{package}.bot", os.path.join(source.path, PYTHON_ENTRY), imports.builtins)


def _run(name: str, path: str, own_builtins: dict[str, Any]) -> ModuleType:
    loader = OwnLoader(name, path, own_builtins)
    spec = ModuleSpec(name, loader, origin=path)
    spec.has_location = True
    module = sys.modules[name] = module_from_spec(spec)
    loader.exec_module(module)
    return module
