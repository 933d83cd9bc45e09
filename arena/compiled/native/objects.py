"""`view`, `self`, `self.rng` and `self.game`, as a compiled bot sees them."""

# mypy: disable-error-code="misc, untyped-decorator"

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_getattr_generic,
    lower_setattr_generic,
    overload_attribute,
)

from arena.compiled.analysis import BotAnalysis
from arena.compiled.kernel_state import LANES
from arena.compiled.native.memory import (
    OPTIONS,
    WORD,
    WORDS,
    inlined,
    maker,
    method,
    no_cards,
    offset,
    refused,
    size,
    state_type,
    structure,
    up_to,
)
from arena.compiled.native.sequences import (
    Constant,
    is_index,
    load,
    make_cards,
    make_piles,
    make_seats,
    require_fit,
    store,
    type_of,
)
from arena.games.war import WAR_COST
from arena.rng import MULTIPLIER

_PLAY, _DISCARD, _WAR = map(Constant.of_text, ("play", "discard", "war"))
_WIDE = ir.IntType(128)
_INT = types.int64


@structure(state=state_type, tied=WORDS, count=_INT, index=_INT, seat=_INT, step=_INT)
class ViewType(types.Type):
    """The seat is entry `index` of the `count` in `tied`; `step` is as in `WarState`."""


make_view = maker(ViewType("view"))


@inlined
def _cards(pile: Any) -> Any:
    return make_cards((pile, 0, 1, size(pile), 0))


@inlined
def _legal_actions(view: Any) -> Any:
    state, distinct = view._state, no_cards()
    hand = offset(state.held, view._seat)
    for card in range(1, LANES):
        held = up_to(hand, card) > up_to(hand, card - 1)
        distinct += state.single[card] if held else no_cards()
    state.distinct[0] = distinct
    return _cards(state.distinct)


_VIEW: dict[str, Callable[[Any], Any]] = {
    "seat": lambda view: view._seat,
    "round": lambda view: view._state.round,
    "phase": lambda view: (
        _PLAY if view._step == 0 else _WAR if view._step == WAR_COST else _DISCARD
    ),
    "hand": lambda view: _cards(offset(view._state.held, view._seat)),
    "pot": lambda view: _cards(view._state.pot),
    "hands": lambda view: make_piles((view._state.hands, 0, 1, view._state.seats, 0)),
    "wins": lambda view: make_piles((view._state.wins, 0, 1, view._state.seats, 0)),
    "rivals": lambda view: make_seats((view._tied, 0, 1, view._count - 1, view._index)),
    "legal_actions": lambda view: _legal_actions(view),
}


def _attribute(owner: type, name: str, getter: Callable[[Any], Any]) -> None:
    overload_attribute(owner, name, jit_options=OPTIONS, strict=False)(lambda view: getter)


for _name, _getter in _VIEW.items():
    _attribute(ViewType, _name, _getter)


@structure(state=state_type)
class GameType(types.Type):
    pass


_attribute(GameType, "max_rounds", lambda view: view._state.max_rounds)


@structure(state=WORDS)
class RngType(types.Type):
    """`arena.rng.Rng`, whose state is two words, the lower first."""


def _advance(builder: Any, rng: Any) -> tuple[Any, Any]:
    """Step the generator, and give the lower and upper word of its new state."""
    slots = [builder.gep(builder.extract_value(rng, 0), [WORD(n)]) for n in range(2)]
    low, high = (builder.zext(builder.load(slot), _WIDE) for slot in slots)
    state = builder.mul(builder.or_(low, builder.shl(high, _WIDE(64))), _WIDE(MULTIPLIER))
    low, high = (builder.trunc(builder.lshr(state, _WIDE(bits)), WORD) for bits in (0, 64))
    builder.store(low, slots[0])
    builder.store(high, slots[1])
    return low, high


