"""Checks of what seats are shown."""

import json
import marshal
import pickle
from collections import Counter
from typing import Any

from arena.games.blame import Problem, described, shown
from arena.games.conformance.context import CheckContext, listed, overrides
from arena.games.interface import Game, State, View
from arena.rng import seeded


def check_values(seen: CheckContext, state: State) -> None:
    movers = state.movers()
    for seat in {*seen.some(movers, 2), seen.rng.randrange(seen.seats)}:
        view = state.view(seat)
        if not isinstance(view, View) or view.seat != seat:
            message = f"view({seat}) must give a View whose seat is {seat}, not {shown(view)}."
            raise Problem(state, "view", message)
        legal = listed(state, seat) if seat in movers else ()
        if view.legal_actions != legal:
            role = "a mover" if seat in movers else "not a mover"
            found = f"its view's legal_actions must be {shown(legal)}"
            message = f"seat {seat} is {role}, so {found}, not {shown(view.legal_actions)}."
            raise Problem(state, "view", message)
        _check_value(view, state)


def _check_value(view: View, state: State) -> None:
    try:
        hash(view)
    except TypeError as error:
        advice = "Use @dataclass(frozen=True), with tuples in place of lists, sets and dicts."
        raise Problem(view, "", f"a view must be immutable ({error}). {advice}") from None
    if not _is_frozen(view):
        advice = "Put @dataclass(frozen=True) on its class."
        raise Problem(view, "", f"a view's fields can be assigned to. {advice}")
    again = state.view(view.seat)
    if again != view or hash(again) != hash(view):
        advice = "Give them only plain values. Leave all randomness to chances()."
        raise Problem(view, "", f"two views of one state differ. {advice}")
    for name, value in view._fields().items():
        try:
            json.dumps(value, allow_nan=False)
        except (TypeError, ValueError) as error:
            fault = f"a view must be fit for JSON, but its field {name} is not ({error})."
            advice = "Use Python's own numbers, text, None, and tuples or NamedTuples of those."
            raise Problem(view, "", f"{fault} {advice}") from None
    if carried(view, state) != view:
        raise Problem(view, "", "a view is no longer equal to itself after pickling.")


def _is_frozen(view: View) -> bool:
    for name, value in {"anything": None, **view._fields()}.items():
        try:
            setattr(view, name, value)
        except AttributeError:
            continue
        return False
    return True


def carried(value: Any, state: State, *, marshals: bool = False) -> Any:
    """The value as it arrives in a bot's process."""
    try:
        if marshals:
            return marshal.loads(marshal.dumps(value))
        return pickle.loads(pickle.dumps(value))
    except Exception as error:
        message = f"a view cannot be sent to a bot's process ({described(error)})."
        raise Problem(state, "view", message) from None


def check_secrecy(seen: CheckContext, state: State) -> None:
    for seat in seen.some(state.movers(), 2):
        view = state.view(seat)
        if seen.game.hidden:
            if any(isinstance(value, State) for value in getattr(view, "__dict__", {}).values()):
                raise Problem(state, "view", "a view holds a state, so a bot can read its secrets.")
        elif seen.keys.setdefault(view, state.key()) != state.key():
            advice = "Declare hidden = True, or add to the view what it lacks."
            raise Problem(state, "view", f"two different states look alike to a seat. {advice}")


def check_samples(seen: CheckContext, state: State) -> None:
    for seat in seen.some(state.movers(), 2):
        view, seed = state.view(seat), seen.rng.getrandbits(32)
        try:
            sample = view.sample(seeded(seed))
        except NotImplementedError:
            return
        if not isinstance(sample, State) or seat not in sample.movers():
            fault = "must give a state in which the view's seat moves"
        elif sample.view(seat) != view:
            fault = (
                f"gave a state that looks different to seat {seat}, in "
                f"{_differences(view, sample.view(seat))}. Either the view shows something that "
                "should be hidden, or sample() forgets something that is known"
            )
        elif view.sample(seeded(seed)).key() != sample.key():
            fault = "gave two different states for one seed. Draw only from its rng"
        elif Counter(sample.pieces() or ()) != Counter(state.pieces() or ()):
            fault = "gave a state with other pieces than the game has"
        elif not seen.game.hidden and sample.key() != state.key():
            fault = "gave another state than the real one, though hidden = True is not declared"
        else:
            continue
        raise Problem(view, "sample", f"sample() {fault}.")


def _differences(one: View, other: View) -> str:
    theirs = other._fields()
    names = [name for name, value in one._fields().items() if theirs.get(name) != value]
    return " and ".join(names) or "a field that starts with _"


def check_views_travel(seen: CheckContext, state: State) -> None:
    carried([state.view(seat) for seat in state.movers()], state)


def check_view_offers_actions(seen: CheckContext, state: State) -> None:
    """What a bot needs of its view in order to move at all."""
    for seat in state.movers():
        view = state.view(seat)
        if not isinstance(view, View):
            raise Problem(state, "view", f"view({seat}) must give a View, not {shown(view)}.")
        legal, offered = listed(state, seat), view.legal_actions
        if legal and not (offered and set(map(repr, legal)).issuperset(map(repr, offered))):
            found = f"{shown(offered)}, but legal_actions({seat}) gives {shown(legal)}"
            raise Problem(state, "view", f"seat {seat}'s view has the legal actions {found}.")


def check_encoding(seen: CheckContext, state: State) -> None:
    game = seen.game
    for seat in seen.some(state.movers(), 2):
        if overrides(game, Game, "all_actions") and (
            missing := set(listed(state, seat) or ()) - set(game.all_actions(seen.seats))
        ):
            message = f"all_actions() lacks {shown(sorted(missing, key=str))}."
            raise Problem(game, "all_actions", message)
    view = state.view(seen.rng.randrange(seen.seats))
    try:
        numbers = view.encode()
    except NotImplementedError:
        return
    seen.encoded_length = seen.encoded_length or len(numbers)
    if len(numbers) != seen.encoded_length:
        lengths = f"{seen.encoded_length} numbers for one view and {len(numbers)} for another"
        raise Problem(view, "encode", f"encode() gave {lengths}.")
    if outside := [number for number in numbers if not 0 <= number <= 1]:
        raise Problem(view, "encode", f"encode() gave {outside[0]}, which is not from 0 to 1.")
