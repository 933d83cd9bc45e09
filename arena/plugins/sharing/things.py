"""What the judgement has in place of real values. A `Value` is all that an expression may be."""

import ast
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

from arena.plugins.sharing.reasons import Reason
from arena.plugins.sharing.syntax import Definition, Scope


class Plain:
    """Anything deeply immutable: a number, a string, a view."""


class Shared:
    """Objects of one class that exist before play. All the rows of a table are one `Shared`.

    With no `objects`, it is some part of a shared object whose shape is not known, such as a slice
    of an array.
    """

    def __init__(self, name: str, cls: type, objects: tuple[Any, ...]) -> None:
        self.name, self.cls, self.objects = name, cls, objects


class Made(NamedTuple):
    """The objects that one place in the code makes in play. Each belongs to one game.

    `cls` is one of the bot's classes, `tuple`, `dict`, `list` for any other collection, or `object`
    for what a library made, which stands for its own parts too.
    """

    site: Hashable
    cls: type


class DictOf(NamedTuple):
    """The site of an instance's `__dict__`, whose items are that instance's attributes."""

    instance: Made


class Function:
    """One of the bot's functions. All calls to it are judged together."""

    def __init__(
        self,
        node: Definition,
        path: str,
        namespace: Mapping[str, Any],
        outer: "Function | None" = None,
        live: Any = None,
    ) -> None:
        self.node, self.path, self.namespace = node, path, namespace
        self.outer = outer
        """The function that defines this one in play."""
        self.live = live
        """The function itself, if it exists before play."""
        self.name = getattr(node, "name", "lambda")
        self.scope = Scope(node)


class Library(NamedTuple):
    """A module that is not the bot's, or something on the allowlist, by its dotted name."""

    name: str


class Method(NamedTuple):
    """A method that the bot did not write, such as a list's `append`."""

    receiver: "Thing"
    name: str


class Partial(NamedTuple):
    """A callable with its first arguments: a bound method, or a `functools.partial`."""

    function: "Thing"
    args: tuple["Value", ...]
    keywords: tuple[tuple[str, "Value"], ...] = ()


class Cached(NamedTuple):
    """A function that was given a `functools.cache` before play."""

    function: "Thing"
    label: str


class Super(NamedTuple):
    after: type
    receiver: Made | Shared


class Getter:
    """An `operator.attrgetter` of one name."""

    def __init__(self, name: str) -> None:
        self.name = name


Callable = Function | Library | Method | Partial | Cached | Getter
Thing: TypeAlias = Plain | Shared | Made | Super | Callable | Reason
"""A `Reason` stands for something that may not be used at all, such as `time.time`."""
Value: TypeAlias = frozenset[Thing]

NOTHING: Value = frozenset()
"""Also stands for None, which has no methods that could be taken for another object's."""
PLAIN: Value = frozenset({Plain()})


class Arguments(NamedTuple):
    site: ast.AST
    args: tuple[Value, ...] = ()
    keywords: Mapping[str, Value] = {}
    rest: Value = NOTHING
    """What `*` and `**` unpack, which may land in any parameter that is left."""

    def at(self, index: int) -> Value:
        return self.args[index] if index < len(self.args) else self.rest

    def all(self, start: int = 0) -> Value:
        return union([*self.args[start:], *self.keywords.values(), self.rest])

    def written(self, index: int) -> ast.AST | None:
        """An argument's syntax, if all arguments are written out in the call."""
        nodes = self.site.args if isinstance(self.site, ast.Call) else []
        return nodes[index] if index < len(nodes) == len(self.args) else None


def one(thing: Thing) -> Value:
    return frozenset((thing,))


def union(values: Iterable[Value]) -> Value:
    return NOTHING.union(*values)
