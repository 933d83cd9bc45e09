"""What a class's file runs. Stores hold such files, so the names that they use here are frozen."""

import binascii
import functools
import io
import linecache
import marshal
import pickle
import sys
from collections.abc import Callable, Sequence
from importlib.util import MAGIC_NUMBER
from types import CellType, CodeType, ModuleType
from typing import Any

from arena.errors import ArenaError
from arena.text import clip

RESTORED = "__restored__"
"""In the file's module: the class, or the game, that it was written from."""
SHARED = "__shared__"
"""In the file's module: its classes and sentinels, which a game shares with bots."""
NO_SOURCE = "<class>"
"""The file of a function whose text is not known."""

_LISTING = "__listing__"
_listings: dict[str, Sequence[str]] = {}


def restore(own: dict[str, Any], *, python: str, magic: str, listing: list[str], data: str) -> None:
    """`own` is the file's globals. `listing` is the text of the functions, which is never run."""
    if magic != MAGIC_NUMBER.hex():
        raise ArenaError(
            f"this class was taken from Python {python}, and runs only there. Use that version "
            "here, or run the tournament again with this one"
        )
    own[_LISTING] = listing
    show_listing(own)
    unpickler = _Unpickler(binascii.a2b_base64(data), own)
    own[RESTORED] = unpickler.load()
    while later := unpickler.load():
        for owner, name, value in later:
            setattr(owner, name, value)
    own[SHARED] = unpickler.load()
    # So that an instance, such as a view, can be pickled by the name of its class.
    for cls in [each for each in own[SHARED] if isinstance(each, type)]:
        name = cls.__name__
        while name in own:
            name += "_"
        cls.__module__, cls.__qualname__, own[name] = own["__name__"], name, cls
    for module in unpickler.modules.values():
        vars(module)["__builtins__"] = own["__builtins__"]  # cloudpickle has put its own there


def show_listing(own: dict[str, Any]) -> None:
    """From now on its file's name stands for this module. A game's is the same after an edit."""
    _listings.pop(file := own["__file__"], None)
    if _LISTING in own:
        _listings[file] = own[_LISTING]
        linecache.cache[file] = 0, None, [f"{line}\n" for line in own[_LISTING]], file


def listing_of(file: str) -> Sequence[str] | None:
    """The lines that this file's line numbers count, if it is a class's and has been run."""
    return _listings.get(file)


def line_at(file: str, number: int | None) -> str:
    """A sentence with no full stop, or nothing. The class's author has no file to look in."""
    lines = _listings.get(file, ())
    known = number is not None and 0 < number <= len(lines)
    return f"The line is: {clip(lines[number - 1].strip(), 120)}" if number and known else ""


def itself(module: ModuleType) -> ModuleType:
    return module


def with_cache(function: Callable[..., Any], settings: dict[str, Any]) -> object:
    return functools.lru_cache(**settings)(function)


def relocated(code: CodeType, file: str, lines_down: int = 0) -> CodeType:
    inner = [relocated(c, file, lines_down) if type(c) is CodeType else c for c in code.co_consts]
    first = code.co_firstlineno + lines_down
    return code.replace(co_filename=file, co_firstlineno=first, co_consts=tuple(inner))


class _Unpickler(pickle.Unpickler):
    def __init__(self, data: bytes, own: dict[str, Any]) -> None:
        super().__init__(io.BytesIO(data))
        self._own = own
        self._numbered: dict[int, object] = {}
        self.modules: dict[str, ModuleType] = {}
        """These stand for the user's own, such as `__main__`."""

    def persistent_load(self, key: Any) -> Any:
        match key:
            case str():
                return key
            case "frozenset", items:
                return frozenset(items)
            case "set", number, items:
                return self._numbered.setdefault(number, set(items))
            case "cell", number:
                return self._numbered.setdefault(number, CellType())
            case "code", data:
                code = marshal.loads(data)
                return relocated(code, code.co_filename or self._own["__file__"])
            case "shared", module, place:
                return getattr(sys.modules[module], SHARED)[place]
            case "globals", name:
                return vars(self._module(name))
            case "module", name:
                return self._module(name)
            case "module name", name:
                return self._module(name).__name__
            case "import", name, attributes:
                # The file's own import, which knows the way into library/.
                found = self._own["__builtins__"]["__import__"](name, None, None, ("__name__",))
                return functools.reduce(getattr, attributes, found)
        raise pickle.UnpicklingError(f"unknown reference {key!r}")

    def _module(self, name: str) -> ModuleType:
        if name not in self.modules:
            private = f"{self._own['__name__']}.{name}"
            self.modules[name] = sys.modules[private] = ModuleType(private)
        vars(self.modules[name])["__builtins__"] = self._own["__builtins__"]
        return self.modules[name]