@intrinsic
def _scaled(typing: Any, rng: Any, limit: Any) -> Any:
    """The new state times `limit`, over 2**128."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        factor = builder.zext(arguments[1], _WIDE)
        low, high = (
            builder.mul(builder.zext(word, _WIDE), factor)
            for word in _advance(builder, arguments[0])
        )
        total = builder.add(high, builder.lshr(low, _WIDE(64)))
        return builder.trunc(builder.lshr(total, _WIDE(64)), WORD)

    return _INT(rng, _INT), emit


@inlined
def _below(rng: Any, limit: int) -> Any:
    if limit <= 0:
        raise ValueError
    return _scaled(rng, limit)


def _require_whole(*kinds: Any) -> None:
    if not all(kind in (None, 1) or is_index(kind) for kind in kinds):
        raise refused("randrange() and randint() take whole numbers")


@method(RngType, "random")
def _random(rng: Any) -> Any:
    return lambda rng: _scaled(rng, 2**53) * 2.0**-53


@method(RngType, "uniform")
def _uniform(rng: Any, a: Any, b: Any) -> Any:
    return lambda rng, a, b: a + (b - a) * rng.random()


@method(RngType, "choice")
def _choice(rng: Any, seq: Any) -> Any:
    return lambda rng, seq: seq[_below(rng, len(seq))]


@method(RngType, "randint")
def _randint(rng: Any, a: Any, b: Any) -> Any:
    _require_whole(a, b)
    return lambda rng, a, b: a + _below(rng, b - a + 1)


@method(RngType, "randrange")
def _randrange(rng: Any, start: Any, stop: Any = None, step: Any = 1) -> Any:
    def stepped(rng: Any, start: Any, stop: Any = None, step: Any = 1) -> Any:
        return start + step * _below(rng, len(range(start, stop, step)))

    given = [kind for kind in (start, stop, step) if not isinstance(kind, types.Omitted)]
    _require_whole(*given)
    if stop is None or isinstance(stop, types.Omitted):
        plain = step == 1 or isinstance(step, types.Omitted)
        return (lambda rng, start, stop=None, step=1: _below(rng, start)) if plain else None
    return stepped


@structure(state=state_type, generator=WORDS, template=WORDS, own=WORDS)
class SelfType(types.Type):
    """`template` holds the bot's words, and `own` this seat's copy of those that can change."""

    def __init__(self, analysis: BotAnalysis) -> None:
        self.analysis = analysis
        super().__init__(f"self {analysis.key}")


_PARTS = {"game": (GameType("self.game"), 0), "rng": (RngType("self.rng"), 1)}


@infer_getattr
class _Attributes(AttributeTemplate):
    key = SelfType

    def generic_resolve(self, me: SelfType, name: str) -> Any:
        if name in _PARTS:
            return _PARTS[name][0]
        if name in me.analysis.shapes:
            return type_of(me.analysis.shapes[name])
        if name in me.analysis.unsupported:
            raise refused(f"self.{name} is {me.analysis.unsupported[name]}, which is not compiled")
        raise refused(f"self.{name} is not set by the constructor")


def _slot(context: Any, builder: Any, kind: SelfType, value: Any, name: str) -> Any:
    me, shape = context.make_helper(builder, kind, value), kind.analysis.shapes[name]
    words = me.template if shape.depth and not shape.writable else me.own
    return builder.gep(words, [WORD(list(kind.analysis.shapes).index(name))])


@lower_getattr_generic(SelfType)
def _get(context: Any, builder: Any, kind: SelfType, value: Any, name: str) -> Any:
    if name in _PARTS:
        part, member = _PARTS[name]
        made = context.make_helper(builder, part)
        made[0] = builder.extract_value(value, member)
        return made._getvalue()
    slot = _slot(context, builder, kind, value, name)
    return load(context, builder, kind.analysis.shapes[name], slot)


@lower_setattr_generic(SelfType)
def _set(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    kind, given = signature.args
    slot = _slot(context, builder, kind, arguments[0], name)
    store(context, builder, kind.analysis.shapes[name], slot, arguments[1], given)


def assignment_check(name: str) -> Any:
    """A compiled function of an object and a value, which refuses an inexact `object.name = `."""

    @intrinsic
    def check(typing: Any, me: Any, value: Any) -> Any:
        if not isinstance(me, SelfType) or name in _PARTS:
            raise refused(f"{name} cannot be assigned to")
        if shape := me.analysis.shapes.get(name):
            if shape.depth or shape.item == "none":
                raise refused(f"self.{name} can change only if it starts as a number or a string")
            require_fit(f"self.{name}", type_of(shape), value)
        return types.none(me, value), lambda *_: None

    return check
