"""Reading, changing and copying what collections hold, and the operators that do so."""

import ast
from collections import defaultdict
from collections.abc import Hashable
from enum import Enum
from types import FunctionType, MappingProxyType

from arena.games.interface import Game
from arena.plugins.sharing import reasons
from arena.plugins.sharing.flow import Flow
from arena.plugins.sharing.live import COLLECTIONS
from arena.plugins.sharing.peeking import (
    class_dict,
    is_array,
    is_namespace,
    mro,
    own_attributes,
)
from arena.plugins.sharing.things import (
    NOTHING,
    PLAIN,
    Arguments,
    Function,
    Library,
    Made,
    Plain,
    Shared,
    Thing,
    Value,
    one,
    union,
)

_CALLED_BY_NAME = {
    "__init__",
    "__post_init__",
    "__call__",
    "__init_subclass__",
    "__annotate_func__",
}
_CHANGERS = {"__setitem__", "__delitem__", "__iadd__", "__isub__", "__imul__", "__ior__"}


def is_instance(flow: Flow, thing: Thing) -> bool:
    """Whether it is an instance of one of the bot's own classes."""
    return isinstance(thing, Made | Shared) and flow.live.is_own(thing.cls)


def is_mapping(thing: Thing) -> bool:
    return isinstance(thing, Made | Shared) and issubclass(thing.cls, dict | MappingProxyType)


