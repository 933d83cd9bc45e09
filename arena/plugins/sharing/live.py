"""Turns the real objects of a loaded bot into things, without running any of its code."""

import sys
from collections import deque
from collections.abc import Iterable
from functools import _lru_cache_wrapper, partial
from operator import attrgetter, itemgetter
from random import Random
from types import (
    BuiltinMethodType,
    FunctionType,
    MappingProxyType,
    MethodDescriptorType,
    MethodType,
    ModuleType,
    NoneType,
)
from typing import Any

from arena.classes.restoring import NO_SOURCE
from arena.games.importing import library_package
from arena.games.interface import Game, State
from arena.plugins.sharing import allowlist, reasons
from arena.plugins.sharing.peeking import (
    MISSING,
    REAL_NAMES,
    class_attribute,
    class_dict,
    class_name,
    dotted_name,
    is_array,
    is_namespace,
    library_name,
    mro,
    own_attributes,
)
from arena.plugins.sharing.syntax import OwnFiles
from arena.plugins.sharing.things import (
    NOTHING,
    PLAIN,
    Cached,
    Function,
    Getter,
    Library,
    Method,
    Partial,
    Shared,
    Value,
    one,
    union,
)

MAX_OBJECTS = 3_000_000
COLLECTIONS: tuple[Any, ...] = (list, tuple, set, frozenset, deque, bytearray)
_NUMPY_FUNCTIONS = ("_ArrayFunctionDispatcher", "cython_function_or_method")


