"""What happens when a value is called."""

import ast
import builtins
import re
from dataclasses import MISSING as NO_DEFAULT
from enum import Enum
from types import FunctionType

from arena.games.interface import Game, State
from arena.plugins.sharing import allowlist, attributes, contents, reasons
from arena.plugins.sharing.attributes import attribute
from arena.plugins.sharing.contents import elements, is_instance, items, notice, within
from arena.plugins.sharing.effects import Effects
from arena.plugins.sharing.flow import Flow
from arena.plugins.sharing.peeking import (
    MISSING,
    class_attribute,
    class_name,
    is_array,
)
from arena.plugins.sharing.setting import set_attribute
from arena.plugins.sharing.syntax import constant_key, constant_start
from arena.plugins.sharing.things import (
    NOTHING,
    PLAIN,
    Arguments,
    Cached,
    Function,
    Getter,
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

_SETS_UP_LOGGING = re.compile("Handler|Filter|filename|fileConfig|dictConfig")
_NAMELESS = "a function"
_STATE_READERS = {"chances", "key", "legal_actions", "movers", "outcome", "standing", "view"}
_STATE_READERS |= {"is_legal", "random_action"}


def call(flow: Flow, callee: Value, given: Arguments) -> Value:
    return union([_call(flow, thing, given) for thing in notice(flow, callee)])


def _call(flow: Flow, thing: Thing, given: Arguments) -> Value:
    match thing:
        case Function():
            return flow.enter(thing, given)
        case Partial(function, args, keywords):
            given = given._replace(
                args=args + given.args, keywords={**dict(keywords), **given.keywords}
            )
            return call(flow, one(function), given)
        case Library(name):
            return _library(flow, name, given)
        case Method(receiver, name):
            return _method(flow, receiver, name, given)
        case Cached():
            return _cached(flow, thing, given)
        case Getter():
            value = given.at(0)
            for name in thing.name.split("."):
                value = attribute(flow, value, name, given.site)
            return value
        case Shared() if thing.cls is type:
            return _construct(flow, thing, given)
        case Made() | Shared() if is_instance(flow, thing):
            if class_attribute(thing.cls, "__call__") is MISSING:
                return NOTHING
            return call(flow, attribute(flow, one(thing), "__call__", given.site), given)
        case Plain() | Made(cls=builtins.object) | Shared(objects=()):
            return _method(flow, thing, _NAMELESS, given)
    return NOTHING


def _construct(flow: Flow, shared: Shared, given: Arguments) -> Value:
    (cls,) = shared.objects
    if issubclass(cls, Enum):
        return items(flow, one(shared))
    made = Made(given.site, cls)
    initialise(flow, made, given)
    return one(made)


def initialise(flow: Flow, made: Made, given: Arguments) -> None:
    contents.operate(flow, made)
    fields = class_attribute(made.cls, "_fields")
    if issubclass(made.cls, tuple) and type(fields) is tuple:
        defaults = class_attribute(made.cls, "_field_defaults")
        for at, name in enumerate(fields):
            default = flow.live.value(defaults.get(name), f'the default value of "{name}"')
            flow.store(made, "item", at, _argument(given, at, name, default))
        return
    if issubclass(made.cls, BaseException):
        flow.store(made, "item", None, given.all())
    elif issubclass(made.cls, tuple | frozenset):
        flow.store(made, "item", None, elements(flow, given.at(0)))
    call(flow, attribute(flow, one(made), "__init__", given.site, called=True), given)


def _argument(given: Arguments, at: int | None, name: str, default: Value) -> Value:
    if at is not None and at < len(given.args):
        return given.args[at]
    return given.keywords[name] if name in given.keywords else default | given.rest


def _fill_dataclass(flow: Flow, made: Made, given: Arguments) -> None:
    fields = class_attribute(made.cls, "__dataclass_fields__").values()
    fields = [field for field in fields if field._field_type.name != "_FIELD_CLASSVAR"]
    in_order = [field.name for field in fields if field.init and not field.kw_only]
    only_for_init = []
    for field in fields:
        default = NOTHING
        if field.default is not NO_DEFAULT:
            default = flow.live.value(field.default, f'the default value of "{field.name}"')
        elif field.default_factory is not NO_DEFAULT:
            site = flow.memo.setdefault((given.site, field), ast.Pass())
            default = call(
                flow, flow.live.value(field.default_factory, field.name), Arguments(site)
            )
        at = in_order.index(field.name) if field.name in in_order else None
        value = _argument(given, at, field.name, default)
        flow.store(made, "attribute", field.name, value)
        if field._field_type.name == "_FIELD_INITVAR":
            only_for_init.append(value)
    after = attribute(flow, one(made), "__post_init__", given.site)
    call(flow, after, Arguments(given.site, tuple(only_for_init)))


def _cached(flow: Flow, cached: Cached, given: Arguments) -> Value:
    """A cache is harmless if nothing that goes in or comes out can change."""
    result = call(flow, one(cached.function), given)
    for thing in within(flow, given.all() | result):
        if isinstance(thing, Made) and issubclass(thing.cls, tuple):
            continue
        # A change to what was shared anyway is reported where it is made.
        owner = thing.receiver if isinstance(thing, Method) else thing
        if not isinstance(owner, Plain | Shared | Library):
            flow.report(reasons.caches(cached.label))
    if isinstance(cached.function, Function):
        flow.caches.add((reasons.caches(cached.label), flow.place))
    return result


def _method(flow: Flow, receiver: Thing, name: str, given: Arguments) -> Value:
    me = one(receiver)
    if name == "__init__" and isinstance(receiver, Made):
        if type(class_attribute(receiver.cls, "__dataclass_fields__")) is dict:
            _fill_dataclass(flow, receiver, given)
            return NOTHING
        if class_attribute(receiver.cls, "default_factory") is not MISSING:
            contents.change(flow, me, call(flow, given.at(0), Arguments(given.site)))
    for thing in given.all():
        if isinstance(thing, Library) and thing.name in allowlist.GLOBAL_GENERATORS:
            flow.report(reasons.draws(thing.name))
    if name in allowlist.DRAWS and not isinstance(receiver, Shared):
        return _effect(flow, allowlist.DRAWS[name], name, given)
    if name in allowlist.METHODS and not (_is_rules(receiver) and name == "apply"):
        return _effect(flow, allowlist.METHODS[name], name, given._replace(args=(me, *given.args)))
    if isinstance(receiver, Shared):
        if name == "view" and is_array(receiver.cls):
            return flow.live.part(receiver)
        reads = name == "_asdict" or (issubclass(receiver.cls, State) and name in _STATE_READERS)
        if not reads and not _is_rules(receiver):
            flow.report(reasons.hands_over(receiver.name, name))
    for thing in within(flow, given.all()):
        if isinstance(thing, Shared) and thing.cls is not type:
            if contents.is_changeable(thing) and not _is_rules(thing):
                flow.report(reasons.hands_over(thing.name, name))
        elif isinstance(thing, Function | Partial | Cached | Library) and thing in given.all():
            call(flow, one(thing) - {Library("random")}, Arguments(given.site, rest=PLAIN))
    held = NOTHING if _is_rules(receiver) else items(flow, me)
    return one(flow.make((given.site, name), object, held))


def _is_rules(thing: Thing) -> bool:
    """Whether it is a game or a solution, whose methods change nothing that a bot can see."""
    return isinstance(thing, Shared) and (
        issubclass(thing.cls, Game) or class_name(thing.cls) == "Solution"
    )


def _effect(flow: Flow, effect: str, name: str, given: Arguments) -> Value:
    # Whatever it is given, it may loop over.
    elements(flow, given.all())
    effects = Effects(flow, name, given, call)
    effects.run_keywords()
    result: Value = getattr(effects, effect)()
    return result


def _library(flow: Flow, name: str, given: Arguments) -> Value:
    last = name.rpartition(".")[2]
    match allowlist.effect_of(name):
        case None:
            flow.report(allowlist.objection(name))
            return NOTHING
        case "draw":
            flow.report(reasons.draws(name))
            return _effect(flow, allowlist.DRAWS[last], last, given)
        case "unbound":
            others = given._replace(args=given.args[1:])
            return union([_method(flow, each, last, others) for each in given.at(0)])
        case "log":
            if any(map(_SETS_UP_LOGGING.search, flow.files.texts.values())):
                flow.report(reasons.resource("a log file"))
            return one(Library("logging")) if last == "getLogger" else NOTHING
        case "special":
            return _special(flow, last, given)
        case effect:
            return _effect(flow, effect, name, given)


def _special(flow: Flow, name: str, given: Arguments) -> Value:
    """The functions whose meaning depends on a name that they are given, or on where they are."""
    first, site = given.at(0), given.site
    key = constant_key(given.written(1))
    key = key if isinstance(key, str) else None
    match name:
        case "getattr" if key:
            return attribute(flow, first, key, site) | given.at(2)
        case "getattr":
            start = constant_start(given.written(1))
            return attributes.any_attribute(flow, first, start, site) | given.at(2)
        case "setattr" | "__setattr__":
            set_attribute(flow, first, key, given.at(2), site)
            return NOTHING
        case "delattr" if key:
            set_attribute(flow, first, key, NOTHING, ast.Attribute(ast.Name(""), key, ast.Del()))
            return NOTHING
        case "vars" if given.args:
            return attribute(flow, first, "__dict__", site)
        case "type" if len(given.args) == 1:
            return attributes.class_of(flow, first)
        case "super":
            return _super(flow, given)
        case "partial" if not given.rest:
            keywords = tuple(given.keywords.items())
            return frozenset(Partial(each, given.args[1:], keywords) for each in first)
        case "wraps":
            return one(Library("functools.cache"))
        case "itemgetter":
            return one(Library("operator.getitem"))
        case "attrgetter" if len(given.args) == 1 and (path := constant_key(given.written(0))):
            return one(flow.memo.setdefault(("getter", path), Getter(str(path))))
    flow.report(reasons.unknown(f"{name}() in this way"))
    return NOTHING


def _super(flow: Flow, given: Arguments) -> Value:
    method = flow.current
    if given.args:
        classes = [each.objects[0] for each in given.at(0) if isinstance(each, Shared)]
        receivers = given.at(1)
    elif method and type(method.live) is FunctionType and method.scope.params:
        classes = [closure_of(method.live).get("__class__")]
        receivers = flow.read(method, "parameter", method.scope.params[0])
    else:
        return one(reasons.unknown("super() in this way"))
    return frozenset(
        Super(cls, each) for cls in classes for each in receivers if isinstance(each, Made | Shared)
    )


def closure_of(function: FunctionType) -> dict[str, object]:
    held: dict[str, object] = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):
        try:
            held[name] = cell.cell_contents
        except ValueError:
            held[name] = None
    return held
