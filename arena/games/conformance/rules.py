"""Checks of turns, outcomes and what a game declares about itself."""

import math
from collections import Counter
from collections.abc import Sequence
from numbers import Real
from typing import Any

from arena.games.conformance.context import CheckContext, Problem, overrides, shown
from arena.games.interface import Game, Outcome, State, places_by

TOLERANCE = 1e-9


def check_declarations(game: Game) -> None:
    for name in ("version", "min_seats", "max_seats", "max_moves"):
        if type(value := getattr(game, name)) is not int or value < 1:
            raise Problem(game, "", f"{name} must be a whole number from 1, not {shown(value)}.")
    for name in ("min_score", "max_score"):
        if not _is_number(value := getattr(game, name)):
            raise Problem(game, "", f"{name} must be a finite number, not {shown(value)}.")
    for noun in ("seats", "score"):
        if getattr(game, f"min_{noun}") > getattr(game, f"max_{noun}"):
            raise Problem(game, "", f"min_{noun} is above max_{noun}. Declare both.")
    if game.objective not in ("rating", "score"):
        raise Problem(game, "", f'objective must be "rating" or "score", not {game.objective!r}.')


def check_turn(seen: CheckContext, state: State) -> None:
    movers, chances = state.movers(), state.chances()
    if not isinstance(movers, tuple) or not _are_seats(movers, seen.seats):
        wanted = f"a tuple of distinct seats from 0 to {seen.seats - 1}, such as (0,) or ()"
        raise Problem(state, "movers", f"movers() must give {wanted}, not {shown(movers)}.")
    if not isinstance(chances, Sequence) or not all(
        isinstance(pair, Sequence) and len(pair) == 2 and _is_number(pair[1]) for pair in chances
    ):
        wanted = "a list of (action, probability) pairs"
        raise Problem(state, "chances", f"chances() must give {wanted}, not {shown(chances)}.")
    claims = {"movers()": movers, "chances()": chances, "outcome()": state.outcome() is not None}
    if len(made := [name for name, claim in claims.items() if claim]) != 1:
        found = f"{' and '.join(made)} each give something" if made else "nothing can happen"
        rule = "Exactly one of movers(), chances() and outcome() gives something in any state."
        raise Problem(state, "movers", f"{found}. {rule}")
    weights: list[Any] = [weight for _, weight in chances]
    if weights and (min(weights) < 0 or abs(sum(weights) - 1) > TOLERANCE):
        listed = ", ".join(map(str, weights[:12]))
        message = f"probabilities must be from 0 up and sum to 1, but they are {listed}."
        raise Problem(state, "chances", message)
    for seat in movers:
        if fault := _fault_in_actions(state.legal_actions(seat)):
            raise Problem(state, "legal_actions", f"legal_actions({seat}) {fault}.")


def _fault_in_actions(legal: Any) -> str | None:
    if not isinstance(legal, Sequence):
        return f"must give a list or a tuple, whose order is fixed, not {shown(legal)}"
    if not legal:
        return 'is empty for a seat that moves. Give it an action such as "pass"'
    for action in legal:
        if not _is_plain(action):
            return f"has {shown(action)}, but an action is an int, a str or a tuple of those"
    if len(set(map(str, legal))) < len(legal):
        return f"has two actions that read the same: {shown(legal)}"
    return None


def check_outcome(seen: CheckContext, state: State) -> None:
    method, outcome = "outcome", state.outcome()
    if outcome is None and len(seen.history) % 16 == 0:
        method, outcome = "standing", state.standing()
    if outcome is not None and (fault := _fault_in_outcome(outcome, seen.game, seen.seats)):
        raise Problem(state, method, f"{method}() {fault}.")


