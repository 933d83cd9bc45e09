"""YAML files as people save and type them, read into nodes that know their line.

Scalars stay text until the schema asks for a type, so `no`, `007` and `1e4` mean what the key
needs them to.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from numbers import Number
from typing import Any, NoReturn

import yaml

from arena.decoding import decode_python, decode_text
from arena.errors import ArenaError, Place, suggestion
from arena.text import clip
from arena.values import TypedValues, to_number, to_switch, to_whole

MAX_DEPTH = 200
_EMPTY = ("", "~", "null", "Null", "NULL")
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def read_text(path: str | os.PathLike[str], max_bytes: int) -> str:
    """A text file in any usual encoding, with plain line ends."""
    try:
        with open(path, "rb") as stream:
            data = stream.read(max_bytes + 1)
    except OSError as error:
        raise ArenaError(f"{path}: cannot read it: {error.strerror}.") from None
    if len(data) > max_bytes:
        raise ArenaError(f"{path}: the file is larger than the limit of {max_bytes:,} bytes.")
    text = decode_python(data) if os.fspath(path).lower().endswith(".py") else decode_text(data)
    if text is None:
        raise ArenaError(f"{path}: this is not a text file. Save it as UTF-8.")
    return re.sub(r"\r+\n|\r", "\n", text.lstrip("\ufeff").rstrip("\x1a"))


def keyword(text: str) -> str:
    """`Round-Robin` and `round robin` are `round_robin`."""
    return re.sub(r"[\s-]+", "_", text.strip().lower())


@dataclass(frozen=True)
class Node(Place):
    """A scalar (as text), a list or a mapping, and where it was written."""

    value: str | list[Node] | list[tuple[Node, Node]]
    where: str
    is_mapping: bool = False
    quoted: bool = False
    typed: bool = True
    """False for a scalar that was Python data, and so has a type already."""
    given: object = None
    """The Python object that a scalar names, if it was given as one."""
    was: str = ""
    """What it was in Python, if `plain` gives something else: `a tuple`."""

    @property
    def is_scalar(self) -> bool:
        return isinstance(self.value, str)

    @property
    def is_list(self) -> bool:
        return not self.is_scalar and not self.is_mapping

    @property
    def is_empty(self) -> bool:
        return self.value in _EMPTY and not self.quoted

    def refuse(self, what: str, wanted: str) -> NoReturn:
        if isinstance(self.value, str):
            found = f'"{clip(self.value, 60)}"' if self.value else "empty"
        else:
            found = "a mapping" if self.is_mapping else "a list"
        self.fail(f"{what} must be {wanted}, but is {found}.")

    def text(self, what: str) -> str:
        if not isinstance(self.value, str) or not self.value.strip():
            self.refuse(what, "a word or a name")
        return self.value.strip()

    def whole(self, what: str, low: int, high: int) -> int:
        number = to_whole(self.value) if isinstance(self.value, str) else None
        if number is None or not low <= number <= high:
            self.refuse(what, f"a whole number from {low:,} to {high:,}")
        return number

    def switch(self, what: str) -> bool:
        switch = to_switch(self.value) if isinstance(self.value, str) else None
        if switch is None:
            self.refuse(what, "true or false")
        return switch

    def choice(self, what: str, choices: Collection[str]) -> str:
        word = keyword(self.text(what))
        if word not in choices:
            self.fail(f'{what} cannot be "{clip(word, 60)}". {suggestion(word, choices)}')
        return word

    def items(self, what: str) -> list[Node]:
        if not self.is_list:
            self.refuse(what, "a list, such as [a, b]")
        return [item for item in self.value if isinstance(item, Node)]

    def pairs(self, what: str) -> list[tuple[Node, Node]]:
        """A mapping's keys and values, in order. No key is there twice."""
        if not self.is_mapping:
            self.refuse(what, "a mapping, such as {key: value}")
        return [pair for pair in self.value if isinstance(pair, tuple)]

    def fields(self, what: str, known: Collection[str]) -> dict[str, Node]:
        """A mapping whose keys come from `known`, however they are spelt."""
        fields: dict[str, Node] = {}
        for key, value in self.pairs(what):
            name = keyword(key.text("a key"))
            if name not in known:
                hint = "Put a space after the colon." if ":" in name else suggestion(name, known)
                key.fail(f'unknown key "{clip(key.text("a key"), 60)}" in {what}. {hint}')
            if name in fields:
                key.fail(f'the key "{name}" is given twice. Keep one.')
            fields[name] = value
        return fields

    def plain(self) -> Any:
        """Python data, for values that no schema covers. Quoted scalars stay text."""
        if not isinstance(self.given, os.PathLike | None):
            self.fail(f"{self.value} cannot be a param or an option, which must be plain data.")
        if isinstance(self.value, str):
            if self.quoted or self.is_empty:
                return self.value if self.quoted else None
            readings = (to_switch(self.value), to_number(self.value), self.value)
            return next(reading for reading in readings if reading is not None)
        if self.is_mapping:
            return {key.value: value.plain() for key, value in self.pairs("")}
        return [item.plain() for item in self.items("")]


