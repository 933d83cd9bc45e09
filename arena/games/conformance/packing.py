"""Checks of a game's own packing against its rules.

A second state, from the packing, is given the moves of each playout.
"""

from typing import Any

from arena.games.blame import Problem, shown
from arena.games.conformance.context import CheckContext
from arena.games.conformance.views import carried
from arena.games.interface import State, View
from arena.games.packing import Packing, packing_of

_NEVER_LEGAL = (None, "\0", -(2**40), 2**70, (), ("\0", 0), 0.25)


def check_packing(seen: CheckContext, state: State) -> None:
    packing = packing_of(seen.game)
    if type(packing) is Packing:
        return
    packed = _caught_up(seen, packing)
    if packed.movers() == state.movers():
        _try_illegal_moves(seen, packing, packed, state)
    ours, theirs = _facts(seen, packed), _facts(seen, state)
    for method in ours:
        if ours[method] != theirs[method]:
            found = f"{shown(ours[method])}, but by the rules {shown(theirs[method])}"
            raise Problem(packing, "apply_if_legal", f"the packed state's {method} is {found}.")
    seat = seen.rng.randrange(seen.seats)
    _compare(packing, "start", packed.view(seat), state.view(seat))
    if state.movers():
        _compare_packed_views(seen, packing, packed, state)


def _caught_up(seen: CheckContext, packing: Packing) -> State:
    if seen.packed is None:
        seen.packed, seen.packed_moves = packing.start(seen.seats), 0
    packed = seen.packed
    for move in seen.history[seen.packed_moves :]:
        if not packed.movers():
            packed.apply(*move)
        elif not packing.apply_if_legal(packed, packed.movers(), list(move)):
            message = f"apply_if_legal() refuses {shown(move)}, which the rules allow."
            raise Problem(packing, "apply_if_legal", message)
    seen.packed_moves = len(seen.history)
    return packed


def _try_illegal_moves(seen: CheckContext, packing: Packing, packed: State, state: State) -> None:
    if not (movers := state.movers()):
        return
    move, before = seen.random_move(state), packed.key()
    at = seen.rng.randrange(len(movers))
    legal = state.legal_actions(movers[at])
    played_earlier = [past[-1] for past in seen.history[-8:]]
    for wrong in (*_NEVER_LEGAL, *played_earlier):
        actions = [*move[:at], wrong, *move[at + 1 :]]
        if wrong not in legal and (
            packing.apply_if_legal(packed, movers, actions) or packed.key() != before
        ):
            message = f"apply_if_legal() must refuse {shown(wrong)} and change nothing."
            raise Problem(packing, "apply_if_legal", message)


def _facts(seen: CheckContext, state: State) -> dict[str, Any]:
    """All that the referee asks of a state, apart from its views."""
    return {
        "movers()": state.movers(),
        "legal_actions()": [tuple(state.legal_actions(seat)) for seat in state.movers()],
        "chances()": state.chances(),
        "seats_in()": seen.game.elimination and state.seats_in(),
        "outcome()": state.outcome(),
        "standing()": state.standing(),
    }


def _compare_packed_views(
    seen: CheckContext, packing: Packing, packed: State, state: State
) -> None:
    movers, views = state.movers(), packing.packed_views(packed, state.movers())
    _send_earlier_views(seen, packing)
    bundle = carried(packing.bundle(views), state, marshals=packing.marshals)
    indices = seen.some(range(len(movers)), 2)
    for method, arrived in (
        ("unpack", list(packing.unpack(views))),
        ("unbundle", list(packing.unbundle(bundle, movers))),
    ):
        if tuple([view.seat for view in arrived]) != movers:
            raise Problem(packing, method, f"{method}() must give a view for each mover, in order.")
        for index in indices:
            _compare(packing, method, arrived[index], state.view(movers[index]))


def _send_earlier_views(seen: CheckContext, packing: Packing) -> None:
    """To a packing that keeps notes on its instances, and so must be sent each of their views."""
    if type(packing).forget is Packing.forget:
        return
    state = packing.start(seen.seats)
    for move in seen.history:
        if movers := state.movers():
            packing.unbundle(packing.bundle(packing.packed_views(state, movers)), movers)
            packing.apply_if_legal(state, movers, list(move))
        else:
            state.apply(*move)


def _compare(packing: Packing, method: str, view: View, plain: View) -> None:
    if repr(view) != repr(plain):
        fields = plain._fields()
        names = [name for name, value in view._fields().items() if fields.get(name) != value]
        fault = f"differs from the rules' in {' and '.join(names) or 'how it prints'}"
    elif view != plain or hash(view) != hash(plain):
        fault = "prints as the rules' does, but is not equal to it or has another hash"
    else:
        return
    raise Problem(packing, method, f"seat {plain.seat}'s packed view {fault}.")
