"""Checks of copies, keys and moves."""

from collections.abc import Sequence
from typing import Any

from arena.games.actions import random_action
from arena.games.blame import Problem, shown
from arena.games.conformance import rules
from arena.games.conformance.context import CheckContext, listed
from arena.games.interface import State

LOOK_AHEAD = 40


def checked_start(seen: CheckContext) -> State:
    state = seen.game.start(seen.seats)
    if not isinstance(state, State):
        raise Problem(seen.game, "start", f"start() must give a State, not {shown(state)}.")
    check_key(seen, state)
    seen.start_key = state.key() if seen.start_key is None else seen.start_key
    if state.key() != seen.start_key:
        advice = "Share nothing that changes between games, and deal through chances()."
        raise Problem(seen.game, "start", f"start() gave two different states. {advice}")
    return state


def check_key(seen: CheckContext, state: State) -> None:
    key = state.key()
    try:
        hash(key)
    except TypeError:
        advice = "Use tuples and frozensets in place of lists, sets and dicts."
        raise Problem(state, "key", f"the key {shown(key)} cannot be hashed. {advice}") from None
    if key is None or key != state.key():
        raise Problem(state, "key", "key() must give a value that is equal each time it is asked.")


def check_copy(seen: CheckContext, state: State) -> None:
    before, twin = _snapshot(state), state.copy()
    if not isinstance(twin, State) or twin.key() != state.key():
        advice = "A copy needs every field, and a key must be made of plain values."
        raise Problem(state, "copy", f"a copy's key differs from its original's. {advice}")
    # Several moves, because a shared list may change on only some of them.
    for _ in range(3):
        if twin.outcome() is None:
            _try_move(seen, twin, seen.random_move(twin))
    seen.detour.clear()
    if (after := _snapshot(state)) != before:
        if any(_snapshot(state) != after for _ in range(rules.REPEATS)):
            advice = "Leave all randomness to chances(), and change a state only in apply()."
            raise Problem(state, "", f"one state answered differently when asked again. {advice}")
        advice = "Copy every list, set and dict that apply() changes."
        raise Problem(state, "copy", f"a move in a copy changed the original. {advice}")


def check_actions_apply(seen: CheckContext, state: State) -> None:
    if state.outcome() is not None:
        return
    others = seen.random_move(state)[1:]
    for action in seen.some(_first_choices(seen, state), 6):
        first, second = state.copy(), state.copy()
        seen.detour = [(action, *others)]
        answer = first.apply(action, *others)
        if isinstance(answer, State) and answer is not first:
            raise Problem(state, "apply", "apply() must change this state, not return a new one.")
        second.apply(action, *others)
        if first.key() != second.key():
            advice = "Leave all randomness to chances()."
            raise Problem(state, "apply", f"{shown(action)} had two different results. {advice}")


def check_equal_keys(seen: CheckContext, state: State) -> None:
    """States that share a key, reached by different moves, must go on alike."""
    key, route = state.key(), hash(repr(seen.history[-200:]))
    if key not in seen.states:
        seen.states[key] = route, state.copy()
    first_route, first = seen.states[key]
    if first_route == route:
        return
    one, other = first.copy(), state.copy()
    for _ in range(LOOK_AHEAD):
        if _prospects(one) != _prospects(other):
            advice = "Add to the key whatever else decides the moves or the scores."
            message = f"two states have the key {shown(key)} but different futures. {advice}"
            raise Problem(state, "key", message)
        if one.outcome() is not None:
            return
        move = seen.random_move(other)
        _try_move(seen, other, move)
        one.apply(*move)


def _try_move(seen: CheckContext, state: State, move: tuple[Any, ...]) -> None:
    seen.detour.append(move)
    state.apply(*move)
    rules.check_turn(seen, state)


def _first_choices(seen: CheckContext, state: State) -> Sequence[Any]:
    """The actions of the first mover, or those of chance."""
    if movers := state.movers():
        return listed(state, movers[0]) or [random_action(state, movers[0], seen.rng)]
    return [action for action, weight in state.chances() if weight]


def _prospects(state: State) -> object:
    outcome = state.outcome()
    legal = {seat: set(listed(state, seat) or ()) for seat in state.movers()}
    return legal, sorted(map(repr, state.chances())), outcome and outcome.scores


def _snapshot(state: State) -> object:
    return state.key(), _prospects(state), [state.view(seat) for seat in state.movers()[:2]]
