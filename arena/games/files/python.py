"""A user's own game: a Python file that defines one `Game` subclass."""

import copy
import hashlib
import inspect
import linecache
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from arena.classes.restoring import RESTORED, show_listing
from arena.errors import ArenaError
from arena.games.blame import GAME_ERRORS, MODULE_PREFIX, definition, described, line_in
from arena.games.importing import OwnImports, open_library
from arena.games.interface import Game
from arena.games.library import as_in_the_workspace


def read_python(shown: str, text: str, library: str | None) -> Callable[..., Game]:
    module = _module(shown, text, library)
    if isinstance(restored := getattr(module, RESTORED, None), Game):
        return _maker(lambda: copy.copy(restored), shown)
    cls = restored or _game_class(module, shown)
    if inspect.isabstract(cls):
        raise ArenaError(f"{definition(cls)}: {cls.__name__} has no start(self, seats) method.")
    where = definition(cls, "__init__") or shown
    for option in inspect.signature(cls).parameters.values():
        is_open = option.kind in (option.VAR_POSITIONAL, option.VAR_KEYWORD)
        if not is_open and (
            option.default is option.empty or option.kind is option.POSITIONAL_ONLY
        ):
            raise ArenaError(
                f'{where}: the option "{option.name}" must be a keyword with a default, '
                f"as in: def __init__(self, {option.name}=10)"
            )

    return _maker(cls, where)


def _maker(constructor: Callable[..., Game], where: str) -> Callable[..., Game]:
    def make(**options: Any) -> Game:
        try:
            game = constructor(**options)
            # The catalog will name the game, which a frozen class would refuse.
            game.name = game.name
        except GAME_ERRORS as error:
            line = line_in(error.__traceback__, MODULE_PREFIX) or where
            raise ArenaError(f"{line}: {described(error).removeprefix('ValueError: ')}") from None
        return game

    make.__signature__ = inspect.signature(constructor)  # type: ignore[attr-defined]
    return make


def _module(shown: str, text: str, library: str | None) -> ModuleType:
    """Named after its content, so that pickled views find their classes in any process."""
    name = MODULE_PREFIX + hashlib.sha256(f"{library or ''}{text}".encode()).hexdigest()[:16]
    linecache.cache[shown] = len(text), None, [f"{line}\n" for line in text.split("\n")], shown
    if name in sys.modules:
        show_listing(vars(sys.modules[name]))
        return sys.modules[name]
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = shown
    if routes := open_library(name, library, {}):
        vars(module)["__builtins__"] = OwnImports(routes, {}).builtins
    try:
        exec(compile(text, shown, "exec", dont_inherit=True), vars(module))
    except BaseException as error:
        for part in [part for part in sys.modules if part.startswith(name)]:
            del sys.modules[part]
        if isinstance(error, KeyboardInterrupt):
            raise
        where = line_in(error.__traceback__, name) or f"{shown}:1"
        if isinstance(error, SyntaxError) and error.filename:
            where = as_in_the_workspace(f"{error.filename}:{error.lineno or 1}")
        alone = ". A game can import installed packages, and the modules in library/."
        hint = alone if isinstance(error, ModuleNotFoundError) else ""
        raise ArenaError(f"{where}: {described(error)}{hint}") from None
    return module


def _game_class(module: ModuleType, shown: str) -> type[Game]:
    own = {
        value: None
        for value in vars(module).values()
        if isinstance(value, type)
        and value.__module__ == module.__name__
        and issubclass(value, Game)
    }
    found = [cls for cls in own if not any(cls in other.__mro__[1:] for other in own)]
    if not found:
        raise ArenaError(f"{shown}:1: no Game subclass is defined. Add: class Mine(arena.Game)")
    if len(found) > 1:
        names = " and ".join(cls.__name__ for cls in found)
        raise ArenaError(f"{definition(found[1])}: a file holds one game, but this has {names}.")
    return found[0]
