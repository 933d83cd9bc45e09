"""What a bot's `act` can reach: its code and constants, and the data on `self`.

The code and constants decide the machine code, and so its key in the cache. The data is handed
over at run time, so that new params need no compiling.
"""

import dis
import hashlib
import inspect
import os
from collections import Counter
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from arena.compiled.words import Shape, Unsupported, is_sequence, nested, put, shape_of, words_of
from arena.games.library import is_in_a_library
from arena.plugins.bot import Bot
from arena.plugins.loading import LoadedBot
from arena.plugins.source import BotSource
from arena.rng import seeded

_MISSING = object()


class Refusal(Exception):
    """Why a bot is not compiled, and where in its files."""

    def __init__(self, cause: str, file: str = "", line: int = 0) -> None:
        super().__init__(cause)
        self.cause, self.file, self.line = cause, file, line

    @classmethod
    def of(cls, function: object, cause: str) -> "Refusal":
        if not isinstance(function, FunctionType):
            return cls(cause)
        return cls(cause, function.__code__.co_filename, function.__code__.co_firstlineno)


def owns(source: BotSource, file: str) -> bool:
    return file == source.path or file.startswith(source.path + os.sep) or is_in_a_library(file)


def code_within(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from code_within(constant)


class BotAnalysis:
    """A bot's key in the cache, and its data as machine words. Raises `Refusal`."""

    def __init__(self, bot: LoadedBot, source: BotSource) -> None:
        self.cls, self.source = bot.cls, source
        if bot.cls.finish is not Bot.finish:
            raise Refusal.of(bot.cls.finish, "compiled games do not call finish(). Remove it")
        for hook in ("__getattribute__", "__setattr__"):
            if getattr(bot.cls, hook) is not getattr(Bot, hook):
                raise Refusal.of(getattr(bot.cls, hook), f"compiled games do not call {hook}()")
        self._names: set[str] = set()
        self._operations: set[str] = set()
        self.shapes: dict[str, Shape] = {}
        """The attributes of `self`, in the order of their slots."""
        self.unsupported: dict[str, str] = {}

        first, before = self._read(bot, 1)
        second, after = self._read(bot, 2)
        if before != after:
            raise Refusal.of(bot.cls.__init__, "the constructor gives a different bot each time")
        if "STORE_SUBSCR" in self._operations:
            self._allow_writes(first, second)
        self._pack(first)
        facts = (
            source.digest,
            bot.game._library_digest,
            after[0],
            self.shapes,
            sorted(self.unsupported),
        )
        self.key = hashlib.sha256(ascii(facts).encode()).hexdigest()

    def _read(self, bot: LoadedBot, seed: int) -> tuple[dict[str, Any], tuple[Any, Any]]:
        """Make an instance. Gives its attributes, and a copy of all that `act` can reach."""
        rng = seeded(seed)
        untouched = rng.getstate()
        instance = bot.make(rng)
        if rng.getstate() != untouched or instance.rng is not rng or instance.game is not bot.game:
            cause = "the constructor draws on self.rng, or replaces it or self.game. Draw in act()"
            raise Refusal.of(bot.cls.__init__, cause)
        self._names, self.shapes, self.unsupported = {"act"}, {}, {}
        known = 0
        while known < len(self._names):
            known, seen = len(self._names), set[int]()
            code = list(self._describe(self.cls, seen, data=False))
        values = {}
        for name in sorted(self._names - {"rng", "game"}):
            value = inspect.getattr_static(instance, name, _MISSING)
            if inspect.ismemberdescriptor(value):
                value = getattr(instance, name, _MISSING)
            if value is _MISSING:
                continue
            if name in vars(instance) and callable(getattr(self.cls, name, None)):
                raise Refusal.of(bot.cls.__init__, f"the constructor replaces the method {name}()")
            try:
                self.shapes[name], values[name] = shape_of(value), value
            except Unsupported as error:
                self.unsupported[name] = str(error)
        data = {name: (shape, words_of(values[name], shape)) for name, shape in self.shapes.items()}
        return values, (code, data)

    def _describe(self, value: Any, seen: set[int], *, data: bool = True) -> Iterator[object]:
        """Everything that compiling `value` could depend on, by content and not by path."""
        if isinstance(value, staticmethod):
            value = value.__func__
        elif isinstance(value, property):
            value = value.fget
        if not isinstance(value, FunctionType | ModuleType | type):
            try:
                shape = shape_of(value)
                yield (shape, words_of(value, shape)) if data else None
            except Unsupported:
                yield type(value).__name__, getattr(value, "__qualname__", None)
            return
        yield value.__name__.rpartition(".")[2] if not isinstance(value, ModuleType) else None
        if id(value) in seen:
            # A class that is named in the code gives its data as constants.
            if not (value is self.cls and data and -id(value) not in seen):
                return
            seen.add(-id(value))
        seen.add(id(value))
        if not isinstance(value, FunctionType):
            for name in sorted(self._names):
                member = inspect.getattr_static(value, name, _MISSING)
                if member is not _MISSING:
                    yield name
                    yield from self._describe(member, seen, data=data)
        elif owns(self.source, value.__code__.co_filename):
            yield from self._describe_function(value, seen)

    def _describe_function(self, function: FunctionType, seen: set[int]) -> Iterator[object]:
        reached = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
        reached += [cell.cell_contents for cell in function.__closure__ or ()]
        for code in code_within(function.__code__):
            yield code.co_qualname, code.co_firstlineno, code.co_code
            self._names.update(code.co_names)
            for instruction in dis.get_instructions(code):
                self._operations.add(instruction.opname)
                if instruction.opname == "LOAD_GLOBAL":
                    reached.append(function.__globals__.get(instruction.argval, _MISSING))
        for value in reached:
            yield from self._describe(value, seen)

    def _allow_writes(self, first: dict[str, Any], second: dict[str, Any]) -> None:
        """A list or array may change if it is this instance's own, under one name."""
        holders = Counter(
            id(store) for value in (*first.values(), *second.values()) for store in _stores(value)
        )
        for name, shape in self.shapes.items():
            rows = [part for part, depth in nested(first[name]) if depth == shape.depth - 1]
            mutable = all(
                type(row) is list or (type(row) is np.ndarray and row.flags.writeable)
                for row in rows
            )
            if rows and mutable and all(holders[id(s)] == 1 for s in _stores(first[name])):
                self.shapes[name] = shape._replace(writable=True)

    def _pack(self, values: dict[str, Any]) -> None:
        """Whatever a game can change comes first: each seat gets a copy of that part."""
        words = [0] * len(self.shapes)
        self.own_size = len(words) if "STORE_ATTR" in self._operations else 0
        slots = sorted(enumerate(self.shapes.items()), key=lambda slot: not slot[1][1].writable)
        for slot, (name, shape) in slots:
            put(words, slot, values[name], shape.item)
            if shape.writable:
                self.own_size = len(words)
        self.words = np.array(words, np.int64)


def _stores(value: Any) -> Iterator[object]:
    """The lists and the arrays' buffers that hold a value's items."""
    if type(value) is np.ndarray:
        while getattr(value, "base", None) is not None:
            value = value.base
        yield value
    elif is_sequence(value):
        if type(value) is list:
            yield value
        for part in value:
            yield from _stores(part)
