"""The state of one judgement: what each variable and object may hold, and what is left to read.

A cell only ever gains things. When it does, the functions that have read it are read again, so
the judgement ends once nothing changes, whatever the order in which the code would really run.
"""

import ast
from collections import defaultdict
from collections.abc import Hashable
from typing import Any

from arena.plugins.sharing import reasons
from arena.plugins.sharing.live import LiveObjects
from arena.plugins.sharing.syntax import OwnFiles, positional
from arena.plugins.sharing.things import (
    NOTHING,
    Arguments,
    DictOf,
    Function,
    Made,
    Value,
    one,
    union,
)

MAX_STEPS = 400_000
Place = tuple[str, int]


class Flow:
    def __init__(self, files: OwnFiles, package: str) -> None:
        self.files = files
        self.live = LiveObjects(files, package)
        self.current: Function | None = None
        """The function being read, or None for the referee's calls to the bot."""
        self.line = 0
        self.pending: dict[Function | None, None] = {None: None}
        self.found: dict[Function | None, set[tuple[reasons.Reason, Place]]] = {}
        self.caches: set[tuple[reasons.Reason, Place]] = set()
        """Shared caches that are harmless, unless what they store can be random."""
        self.memo: dict[Hashable, Any] = {}
        self._cells: dict[Hashable, Value] = {}
        self._readers: dict[Hashable, dict[Function | None, None]] = defaultdict(dict)
        self._steps_left = MAX_STEPS

    def start(self) -> Function | None:
        """Take the next function to read. What was said of it before may no longer hold."""
        self.current = next(iter(self.pending))
        del self.pending[self.current]
        self.found[self.current] = set()
        return self.current

    @property
    def place(self) -> Place:
        return (self.current.path, self.line) if self.current else (self.files.source.path, 0)

    def report(self, reason: reasons.Reason) -> None:
        self.found[self.current].add((reason, self.place))

    def spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise reasons.TooLargeError

    def read(self, *cell: Hashable) -> Value:
        self.spend(1)
        self._readers[cell][self.current] = None
        return self._cells.get(cell, NOTHING)

    def add(self, value: Value, *cell: Hashable) -> None:
        held = self._cells.get(cell, NOTHING)
        if not value <= held:
            self._cells[cell] = held | value
            self.pending.update(self._readers[cell])

    def store(self, made: Made, space: str, key: str | int | None, value: Value) -> None:
        """Put an "item" or an "attribute" in `made`. A `key` of None may be any key."""
        if isinstance(made.site, DictOf):
            made, space = made.site.instance, "attribute"
        self.add(value, made, space, key)
        self.add(value, made, space)

    def load(self, made: Made, space: str, key: str | int | None) -> Value:
        if isinstance(made.site, DictOf):
            made, space = made.site.instance, "attribute"
        if key is None:
            return self.read(made, space)
        return self.read(made, space, key) | self.read(made, space, None)

    def make(self, site: Hashable, cls: type, items: Value = NOTHING) -> Made:
        made = Made(site, cls)
        self.store(made, "item", None, items)
        return made

    def enter(self, function: Function, call: Arguments) -> Value:
        """Give the arguments to the parameters, and return what the function is known to."""
        if function not in self.found:
            self.pending[function] = None
        args, names = function.node.args, positional(function.node)
        given = dict(zip(names, call.args))
        names += [each.arg for each in args.kwonlyargs]
        for name in names:
            if name not in given and name in call.keywords:
                given[name] = call.keywords[name]
            elif name not in given:
                given[name] = call.rest | self._default(function, name)
        if args.vararg:
            extra = union(call.args[len(positional(function.node)) :]) | call.rest
            given[args.vararg.arg] = one(self.make(args.vararg, tuple, extra))
        if args.kwarg:
            made = self.make(args.kwarg, dict, call.rest)
            for name in call.keywords.keys() - set(names):
                self.store(made, "item", name, call.keywords[name])
            given[args.kwarg.arg] = one(made)
        for name, value in given.items():
            self.add(value, function, "parameter", name)
        return self.read(function, "result")

    def _default(self, function: Function, name: str) -> Value:
        if function.live is None:
            return self.read(function, "default", name)
        defaults = dict(
            zip(positional(function.node)[::-1], (function.live.__defaults__ or ())[::-1])
        )
        defaults |= function.live.__kwdefaults__ or {}
        return self.live.value(defaults.get(name), f'the default value of "{name}"')


def default_nodes(function: Function) -> dict[str, ast.expr]:
    args = function.node.args
    by_keyword = {arg.arg: node for arg, node in zip(args.kwonlyargs, args.kw_defaults) if node}
    return dict(zip(positional(function.node)[::-1], args.defaults[::-1])) | by_keyword