class LiveObjects:
    def __init__(self, files: OwnFiles, package: str) -> None:
        self.files, self.package = files, package
        self._known: dict[Any, tuple[Value, object]] = {}
        self._contents: dict[Any, Value] = {}
        self._objects_left = MAX_OBJECTS

    def value(self, obj: object, name: str) -> Value:
        """`name` is what messages call it, as in 'the global "count"'."""
        return self._of_one_class(type(obj), (obj,), name)

    def values(self, objects: Iterable[object], name: str) -> Value:
        objects = list(objects)
        self._spend(len(objects))
        classes = dict(zip(map(id, map(type, objects)), map(type, objects)))
        return union(
            self._of_one_class(cls, tuple([x for x in objects if type(x) is cls]), name)
            for cls in classes.values()
        )

    def part(self, whole: Shared) -> Value:
        """Any part of `whole`."""
        key = ("part", whole.name, id(whole.cls))
        return self._contents.setdefault(key, one(Shared(whole.name, whole.cls, ())))

    def contents(self, shared: Shared, key: str | int | None = None, keys: bool = False) -> Value:
        """The item at `key` or else all items. With `keys`, those of a mapping instead."""
        if (shared, key, keys) not in self._contents:
            found: list[object] = []
            for obj in shared.objects:
                found += _inside(obj, key, keys)
                if len(found) > self._objects_left:
                    raise reasons.TooLargeError
            self._contents[shared, key, keys] = self.values(found, shared.name)
        return self._contents[shared, key, keys]

    def attribute(self, shared: Shared, name: str | None) -> Value:
        """What the objects themselves hold under `name`, or under any name."""
        if (shared, name) not in self._contents:
            held = [own_attributes(obj) for obj in shared.objects]
            self._spend(10 * len(held))
            found = [x for each in held for key, x in each.items() if name in (None, key)]
            self._contents[shared, name] = self.values(found, shared.name)
        return self._contents[shared, name]

    def is_own(self, cls: type) -> bool:
        """Whether the bot or the library defined this class, and not as a part of the game. A
        namedtuple is named for the caller's module."""
        of_the_game = any(base is Game or base is State for base in mro(cls))
        return self._is_own_module(str(class_dict(cls).get("__module__"))) and not of_the_game

    def _is_own_module(self, name: str) -> bool:
        package = name.partition(".")[0]
        return package == self.package or (
            package.startswith("_arena_") and package.endswith(library_package(""))
        )

    def _spend(self, objects: int) -> None:
        self._objects_left -= objects
        if self._objects_left < 0:
            raise reasons.TooLargeError

    def _of_one_class(self, cls: type, objects: tuple[Any, ...], name: str) -> Value:
        if cls is NoneType:
            return NOTHING
        if cls is int or cls is str or cls is float or cls is bool or cls is object:
            return PLAIN
        each_differs = issubclass(cls, type | ModuleType) or (
            class_attribute(cls, "__call__") is not MISSING and not self.is_own(cls)
        )
        if each_differs and len(objects) > 1:
            self._spend(100 * len(objects))
            return union(self.value(obj, name) for obj in objects)
        # A function is the same under any name, so that it is judged once.
        key = (None if each_differs else name, *map(id, objects))
        if key not in self._known:
            value = self._code(objects[0], name) if each_differs else self._data(cls, objects, name)
            self._known[key] = value, objects  # Kept, or their ids could be used again.
        return self._known[key][0]

    def _data(self, cls: type, objects: tuple[Any, ...], name: str) -> Value:
        shared = Shared(name, cls, objects)
        if self.is_own(cls):
            return one(self.class_objection(cls) or shared)
        lineage = {library_name(base) for base in mro(cls)}
        if lineage & allowlist.IMMUTABLE_CLASSES:
            return PLAIN
        if is_array(cls):
            numeric = all(array.dtype.kind in "biufcSU" for array in objects)
            return one(shared if numeric else reasons.unknown(f"{name}, an array of objects"))
        if issubclass(cls, Game | State) or "arena.Solution" in lineage:
            return one(shared)
        if lineage <= allowlist.BASES or cls in (bytearray, MappingProxyType) or is_namespace(cls):
            return one(shared)
        if issubclass(cls, Random) or library_name(cls).startswith("numpy.random."):
            return one(reasons.shares_generator(name))
        if "logging.Logger" in lineage:
            return one(Library("logging"))
        if objects[0] is sys.stderr or objects[0] is sys.stdout:
            return one(Library("sys.stderr"))
        if "io._IOBase" in lineage:
            return one(reasons.resource(f"{name}, an open file,"))
        if class_attribute(cls, "__next__") is not MISSING:
            return one(reasons.advances(name))
        return one(allowlist.objection(library_name(cls)))

    def _code(self, obj: Any, name: str) -> Value:
        """A module, a class, or something else that can be called."""
        cls = type(obj)
        if issubclass(cls, ModuleType):
            module = str(own_attributes(obj).get("__name__"))
            if self._is_own_module(module):
                return one(Shared(f'the module "{module.rpartition(".")[2]}"', ModuleType, (obj,)))
            return one(Library(REAL_NAMES.get(module, module)))
        if issubclass(cls, type):
            if self.is_own(obj):
                shown = f'the class "{class_name(obj)}"'
                return one(self.class_objection(obj) or Shared(shown, type, (obj,)))
            if issubclass(obj, BaseException):
                return one(Library("types.SimpleNamespace"))  # It only holds its arguments.
            return allowlist.named(library_name(obj))
        if cls is FunctionType and obj.__code__.co_filename in self.files:
            path, nodes = obj.__code__.co_filename, self.files.definitions(obj.__code__)
            found = [Function(node, path, obj.__globals__, live=obj) for node in nodes]
            return frozenset(found) or one(reasons.unknown(name))
        if cls is _lru_cache_wrapper:
            return frozenset(Cached(each, name) for each in self.value(obj.__wrapped__, name))
        if cls is partial:
            args = tuple(self.value(each, name) for each in obj.args)
            keywords = tuple((key, self.value(each, name)) for key, each in obj.keywords.items())
            return frozenset(Partial(each, args, keywords) for each in self.value(obj.func, name))
        if cls is itemgetter:
            return one(Library("operator.getitem"))
        if cls is attrgetter and len(names := obj.__reduce__()[1]) == 1:
            return one(Getter(names[0]))
        if cls is MethodType or (cls is BuiltinMethodType and not _is_function(obj)):
            return self._method(obj, name)
        if cls is MethodDescriptorType:
            return allowlist.named(f"{library_name(obj.__objclass__)}.{obj.__name__}")
        if library_name(cls) == "numpy.ufunc":
            return allowlist.named(f"numpy.{obj.__name__}")
        if cls in (FunctionType, BuiltinMethodType) or class_name(cls) in _NUMPY_FUNCTIONS:
            module = str(obj.__module__)
            if not self._is_own_module(module):
                return allowlist.named(dotted_name(module, obj.__name__))
            if cls is FunctionType and obj.__code__.co_qualname == "contextmanager.<locals>.helper":
                return self.value(obj.__wrapped__, name)
            if cls is FunctionType and obj.__code__.co_filename == NO_SOURCE:
                return one(reasons.without_text(obj.__name__))
            return one(reasons.unknown(f'the decorator of "{obj.__name__}"'))
        return self._data(cls, (obj,), name)

    def _method(self, method: Any, name: str) -> Value:
        owner = method.__self__
        if type(method) is MethodType and type(method.__func__) in (
            FunctionType,
            _lru_cache_wrapper,
        ):
            code = getattr(method.__func__, "__code__", None)
            if code is None or code.co_filename in self.files:
                first = self.value(owner, name)
                return frozenset(Partial(f, (first,)) for f in self.value(method.__func__, name))
        for module, generator in (("random", "_inst"), ("numpy.random.mtrand", "_rand")):
            if owner is getattr(sys.modules.get(module), generator, MISSING):
                return allowlist.named(f"{module.removesuffix('.mtrand')}.{method.__name__}")
        return union(
            allowlist.named(f"{each.name}.{method.__name__}")
            if isinstance(each, Library)
            else one(each if isinstance(each, reasons.Reason) else Method(each, method.__name__))
            for each in self.value(owner, name)
        )

    def class_objection(self, cls: type) -> reasons.Reason | None:
        """Why one of the bot's classes cannot be followed, if it cannot."""
        if self.is_own(type(cls)):
            return reasons.unknown(f'the metaclass of "{class_name(cls)}"')
        for base in mro(cls):
            if not self.is_own(base):
                if library_name(base) not in allowlist.BASES and not issubclass(
                    base, BaseException
                ):
                    return allowlist.objection(library_name(base))
                continue
            for hook in ("__new__", "__getattr__", "__getattribute__", "__setattr__", "__get__"):
                member = class_dict(base).get(hook)
                member = member.__func__ if type(member) is staticmethod else member
                if type(member) is FunctionType and member.__code__.co_filename in self.files:
                    return reasons.unknown(f"{class_name(base)}.{hook}")
        return None


def _is_function(builtin: Any) -> bool:
    return builtin.__self__ is None or type(builtin.__self__) is ModuleType


def _inside(obj: Any, key: str | int | None, keys: bool) -> Iterable[object]:
    cls = type(obj)
    if issubclass(cls, dict) or cls is MappingProxyType:
        base: Any = dict if issubclass(cls, dict) else cls
        if keys or not isinstance(key, str):
            return list(base.keys(obj) if keys else base.values(obj))
        return [base.get(obj, key)]
    for base in COLLECTIONS:
        if issubclass(cls, base):
            if isinstance(key, int) and base in (list, tuple):
                return list(base.__getitem__(obj, slice(key, key + 1)))
            return list(base.__iter__(obj))
    if is_array(cls):
        return list(obj[:1]) if obj.ndim else []  # All its rows are alike.
    return []
