"""Reading attributes, by Python's rules for instances, classes and modules."""

import ast
from enum import Enum
from functools import cached_property
from types import FunctionType, MemberDescriptorType, ModuleType
from typing import Any

from arena.plugins.bot import Bot
from arena.plugins.sharing import allowlist, reasons
from arena.plugins.sharing.constructors import Constructor
from arena.plugins.sharing.contents import is_instance, items
from arena.plugins.sharing.flow import Flow
from arena.plugins.sharing.peeking import (
    MISSING,
    class_attribute,
    class_dict,
    class_name,
    is_array,
    mro,
    own_attributes,
)
from arena.plugins.sharing.setting import run_accessor, set_attribute
from arena.plugins.sharing.things import (
    NOTHING,
    PLAIN,
    Arguments,
    Cached,
    DictOf,
    Function,
    Library,
    Made,
    Method,
    Partial,
    Plain,
    Shared,
    Super,
    Thing,
    Value,
    one,
    union,
)


def attribute(flow: Flow, value: Value, name: str, site: ast.AST, called: bool = False) -> Value:
    """What `value.name` may be. `called` says that it is a method, whether known or not."""
    if name == "__dict__":
        return frozenset(
            Made(DictOf(each), dict) if isinstance(each, Made) else reasons.unknown(name)
            for each in value
        )
    is_dunder = name[:2] == name[-2:] == "__"
    known = name in allowlist.SAFE_DUNDERS or name in allowlist.METHODS
    own = [each.receiver if isinstance(each, Super) else each for each in value]
    if (is_dunder and not known) or name in allowlist.FRAME_ATTRIBUTES:
        written = all(_defines(flow, each, name) for each in own)
        if not written:
            return one(reasons.unknown(name))
    if name == "__class__":
        return class_of(flow, value)
    if name in ("__name__", "__qualname__", "__doc__"):
        return PLAIN
    if called and name not in allowlist.METHODS and any(_defines(flow, t, name) for t in own):
        # A number that shares a tuple with the bot's objects has none of their methods.
        value -= PLAIN
    return union([_attribute(flow, thing, name, site, called) for thing in value])


def _defines(flow: Flow, thing: Thing, name: str) -> bool:
    if not isinstance(thing, Made | Shared) or not is_instance(flow, thing):
        return False
    member = class_attribute(thing.cls, name)
    return type(member) is FunctionType and member.__code__.co_filename in flow.files


def _attribute(flow: Flow, thing: Thing, name: str, site: ast.AST, called: bool) -> Value:
    is_method = called or name in allowlist.METHODS or name in allowlist.DRAWS
    method = one(Method(thing, name)) if is_method else NOTHING
    match thing:
        case Plain():
            return method if called else method | PLAIN
        case Library(module):
            return allowlist.named(f"{module}.{name}")
        case Super(after, receiver):
            cls = receiver.cls
            bases = mro(
                receiver.objects[0] if isinstance(receiver, Shared) and cls is type else cls
            )
            later = bases[bases.index(after) + 1 :] if after in bases else ()
            return _inherited(flow, receiver, later, name, site)
        case Made() if is_instance(flow, thing):
            held = flow.load(thing, "attribute", name)
            if _defines(flow, thing, name):
                held -= PLAIN  # From a setattr with a computed name. It could not be called.
            if type(class_attribute(thing.cls, name)) is not property and _hidden(
                flow, thing, name, site
            ):
                return held
            return held | _inherited(flow, thing, mro(thing.cls), name, site)
        case Made():
            held = flow.load(thing, "attribute", name) | method
            if thing.cls is object and not called:
                return held | items(flow, one(thing))
            return held if called else held | PLAIN
        case Shared() if thing.cls is ModuleType:
            members = own_attributes(thing.objects[0])
            if name not in members and "__getattr__" in members:
                return one(reasons.unknown(f"the __getattr__ of {thing.name}"))
            return global_value(flow, members, name)
        case Shared() if thing.cls is type:
            return _inherited(flow, thing, mro(thing.objects[0]), name, site)
        case Shared() if is_instance(flow, thing):
            if issubclass(thing.cls, Enum) and name in ("name", "value"):
                return flow.live.attribute(thing, f"_{name}_")
            held = flow.live.attribute(thing, name)
            if all(name in own_attributes(each) for each in thing.objects):
                return held
            return held | _inherited(flow, thing, mro(thing.cls), name, site)
        case Shared() if thing.objects and class_attribute(thing.cls, name) is MISSING:
            return flow.live.attribute(thing, name)
        case Shared():
            return method if called else method | _library_data(flow, thing, name)
        case Function(live=None):
            return flow.read(thing, "attribute", name)
        case Function():
            return flow.live.value(vars(thing.live).get(name), f'"{thing.name}.{name}"')
        case Cached():
            return one(reasons.caches(thing.label))
        case Partial():
            return attribute(flow, one(thing.function), name, site)
    return one(thing) if isinstance(thing, reasons.Reason) else NOTHING