def from_data(
    data: object,
    where: str,
    name_of: Callable[[object], str | None] = lambda thing: None,
    depth: int = 0,
) -> Node:
    """Nodes for Python data, so that a dict passes the same checks as a file.

    An object of any other kind is accepted if `name_of` has a name for it.
    """
    if depth > MAX_DEPTH:
        raise ArenaError(f"{clip(where, 60)}: nested more than {MAX_DEPTH} deep.")
    inner = partial(from_data, name_of=name_of, depth=depth + 1)
    if isinstance(data, Mapping):
        pairs = []
        for key, value in data.items():
            is_object = isinstance(key, type | os.PathLike)
            was = "" if isinstance(key, str) else f"the key {key!r}"
            name = inner(key, where) if is_object else Node(str(key), where, quoted=True, was=was)
            pairs.append((name, inner(value, f"{where}[{name.value if is_object else repr(key)}]")))
        return Node(pairs, where, is_mapping=True)
    if isinstance(data, list | tuple | range):
        was = "" if isinstance(data, list) else f"a {type(data).__name__}"
        return Node([inner(item, where) for item in data], where, was=was)
    if isinstance(data, os.PathLike):
        return Node(str(data), where, quoted=True, typed=False, given=data)
    if isinstance(data, str | Number | None):
        text = "" if data is None else str(data)
        return Node(text, where, quoted=isinstance(data, str), typed=False)
    with Node("", where).blamed():
        if named := name_of(data):
            return Node(named, where, quoted=True, typed=False, given=data)
    if callable(as_list := getattr(data, "tolist", None)):  # as NumPy's arrays have
        node = inner(as_list(), where)
        return node if node.is_scalar else replace(node, was="an array")
    raise ArenaError(
        f"{where}: a {type(data).__name__} cannot go here. Give a name or a path, a Bot class, or "
        "plain data such as a list."
    )


def changed_params(bot: str, nodes: Mapping[str, Node]) -> Iterator[str]:
    """A notice for each param that will not reach the bot as it was given."""
    for name, node in nodes.items():
        if change := next(_changes_in(node), None):
            yield (
                f'Params are plain data, so in "{name}" {bot} gets {change}. Convert it in the '
                "bot's __init__, or make it a default there."
            )


def _changes_in(node: Node) -> Iterator[str]:
    if node.was:
        yield f"a list in place of {node.was}"
    for key, value in node.pairs("") if node.is_mapping else ():
        if key.was or (not key.quoted and to_number(str(key.value)) is not None):
            yield f"text in place of {clip(key.was or f'the key {key.value}', 60)}"
        yield from _changes_in(value)
    for item in node.items("") if node.is_list else ():
        yield from _changes_in(item)


def typed_values(nodes: Mapping[str, Node]) -> TypedValues:
    """Each node's `plain` value, and how it was spelt."""
    values = TypedValues({key: node.plain() for key, node in nodes.items()})
    for key, node in nodes.items():
        if isinstance(node.value, str) and node.typed and not node.is_empty:
            values.spellings[key] = node.value
    return values


