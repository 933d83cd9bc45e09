"""Running a Python bot's file, and making its instances."""

import builtins
import inspect
import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec
from itertools import count
from random import Random
from types import CodeType, ModuleType
from typing import Any

from arena.errors import ArenaError, suggestion
from arena.games.interface import Game
from arena.plugins.bot import Bot
from arena.plugins.limits import Limits
from arena.plugins.own_names import give_limits
from arena.plugins.source import PYTHON_ENTRY, BotSource, compilable
from arena.values import as_spelt, defaults, like, text_keys

_serial = count()


class LoadedBot:
    """A bot's class, prepared for one game, with its params."""

    def __init__(
        self, source: BotSource, game: Game, params: Mapping[str, Any], limits: Limits | None = None
    ) -> None:
        self.game = game
        self.cls = load_class(source)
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
    for name in [name for name in sys.modules if name.partition(".")[0] == package]:
        vars(sys.modules.pop(name)).clear()


def load_class(source: BotSource) -> type[Bot]:
    """Run the bot's file under a private module name, so that even random.py shadows nothing."""
    package = f"_arena_bot_{next(_serial)}"
    if source.is_folder:
        importer = _FolderImporter(package, source.path)
        module = importer.run(os.path.join(source.path, PYTHON_ENTRY))
    else:
        module = _run(package, _Loader(package, source.path, vars(builtins)))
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
    (cls,) = found
    if cls.act is Bot.act:
        raise ArenaError(f"{cls.__name__} has no act(self, view) method")
    return cls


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


class _Loader(SourceFileLoader):
    """Always compiles the source: a .pyc could be stale, or differ from what was reviewed."""

    def __init__(self, name: str, path: str, own_builtins: dict[str, Any]) -> None:
        super().__init__(name, path)
        self.own_builtins = own_builtins

    def get_code(self, fullname: str) -> CodeType:
        return compile(compilable(self.get_data(self.path)), self.path, "exec", dont_inherit=True)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = self.own_builtins
        super().exec_module(module)


def _run(name: str, loader: _Loader) -> ModuleType:
    spec = ModuleSpec(name, loader, origin=loader.path)
    spec.has_location = True
    module = sys.modules[name] = module_from_spec(spec)
    loader.exec_module(module)
    return module


class _FolderImporter:
    """Makes `import helpers` mean this folder's helpers, even when bots share a process."""

    def __init__(self, package: str, folder: str) -> None:
        self.package = package
        self.own = {
            entry.name.removesuffix(".py")
            for entry in os.scandir(folder)
            if entry.name.endswith(".py") or (entry.is_dir() and _holds_python(entry.path))
        }
        self.builtins = {**vars(builtins), "__import__": self._import}
        root = ModuleSpec(package, None, is_package=True)
        root.submodule_search_locations = [folder]
        sys.modules[package] = module_from_spec(root)
        sys.meta_path.insert(0, self)

    def run(self, path: str) -> ModuleType:
        name = f"{self.package}.bot"
        return _run(name, _Loader(name, path, self.builtins))

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not fullname.startswith(self.package + "."):
            return None
        spec = PathFinder.find_spec(fullname, path)
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(fullname, spec.loader.path, self.builtins)
        return spec

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        top = name.partition(".")[0]
        if level or top not in self.own:
            return builtins.__import__(name, globals, locals, fromlist, level)
        module = builtins.__import__(f"{self.package}.{name}", globals, locals, fromlist)
        if fromlist == [] and sys.modules.get(name, module).__name__.startswith("_arena_bot_"):
            # Only C code passes a list. It is pickle, which then looks in sys.modules itself.
            sys.modules[name] = sys.modules[f"{self.package}.{name}"]
        return module if fromlist else sys.modules[f"{self.package}.{top}"]


def _holds_python(folder: str) -> bool:
    return any(name.endswith(".py") for name in os.listdir(folder))
