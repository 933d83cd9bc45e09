"""cloudpickle, made to give the same bytes for the same class in any notebook and on any day.

A file's digest decides which stored games still count, so nothing may get in that depends on the
cell's number, the order of a set, or what else has been imported.
"""

import functools
import marshal
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import CodeType, FunctionType, ModuleType
from typing import IO, Any, TypeVar

import cloudpickle

import arena
from arena.classes import restoring
from arena.classes.homes import Homes
from arena.classes.listing import Listing, without_source

_PROTOCOL = 5
_CACHED_BY_PYTHON = ("__slotnames__", "__firstlineno__")
_GLOBAL_GENERATORS = {"random": "_inst", "numpy.random.mtrand": "_rand"}
"""`from random import choice` is a method of one. The bot must get the one that Arena seeds."""


@dataclass(frozen=True)
class _Reference:
    """To something that the unpickler makes or finds for itself."""

    key: tuple[Any, ...]


class ClassPickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: IO[bytes], homes: Homes) -> None:
        super().__init__(file, _PROTOCOL)
        self.listing = Listing()
        self.classes: list[type] = []
        """Those that went by value."""
        self.used_globals: list[tuple[str, str, object]] = []
        """Each as the function that uses it, its name, and its value."""
        self._homes = homes
        self._texts: dict[str, str] = {}
        self._sets: dict[int, tuple[int, object]] = {}
        self._namespaces: dict[int, str] = {}

    def persistent_id(self, obj: Any) -> Any:
        kind = type(obj)
        if kind is str:
            # Pickle would show whether two equal strings happened to be one object.
            return self._texts.setdefault(obj, obj)
        if kind is _Reference:
            return obj.key
        if kind is frozenset:
            return "frozenset", sorted(obj, key=repr)
        if kind is set:
            number, _ = self._sets.setdefault(id(obj), (len(self._sets), obj))
            return "set", number, sorted(obj, key=repr)
        if issubclass(kind, ModuleType):
            name = self._homes.import_name(obj.__name__)
            return name and ("import", name, ())
        if issubclass(kind, type | FunctionType | functools._lru_cache_wrapper):
            return self._import_of(obj)
        if issubclass(kind, random.Random) or kind.__name__ == "RandomState":
            for module, name in _GLOBAL_GENERATORS.items():
                if obj is getattr(sys.modules.get(module), name, None):
                    return "import", module, (name,)
        return None

    def _import_of(self, obj: Any) -> tuple[str, str, tuple[str, ...]] | None:
        homes, module = self._homes, str(getattr(obj, "__module__", ""))
        path = tuple(getattr(obj, "__qualname__", "").split("."))
        if module.startswith("arena.") and path[0] in arena.__all__ and len(path) == 1:
            # By its public name, which a later release keeps.
            return ("import", "arena", path) if getattr(arena, path[0]) is obj else None
        if isinstance(obj, type) and homes.game and (name := homes.name_in_the_game(obj)):
            return "import", homes.game.__name__, (name,)
        if (home := homes.import_name(module)) is None:
            return None
        found: Any = sys.modules[module]
        for name in path:
            found = getattr(found, name, None)
        return ("import", home, path) if found is obj else None

    def reducer_override(self, obj: Any) -> Any:
        kind = type(obj)
        if issubclass(kind, ModuleType) and not self._homes.is_installed(obj.__name__):
            held = {k: v for k, v in vars(obj).items() if not k.startswith("__")}
            return restoring.itself, (_Reference(("module", self._namespace(vars(obj)))),), held
        if kind is functools._lru_cache_wrapper and not self._is_installed(obj):
            return restoring.with_cache, (obj.__wrapped__, obj.cache_parameters())
        if kind is functools.cached_property:
            return kind, (obj.func,), {"attrname": obj.attrname}
        if kind is TypeVar:
            return kind, (obj.__name__,)
        if not issubclass(kind, type | FunctionType):
            return super().reducer_override(obj)
        with self._by_value(str(obj.__module__)):
            reduced = super().reducer_override(obj)
        # Only what goes by value comes with a function that sets its state.
        if reduced is NotImplemented or len(reduced) < 6:
            return reduced
        return self._function(obj, *reduced) if kind is FunctionType else self._class(obj, *reduced)

    def _is_installed(self, obj: Any) -> bool:
        return self._homes.is_installed(str(obj.__module__))

    @contextmanager
    def _by_value(self, name: str) -> Iterator[None]:
        """cloudpickle takes whatever this process has imported for importable anywhere."""
        module = None if self._homes.is_installed(name) else sys.modules.get(name)
        if module is None or module.__name__ in cloudpickle.list_registry_pickle_by_value():
            yield
            return
        cloudpickle.register_pickle_by_value(module)
        try:
            yield
        finally:
            cloudpickle.unregister_pickle_by_value(module)

    def _class(self, cls: type, make: Any, arguments: Any, state: Any, *rest: Any) -> Any:
        self.classes.append(cls)
        members = {k: v for k, v in state[0].items() if k not in _CACHED_BY_PYTHON}
        if members.get("__annotations__") == {}:
            del members["__annotations__"]
        # With no tracking id, which is random and would make bots in one process share the class.
        return make, (*arguments[:-2], None, arguments[-1]), (members, *state[1:]), *rest

    def _function(self, function: Any, _: Any, arguments: Any, state: Any, *rest: Any) -> Any:
        attributes, slots = state
        namespace, code = self._namespace(function.__globals__), function.__code__
        if not self._is_installed(function):
            slots["__module__"] = _Reference(("module name", namespace))
        slots["_cloudpickle_submodules"] = _needed(slots["_cloudpickle_submodules"])
        self.used_globals += [
            (function.__qualname__, *each) for each in slots["__globals__"].items()
        ]
        references = ("code", self._code(code, function)), ("globals", namespace)
        return (
            FunctionType,
            (*map(_Reference, references), *arguments[2:]),
            (attributes, slots),
            *rest,
        )

    def _code(self, code: CodeType, function: FunctionType) -> bytes:
        is_made = code.co_filename == "<string>" and function.__name__.startswith("__")
        if is_made or self._homes.is_installed(str(function.__globals__.get("__name__"))):
            code = without_source(code)
        else:
            code = self.listing.place(code)
        return marshal.dumps(code, 2)  # later versions show which objects are shared

    def _namespace(self, held: dict[str, Any]) -> str:
        """A name for one module's globals."""
        if id(held) not in self._namespaces:
            name = str(held.get("__name__"))
            while name in self._namespaces.values():
                name += "_"
            self._namespaces[id(held)] = name
        return self._namespaces[id(held)]


def _needed(submodules: list[ModuleType]) -> list[ModuleType]:
    """Without those that their package loads on first use, and which may or may not be loaded."""

    def loads_itself(name: str) -> bool:
        package, _, last = name.rpartition(".")
        held = vars(sys.modules[package]) if package in sys.modules else {}
        return "__getattr__" in held and last in held.get("__all__", ())

    by_name = {module.__name__: module for module in submodules if module}
    return [by_name[name] for name in sorted(by_name) if not loads_itself(name)]