def _fault_in_outcome(outcome: Any, game: Game, seats: int) -> str | None:
    if not isinstance(outcome, Outcome):
        return f"must give None or an Outcome (see Outcome.from_scores), not {shown(outcome)}"
    scores, places, winner = outcome.scores, outcome.places, outcome.winner
    if not _one_each(scores, seats) or not _one_each(places, seats):
        return f"must give a score and a place to each of {seats} seats, not {shown(outcome)}"
    for score in scores:
        if not game.min_score - TOLERANCE <= score <= game.max_score + TOLERANCE:
            bounds = f"min_score and max_score ({game.min_score} to {game.max_score})"
            return f"gives a score of {score}, outside the game's {bounds}"
    if tuple(places) != places_by([-place for place in places]):
        return f"gives the places {shown(places)}, but places go as in 1, 2, 2, 4"
    ranked = [score for _, score in sorted(zip(places, scores), key=lambda ps: (ps[0], -ps[1]))]
    if ranked != sorted(scores, reverse=True):
        return f"places a lower score ahead of a higher: {shown(scores)} as {shown(places)}"
    if winner is not None and [winner] != [s for s in range(seats) if places[s] == 1]:
        return f"names the winner {shown(winner)}, which is not the one seat in first place"
    if type(outcome.rounds) is not int or outcome.rounds < 0 or not isinstance(outcome.reason, str):
        return "must give rounds as a whole number from 0, and the reason as text"
    return None


def check_endings(game: Game, ended: list[bool], longest: int) -> None:
    if ended and not (any(ended) if game.loops else all(ended)):
        count = f"{ended.count(False)} of {len(ended)} random playouts"
        advice = "Check when outcome() ends the game, or raise max_moves."
        raise Problem(game, "", f"{count} had not ended after {longest:,} moves. {advice}")


def check_chance_is_declared(seen: CheckContext, state: State) -> None:
    if not seen.game.chance and state.chances():
        raise Problem(seen.game, "", "chance moves in this game. Declare `chance = True`.")


def check_simultaneous_is_declared(seen: CheckContext, state: State) -> None:
    if not seen.game.simultaneous and len(state.movers()) > 1:
        raise Problem(seen.game, "", "seats move at once. Declare `simultaneous = True`.")


def check_loops_are_declared(seen: CheckContext, state: State) -> None:
    if seen.game.loops:
        return
    if (key := state.key()) in seen.keys_on_path:
        advice = "Declare loops = True, or add to the key what tells the two states apart."
        raise Problem(state, "key", f"the key {shown(key)} came up twice in one game. {advice}")
    seen.keys_on_path.add(key)


def check_constant_sum(seen: CheckContext, state: State) -> None:
    if seen.game.constant_sum and (outcome := state.outcome()):
        total = float(sum(outcome.scores))
        seen.total = total if seen.total is None else seen.total
        if not math.isclose(total, seen.total, rel_tol=TOLERANCE, abs_tol=TOLERANCE):
            sums = f"scores sum to {seen.total:g} in one game and to {total:g} in another"
            raise Problem(state, "outcome", f"constant_sum is declared, but {sums}.")


def check_elimination(seen: CheckContext, state: State) -> None:
    if not seen.game.elimination:
        return
    if not overrides(state, State, "seats_in") or not (state.outcome() or state.standing()):
        raise Problem(state, "", "a game with elimination must define seats_in() and standing().")
    now = state.seats_in()
    if not _are_seats(now, seen.seats) or not set(state.movers()) <= set(now):
        message = f"seats_in() gives {shown(now)}, but {shown(state.movers())} move."
        raise Problem(state, "seats_in", message)
    if seen.seats_in is not None and not set(now) <= seen.seats_in:
        raise Problem(state, "seats_in", "a seat that was out is in again.")
    seen.seats_in = set(now)


def check_pieces(seen: CheckContext, state: State) -> None:
    if (pieces := state.pieces()) is None:
        return
    now = Counter(pieces)
    seen.pieces = now if seen.pieces is None else seen.pieces
    if now != seen.pieces:
        made, lost = list((now - seen.pieces).elements()), list((seen.pieces - now).elements())
        message = f"pieces are not conserved: made {shown(made)}, lost {shown(lost)}."
        raise Problem(state, "pieces", message)


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and math.isfinite(value)


def _one_each(values: Any, seats: int) -> bool:
    return isinstance(values, Sequence) and len(values) == seats and all(map(_is_number, values))


def _are_seats(values: Sequence[Any], seats: int) -> bool:
    inside = all(type(seat) is int and 0 <= seat < seats for seat in values)
    return inside and len(set(values)) == len(values)


def _is_plain(action: object) -> bool:
    if isinstance(action, tuple):
        return all(map(_is_plain, action))
    return isinstance(action, int | str) and not isinstance(action, bool)