def notice(flow: Flow, value: Value) -> Value:
    """Object to whatever in `value` may not be used at all."""
    flow.spend(1 + len(value) // 4)
    for thing in value:
        if isinstance(thing, reasons.Reason):
            flow.report(thing)
        elif isinstance(thing, Shared):
            operate(flow, thing)
    return value


def operate(flow: Flow, thing: Thing, operand: Value = NOTHING) -> Value:
    """The results of an instance's special methods, all of which are taken to be called.

    Python calls them from too many places to follow: `sorted` calls `__lt__`, and so on.
    """
    if not isinstance(thing, Made | Shared) or not flow.live.is_own(thing.cls):
        return NOTHING
    if ("special", thing.cls) not in flow.memo:
        flow.memo["special", thing.cls] = [
            (name, function)
            for base in mro(thing.cls)
            for name, member in class_dict(base).items()
            if name[:2] == name[-2:] == "__" and name not in _CALLED_BY_NAME
            if type(member) is FunctionType and member.__code__.co_filename in flow.files
            for function in flow.live.value(member, name)
        ]
    results = NOTHING
    for name, function in flow.memo["special", thing.cls]:
        # A change to a shared object is reported where it is asked for.
        if isinstance(function, Function) and (isinstance(thing, Made) or name not in _CHANGERS):
            flow.add(operand | one(thing) | PLAIN, thing.cls, "operands")
            operands = flow.read(thing.cls, "operands")
            results |= flow.enter(function, Arguments(function.node, (one(thing),), rest=operands))
    return results


def items(flow: Flow, value: Value, key: str | int | None = None) -> Value:
    """What `value[key]` may be. A `key` of None may be any key."""
    return notice(flow, union([_items(flow, thing, key) for thing in value]))


def _items(flow: Flow, thing: Thing, key: str | int | None) -> Value:
    if isinstance(thing, Made):
        # Only these stay where they were put.
        fixed = issubclass(thing.cls, dict if isinstance(key, str) else tuple)
        held = flow.load(thing, "item", key if fixed else None) | operate(flow, thing)
        return held | one(thing) if thing.cls is object else held
    if not isinstance(thing, Shared):
        return PLAIN if isinstance(thing, Plain | Library) else NOTHING
    if thing.cls is type:
        members = class_dict(thing.objects[0]).get("_member_map_", {})
        return flow.live.values(members.values(), thing.name) if members else one(thing)
    if not thing.objects:
        return one(thing)
    return flow.live.contents(thing, key) | operate(flow, thing)


def look_up(flow: Flow, value: Value, key: str | int | None) -> Value:
    """As `items`, for a subscript, which makes a defaultdict add the key."""
    for thing in value:
        if isinstance(thing, Shared) and issubclass(thing.cls, defaultdict):
            flow.report(reasons.grows(thing.name))
    return items(flow, value, key)


def elements(flow: Flow, value: Value, at: int | None = None) -> Value:
    """What a loop over `value` may yield, or what unpacking it puts in place `at`."""
    found = []
    for thing in value:
        if isinstance(thing, Made) and thing.cls is not tuple:
            found.append(flow.read(thing, "keys"))
        if not is_mapping(thing):
            is_set = isinstance(thing, Shared) and issubclass(thing.cls, set | frozenset)
            found.append(_items(flow, thing, None if is_set else at))
        elif isinstance(thing, Shared):
            found.append(flow.live.contents(thing, keys=True))
        else:
            found.append(PLAIN)
        for iterator in operate(flow, thing):
            found += one(iterator), _items(flow, iterator, None)
    return notice(flow, union(found))


def change(flow: Flow, value: Value, added: Value = NOTHING, key: str | int | None = None) -> None:
    """`value` is changed in place, and may hold `added` from now on."""
    for thing in value:
        if isinstance(thing, Made):
            flow.store(
                thing, "item", key if thing.cls is dict and isinstance(key, str) else None, added
            )
            operate(flow, thing, added)
        elif isinstance(thing, Shared) and is_changeable(thing):
            flow.report(reasons.changes(thing.name))


def add_keys(flow: Flow, value: Value, keys: Value) -> None:
    for thing in value:
        if isinstance(thing, Made) and (thing.cls is object or is_mapping(thing)):
            flow.add(keys, thing, "keys")
        operate(flow, thing, keys)


def is_changeable(shared: Shared) -> bool:
    """Whether its items can be changed, or `+=` can work in place."""
    return not issubclass(shared.cls, tuple | frozenset | MappingProxyType | Enum | type)


def copy(flow: Flow, value: Value, site: Hashable) -> Value:
    """A shallow copy: a new object that holds the same things."""
    copies = []
    for thing in value:
        if not isinstance(thing, Made | Shared) or issubclass(thing.cls, type | Enum):
            copies.append(one(thing))
        elif isinstance(thing, Made) and (thing.cls is object or is_instance(flow, thing)):
            copies += one(thing), operate(flow, thing)  # Nothing is gained by telling them apart.
        elif isinstance(thing, Shared) and (is_instance(flow, thing) or is_namespace(thing.cls)):
            cls = thing.cls if is_instance(flow, thing) else object
            made = flow.make(site, cls, flow.live.contents(thing))
            for name in {name for each in thing.objects for name in own_attributes(each)}:
                flow.store(made, "attribute", name, flow.live.attribute(thing, name))
            copies += one(made), operate(flow, thing)
        elif is_mapping(thing):
            made = flow.make(site, dict, items(flow, one(thing)))
            flow.add(elements(flow, one(thing)), made, "keys")
            copies.append(one(made))
        elif issubclass(thing.cls, COLLECTIONS):
            cls = tuple if issubclass(thing.cls, tuple | frozenset) else list
            copies.append(one(flow.make(site, cls, items(flow, one(thing)))))
        else:
            copies.append(one(Made(site, object)))
    return union(copies)


def cut(flow: Flow, value: Value, site: Hashable) -> Value:
    """A slice. That of a list is a copy, but that of an array is part of the array."""
    return union(
        flow.live.part(thing)
        if isinstance(thing, Shared) and (is_array(thing.cls) or not thing.objects)
        else combine(flow, one(thing), NOTHING, site)
        for thing in value
    )


def combine(flow: Flow, left: Value, right: Value, site: Hashable) -> Value:
    """The result of an operator: a new object that may hold what either side holds."""
    both = left | right
    if both <= PLAIN:
        return PLAIN
    instances = frozenset(thing for thing in both if is_instance(flow, thing))
    results = union(operate(flow, thing, both) for thing in instances)
    new = copy(flow, frozenset(t for t in both - instances if isinstance(t, Made | Shared)), site)
    for thing in instances:
        if isinstance(thing, Made | Shared) and issubclass(thing.cls, (dict, *COLLECTIONS)):
            new |= one(flow.make(site, object, items(flow, one(thing))))
    return results | new | PLAIN


def update(flow: Flow, target: Value, operand: Value, node: ast.AugAssign) -> Value:
    """The result of `target += operand`, or another such operator."""
    by_number = isinstance(node.value, ast.Constant) and isinstance(node.value.value, int | float)
    in_place: set[Thing] = set()
    for thing in target:
        if isinstance(thing, Made | Shared) and not issubclass(thing.cls, tuple | frozenset):
            # No list takes `+= 1`, so in that case the target is something else that it may be.
            collection = issubclass(thing.cls, (dict, *COLLECTIONS))
            if not (collection and by_number and not isinstance(node.op, ast.Mult)):
                in_place.add(thing)
    for thing in in_place:
        numeric = isinstance(thing, Made) and thing.cls is object
        kept = frozenset(
            t for t in operand if not (numeric and is_array(getattr(t, "cls", object)))
        )
        change(flow, one(thing), items(flow, kept) | elements(flow, kept))
    return frozenset(in_place) | combine(flow, target, operand, node)


def within(flow: Flow, value: Value, attributes: bool = False) -> Value:
    """`value`, and all that it holds at any depth."""
    seen = new = value
    while new:
        inner = items(flow, new) | elements(flow, new)
        for thing in new if attributes else ():
            if isinstance(thing, Made) and not is_instance(flow, thing):
                inner |= flow.load(thing, "attribute", None)
            elif isinstance(thing, Shared) and (
                is_instance(flow, thing) or is_namespace(thing.cls)
            ):
                inner |= flow.live.attribute(thing, None)
        new = inner - seen
        seen |= new
    return seen


def deep_copy(flow: Flow, value: Value, site: Hashable) -> Value:
    """New data, which still holds the same functions and classes."""
    data = Made(site, object)

    def twin(thing: Thing) -> Thing:
        if not isinstance(thing, Made | Shared) or issubclass(thing.cls, type | Enum):
            return thing
        if is_instance(flow, thing):
            return thing if isinstance(thing, Made) else Made((site, "twin"), thing.cls)
        return thing if issubclass(thing.cls, Game) else data  # A game copies as itself.

    twins = frozenset(map(twin, within(flow, value, attributes=True)))
    for made in twins:
        if isinstance(made, Made) and made.site in (site, (site, "twin")):
            flow.store(made, "item", None, twins)
            flow.store(made, "attribute", None, twins)
    return frozenset(map(twin, value))