def _is_class(thing: Thing) -> bool:
    return isinstance(thing, Shared) and thing.cls is type


def _hidden(flow: Flow, made: Made, name: str, site: ast.AST) -> bool:
    member = class_attribute(made.cls, name)
    if member is MISSING or type(member) in (FunctionType, int, float, str, bool):
        return False
    if flow.read(made, "deleted", name):
        return False
    if ("constructor", made.cls) not in flow.memo:
        flow.memo["constructor", made.cls] = Constructor(made.cls, flow.files)
    return bool(flow.memo["constructor", made.cls].hides(name, site))


def _library_data(flow: Flow, shared: Shared, name: str) -> Value:
    """An attribute of a shared object whose class the bot did not write."""
    if is_array(shared.cls):
        return PLAIN if name in allowlist.ARRAY_FACTS else flow.live.part(shared)
    if shared.objects and all(name in own_attributes(each) for each in shared.objects):
        return flow.live.attribute(shared, name)
    member = class_attribute(shared.cls, name)
    if member is MISSING or class_attribute(type(member), "__get__") is not MISSING:
        return one(Method(shared, name)) if callable(member) else flow.live.part(shared)
    return flow.live.value(member, shared.name)


def _inherited(
    flow: Flow, receiver: Made | Shared, bases: tuple[type, ...], name: str, site: ast.AST
) -> Value:
    """An attribute that comes from the first of `bases` to have it."""
    owner = next((base for base in bases if name in class_dict(base)), None)
    if owner is None:
        return NOTHING
    member, me = class_dict(owner)[name], one(receiver)
    label = f'the class attribute "{name}"'
    if owner is Bot and name != "tunable":
        return PLAIN
    if owner is not Bot and not flow.live.is_own(owner):
        if issubclass(owner, BaseException) and name != "__init__":
            return me | items(flow, me)
        return one(
            Library(f"builtins.{class_name(owner)}.{name}")
            if _is_class(receiver) and owner is not object
            else Method(receiver, name)
        )
    if type(member) is staticmethod:
        return flow.live.value(member.__func__, label)
    if type(member) is MemberDescriptorType:
        return NOTHING
    if class_name(type(member)) == "_tuplegetter":
        return items(flow, me, member.__reduce__()[1][0])
    if issubclass(owner, tuple) and name in ("_replace", "_asdict"):
        return one(Method(receiver, name))
    if issubclass(owner, Enum) and name in class_dict(owner).get("_member_map_", ()):
        return flow.live.value(class_dict(owner)["_member_map_"][name], label)
    if type(member) is classmethod:
        return _bound(
            flow.live.value(member.__func__, label),
            me if _is_class(receiver) else class_of(flow, me),
        )
    if type(member) is property:
        return run_accessor(flow, member.fget, Arguments(site, (me,)))
    if type(member) is cached_property:
        result = run_accessor(flow, member.func, Arguments(site, (me,)))
        set_attribute(flow, me, name, result, site)
        return result
    if (
        name == "__init__"
        and type(member) is FunctionType
        and member.__code__.co_filename not in flow.files
    ):
        return one(Method(receiver, name))  # A dataclass's.
    value = flow.live.value(member, f'"{name}"' if callable(member) else label)
    binds = class_attribute(type(member), "__get__") is not MISSING and not _is_class(receiver)
    return _bound(value, me) if binds else value


def _bound(functions: Value, first: Value) -> Value:
    return frozenset(
        each if isinstance(each, reasons.Reason) else Partial(each, (first,)) for each in functions
    )


def any_attribute(flow: Flow, value: Value, start: str, site: ast.AST) -> Value:
    """What `getattr` may give for a computed name that begins with `start`."""
    found = []
    for thing in value:
        if isinstance(thing, Made):
            found.append(flow.load(thing, "attribute", None))
            own = [base for base in mro(thing.cls) if flow.live.is_own(base)]
            for name in [name for base in own for name in class_dict(base)]:
                if name.startswith(start) and name[:2] != "__" and name != "_abc_impl":
                    found.append(attribute(flow, one(thing), name, site))
            found.append(NOTHING if own else one(thing) | items(flow, one(thing)))
        elif isinstance(thing, Plain):
            found.append(PLAIN)
        else:
            flow.report(reasons.unknown("getattr with a computed name"))
    return union(found)


def class_of(flow: Flow, value: Value) -> Value:
    """The class of a library's object can be compared, but not called or looked into."""
    return union(
        flow.live.value(thing.cls, "")
        if isinstance(thing, Made | Shared) and is_instance(flow, thing)
        else one(Library("type(...)"))
        for thing in value
    )


def global_value(flow: Flow, namespace: Any, name: str) -> Value:
    member = namespace.get(name)
    if type(member) is Stated:
        return member.value
    return flow.live.value(member, f'the global "{name}"')


class Stated:
    """A global of a module that has not run yet, as its source gives it."""

    def __init__(self, value: Value) -> None:
        self.value = value
