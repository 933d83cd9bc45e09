"""cloudpickle, made to give the same bytes for the same class in any notebook and on any day.

A file's digest decides which stored games still count, so nothing may get in that depends on the
cell's number, the order of a set, or what else has been imported.
"""

import functools
import marshal
import random
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, is_dataclass
from enum import Enum
from types import CellType, CodeType, FunctionType, MemberDescriptorType, ModuleType
from typing import IO, Any, TypeVar

import cloudpickle

import arena
from arena.classes import restoring
from arena.classes.deferring import holds_an_instance
from arena.classes.homes import Homes
from arena.classes.listing import Listing, names_in, without_source
from arena.errors import ArenaError

_PROTOCOL = 5
_PLAIN_MARSHAL = 2
"""Later versions show which objects are shared."""
_REACH_UNNAMED = frozenset({"globals", "__subclasses__"})
_CACHED_BY_PYTHON = ("__slotnames__", "__firstlineno__")
_GLOBAL_GENERATORS = {"random": "_inst", "numpy.random.mtrand": "_rand"}
"""`from random import choice` is a method of one. The bot must get the one that Arena seeds."""


@dataclass(frozen=True)
class _Reference:
    """To something that the unpickler makes or finds for itself."""

    key: tuple[Any, ...]


@dataclass(frozen=True)
class _EndOfClass:
    cls: type


class ClassPickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: IO[bytes], homes: Homes) -> None:
        super().__init__(file, _PROTOCOL)
        self.listing = Listing()
        self.shared: list[object] = []
        """What is known by its identity: the classes that went by value, and globals' objects."""
        self.used_globals: list[tuple[str, str, object]] = []
        """Each as the function that uses it, its name, and its value."""
        self._homes = homes
        self._texts: dict[str, str] = {}
        self._numbered: dict[int, tuple[int, object]] = {}
        self._namespaces: dict[int, str] = {}
        self._unfinished: set[type] = set()
        self._later: list[tuple[object, str, object]] = []
        """Each as an object, the name of its attribute, and the value to give that."""

    def dump_whole(self, thing: object) -> None:
        """As `restoring.restore` reads it."""
        self.dump(thing)
        while later := self._later:
            self._later = []
            self.dump(later)
        self.dump([])
        self.dump(self.shared)

    def persistent_id(self, obj: Any) -> Any:
        kind = type(obj)
        if kind is str:
            # Pickle would show whether two equal strings happened to be one object.
            return self._texts.setdefault(obj, obj)
        if kind is _Reference:
            return obj.key
        if kind is _EndOfClass:
            self._unfinished.remove(obj.cls)
            return ""
        if (place := self._homes.of_the_game.get(id(obj))) is not None:
            return "shared", *place
        if kind is frozenset:
            return "frozenset", sorted(obj, key=_order)
        if kind is set:
            return "set", self._number_of(obj), sorted(obj, key=_order)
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

    def _number_of(self, obj: object) -> int:
        return self._numbered.setdefault(id(obj), (len(self._numbered), obj))[0]

    def _import_of(self, obj: Any) -> tuple[str, str, tuple[str, ...]] | None:
        homes, module = self._homes, str(getattr(obj, "__module__", ""))
        path = tuple(getattr(obj, "__qualname__", "").split("."))
        if module.startswith("arena.") and path[0] in arena.__all__ and len(path) == 1:
            # By its public name, which a later release keeps.
            return ("import", "arena", path) if getattr(arena, path[0]) is obj else None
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

    def _now(self, owner: object, members: dict[str, Any]) -> dict[str, Any]:
        """Those that can be set at once. The rest are set when all the classes are whole."""
        late = [k for k, value in members.items() if holds_an_instance(value, self._unfinished)]
        self._later += [(owner, name, members[name]) for name in late]
        return {name: value for name, value in members.items() if name not in late}

    def _class(self, cls: type, make: Any, arguments: Any, state: Any, *rest: Any) -> Any:
        self.shared.append(cls)
        self._unfinished.add(cls)
        members = {k: v for k, v in state[0].items() if not _is_made_by_python(cls, k, v)}
        if "__init_subclass__" in members:  # it has run already for the subclasses that there are
            self._later.append((cls, "__init_subclass__", members.pop("__init_subclass__")))
        if issubclass(cls, Enum):
            # cloudpickle leaves out aliases, and what the members' __init__ gave them.
            values = {name: member.value for name, member in cls.__members__.items()}
            arguments = (*arguments[:3], values, *arguments[4:])
            members = {name: value for name, value in members.items() if name not in values}
            for member in cls:
                own = [item for item in vars(member).items() if not item[0].endswith("_")]
                self._later += [(member, *item) for item in own]
        # With no tracking id, which is random and would make bots in one process share the class.
        arguments = (*arguments[:-2], None, arguments[-1])
        return make, arguments, (self._now(cls, members), _EndOfClass(cls)), *rest

    def _function(self, function: Any, _: Any, arguments: Any, state: Any, *rest: Any) -> Any:
        attributes, slots = state
        namespace, used = self._namespace(function.__globals__), slots.pop("__globals__")
        self.used_globals += [(function.__qualname__, *each) for each in used.items()]
        self.shared += [value for value in used.values() if self._is_known_by_identity(value)]
        if not self._is_installed(function):
            slots["__module__"] = _Reference(("module name", namespace))
        slots["_cloudpickle_submodules"] = _needed(slots["_cloudpickle_submodules"])
        slots = self._now(function, slots)
        slots["__globals__"] = self._now(_Reference(("module", namespace)), used)
        # Functions that share a variable of their closure go on sharing it.
        cells = function.__closure__ or ()
        closure = tuple([_Reference(("cell", self._number_of(cell))) for cell in cells])
        slots["__closure__"] = tuple(map(self._cell_now, closure, cells))
        code = _Reference(("code", marshal.dumps(self._placed(function), _PLAIN_MARSHAL)))
        arguments = code, _Reference(("globals", namespace)), None, None, closure or None
        return FunctionType, arguments, (attributes, slots), *rest

    def _cell_now(self, restored: _Reference, cell: CellType) -> CellType:
        try:
            return CellType(*self._now(restored, {"cell_contents": cell.cell_contents}).values())
        except ValueError:  # it is empty
            return cell

    def _is_known_by_identity(self, value: object) -> bool:
        kind = type(value)
        is_own = not (self._is_installed(kind) or isinstance(value, type | int | str | tuple))
        return kind is object or is_own

    def _placed(self, function: FunctionType) -> CodeType:
        code = function.__code__
        is_made = code.co_filename == "<string>" and function.__name__.startswith("__")
        if is_made or self._homes.is_installed(str(function.__globals__.get("__name__"))):
            return without_source(code, "<string>")
        if unseen := _REACH_UNNAMED.intersection(names_in(code)):
            raise ArenaError(
                f"{function.__qualname__} uses {min(unseen)}(), so Arena cannot tell what must go "
                "with it to another process. Name those things in the code, or use a file."
            )
        return self.listing.place(code)

    def _namespace(self, held: dict[str, Any]) -> str:
        """A name for one module's globals."""
        if id(held) not in self._namespaces:
            name = str(held.get("__name__"))
            while name in self._namespaces.values():
                name += "_"
            self._namespaces[id(held)] = name
        return self._namespaces[id(held)]


def _order(item: object) -> str:
    return re.sub(r" at 0x[0-9a-f]+", "", f"{item!r} {getattr(item, '__dict__', '')}")


def _is_made_by_python(cls: type, name: str, value: object) -> bool:
    """Such a member is not needed, and may differ between equal classes."""
    if name == "__doc__" and is_dataclass(cls):
        return str(value).startswith(f"{cls.__name__}(")
    is_empty = name == "__annotations__" and not value
    return is_empty or name in _CACHED_BY_PYTHON or type(value) is MemberDescriptorType


def _needed(submodules: list[ModuleType]) -> list[ModuleType]:
    """Without those that their package loads on first use, and which may or may not be loaded."""

    def loads_itself(name: str) -> bool:
        package, _, last = name.rpartition(".")
        held = vars(sys.modules[package]) if package in sys.modules else {}
        return "__getattr__" in held and last in held.get("__all__", ())

    by_name = {module.__name__: module for module in submodules if module}
    return [by_name[name] for name in sorted(by_name) if not loads_itself(name)]