def parse(text: str, shown: str, max_nodes: int) -> Node:
    """One YAML document. `max_nodes` counts an alias as all that it stands for."""
    text = re.sub(r"\A(\s*)```\w*$|^```\s*\Z", r"\1", text, flags=re.M)  # pasted from Markdown
    text = re.sub(r"(?m)^[ \u00a0]+", lambda indent: " " * len(indent[0]), text)
    text = "\n".join(line.rstrip(" \t\u00a0") for line in text.split("\n"))
    text = text.replace(":\u00a0", ": ")
    try:
        return _Composer(text, shown, max_nodes).document()
    except yaml.MarkedYAMLError as error:
        lines = text.split("\n")
        unclosed = error.context_mark and re.search("flow|quoted|simple key", error.context or "")
        mark = error.context_mark if unclosed else error.problem_mark
        line = min(mark.line if mark else 0, len(lines) - 1)
        tabbed = re.match(r" *\t", lines[line])
        hint = (
            "Indent with spaces, not tabs." if tabbed else "Check the brackets, colons and indents."
        )
        problem = " ".join(filter(None, (error.problem, error.context)))
        raise ArenaError(f"{shown}:{line + 1}: not valid YAML: {problem}. {hint}") from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, max(text.find(chr(error.character)), 0)) + 1
        raise ArenaError(f"{shown}:{line}: remove the control character from this line.") from None


class _Composer:
    """Builds nodes from the parser's events, so that limits hold before any work is done."""

    def __init__(self, text: str, shown: str, max_nodes: int) -> None:
        self.events = yaml.parse(text, Loader=_LOADER)
        self.shown = shown
        self.max_nodes = max_nodes
        self.nodes = 0
        self.deepest = 0
        self.anchors: dict[str, tuple[Node, int, int]] = {}

    def document(self) -> Node:
        roots = [self._node(e, 0) for e in self.events if isinstance(e, yaml.NodeEvent)]
        roots = [root for root in roots if not root.is_empty]
        if not roots:
            raise ArenaError(f"{self.shown}:1: the file is empty.")
        if len(roots) > 1:
            roots[1].fail("a second document starts here. Remove the --- above it.")
        return roots[0]

    def _count(self, nodes: int, depth: int, where: str) -> None:
        self.nodes += nodes
        self.deepest = max(self.deepest, depth)
        if self.nodes > self.max_nodes:
            raise ArenaError(
                f"{where}: more than {self.max_nodes:,} values, with aliases expanded."
            )
        if depth > MAX_DEPTH:
            raise ArenaError(f"{where}: nested more than {MAX_DEPTH} deep.")

    def _node(self, event: Any, depth: int) -> Node:
        where = f"{self.shown}:{event.start_mark.line + 1}"
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise ArenaError(
                    f"{where}: *{event.anchor} has no finished &{event.anchor} above it."
                )
            node, size, height = self.anchors[event.anchor]
            self._count(size, depth + height, where)
            return node
        nodes_before, deepest_before, self.deepest = self.nodes, self.deepest, depth
        self._count(1, depth, where)
        if isinstance(event, yaml.ScalarEvent):
            curly = re.fullmatch("[\u201c\u2018\u201e](.*)[\u201d\u2019\u201c]", event.value)
            node = Node(
                curly[1] if curly else event.value, where, quoted=bool(event.style or curly)
            )
        else:
            children = []
            while not isinstance(child := next(self.events), yaml.CollectionEndEvent):
                children.append(self._node(child, depth + 1))
            is_list = isinstance(event, yaml.SequenceStartEvent)
            node = Node(children, where) if is_list else _mapping(children, where)
        if event.anchor:
            self.anchors[event.anchor] = node, self.nodes - nodes_before, self.deepest - depth
        self.deepest = max(self.deepest, deepest_before)
        return node


def _mapping(children: list[Node], where: str) -> Node:
    own: dict[str, tuple[Node, Node]] = {}
    merged: dict[str, tuple[Node, Node]] = {}
    for key, value in zip(children[::2], children[1::2]):
        name = key.text("a key")
        if name == "<<" and not key.quoted:
            for base in value.items("<<") if value.is_list else [value]:
                merged = {k.text("a key"): (k, v) for k, v in base.pairs("<<")} | merged
        elif name in own:
            first = own[name][0].where.rpartition(":")[2]
            key.fail(
                f'the key "{clip(name, 60)}" is given twice (first on line {first}). Keep one.'
            )
        else:
            own[name] = key, value
    return Node(list((merged | own).values()), where, is_mapping=True)
