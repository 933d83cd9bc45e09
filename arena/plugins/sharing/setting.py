"""Setting and deleting attributes, and running properties."""

import ast

from arena.plugins.sharing import reasons
from arena.plugins.sharing.flow import Flow
from arena.plugins.sharing.peeking import (
    class_dict,
    mro,
)
from arena.plugins.sharing.things import (
    NOTHING,
    PLAIN,
    Arguments,
    Cached,
    Function,
    Library,
    Made,
    Partial,
    Shared,
    Value,
    one,
)


def set_attribute(flow: Flow, value: Value, name: str | None, new: Value, site: ast.AST) -> None:
    """A `name` of None may be any name."""
    if name in ("__class__", "__dict__"):
        flow.report(reasons.unknown(name))
    if value == PLAIN:
        flow.report(reasons.changes(f'"{name}" on an object that is not its own'))
    for thing in value:
        match thing:
            case Made():
                flow.store(thing, "attribute", name, new)
                for key, member in _properties(thing.cls):
                    accessor = member.fdel if _is_deletion(site) else member.fset
                    if name in (key, None):
                        run_accessor(flow, accessor, Arguments(site, (one(thing), new)))
                if _is_deletion(site):
                    flow.add(PLAIN, thing, "deleted", name)
            case Shared() if thing.cls is type:
                flow.report(reasons.rebinds(f'the class attribute "{name or "..."}"'))
            case Shared():
                flow.report(reasons.rebinds(thing.name))
            case Library():
                flow.report(reasons.rebinds(f"{thing.name}.{name or '...'}"))
            case Function(live=None) if thing.outer and name:
                flow.add(new, thing, "attribute", name)
            case Function():
                flow.report(
                    reasons.rebinds(f'the attribute "{name}" of the function "{thing.name}"')
                )
            case Cached() | Partial():
                flow.report(reasons.rebinds(f'the attribute "{name}" of a function'))


def _is_deletion(site: ast.AST) -> bool:
    return isinstance(site, ast.Attribute) and isinstance(site.ctx, ast.Del)


def _properties(cls: type) -> list[tuple[str, property]]:
    members = (each for base in mro(cls) for each in class_dict(base).items())
    return [(name, member) for name, member in members if type(member) is property]


def run_accessor(flow: Flow, accessor: object, call: Arguments) -> Value:
    results = NOTHING
    for function in flow.live.value(accessor, "a property"):
        if isinstance(function, Function):
            results |= flow.enter(function, call)
        else:
            flow.report(reasons.unknown("a property that is not a plain function"))
    return results
