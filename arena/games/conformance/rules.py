"""Checks of turns, outcomes and what a game declares about itself."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from functools import lru_cache
from numbers import Integral, Real
from typing import Any

from arena.games.actions import is_plain
from arena.games.blame import Problem, shown
from arena.games.conformance.context import CheckContext, overrides
from arena.games.interface import Game, Outcome, State, places_by
from arena.games.sides import Sides, sides_of

TOLERANCE = 1e-9
REPEATS = 40
"""A coin tossed by the game shows the same side so often once in 10**12 tries."""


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
    require_movers(state, movers, seen.seats)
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
    if chances:
        require_probabilities(state, chances)
    for seat in movers:
        if (legal := state.legal_actions(seat)) is not None and (fault := _fault_in_list(legal)):
            raise Problem(state, "legal_actions", f"legal_actions({seat}) {fault}.")


def require_movers(state: State, movers: Any, seats: int) -> None:
    if not isinstance(movers, tuple) or not _are_seats(movers, seats):
        wanted = f"a tuple of distinct seats from 0 to {seats - 1}, such as (0,) or ()"
        raise Problem(state, "movers", f"movers() must give {wanted}, not {shown(movers)}.")


def require_probabilities(state: State, chances: Sequence[tuple[Any, Any]]) -> None:
    weights = [float(weight) for _, weight in chances]
    if min(weights) < 0 or not abs(math.fsum(weights) - 1) <= TOLERANCE:
        listed = ", ".join(str(weight) for _, weight in chances[:12])
        message = f"probabilities must be from 0 up and sum to 1, but they are {listed}."
        raise Problem(state, "chances", message)


def _fault_in_list(legal: Any) -> str | None:
    if not isinstance(legal, Sequence):
        return f"must give a list or a tuple, whose order is fixed, not {shown(legal)}"
    if not legal:
        return 'is empty for a seat that moves. Give it an action such as "pass"'
    for action in legal:
        if not is_plain(action):
            kinds = "an int, a finite float, a str or a tuple of those"
            return f"has {shown(action)}, but an action is {kinds}"
    if len(set(map(str, legal))) < len(legal):
        return f"has two actions that read the same: {shown(legal)}"
    return None


def check_outcome(seen: CheckContext, state: State) -> None:
    method, outcome = "outcome", state.outcome()
    if outcome is None and len(seen.history) % 16 == 0:
        method, outcome = "standing", state.standing()
    if outcome is not None:
        require_outcome(seen.game, sides_of(seen.game, seen.seats), state, method, outcome)


def check_outcome_repeats(seen: CheckContext, state: State) -> None:
    if (outcome := state.outcome()) and any(state.outcome() != outcome for _ in range(REPEATS)):
        advice = "Leave all randomness to chances(), a tie-break too."
        raise Problem(state, "outcome", f"outcome() gave two results for one state. {advice}")


def require_outcome(game: Game, sides: Sides, state: State, method: str, outcome: Any) -> None:
    """`outcome` came from the state's `method`. The referee asks this of every game's."""
    if fault := fault_in_outcome(outcome, game, sides):
        raise Problem(state, method, f"{method}() {fault}.")


def fault_in_outcome(outcome: Any, game: Game, sides: Sides) -> str | None:
    if not isinstance(outcome, Outcome):
        return f"must give None or an Outcome (see Outcome.from_scores), not {shown(outcome)}"
    rounds, reason = outcome.rounds, outcome.reason
    if not (isinstance(rounds, int | Integral) and 0 <= rounds < 2**63 and isinstance(reason, str)):
        return "must give rounds as a whole number from 0, and the reason as text"
    bounds = (game.min_score, game.max_score) if game._keeps_to_its_bounds else None
    try:
        result = tuple(outcome.scores), tuple(outcome.places), outcome.winner
        hash(result)
    except TypeError:
        return f"must give a score and a place to each seat, not {shown(outcome)}"
    if isinstance(outcome.scores, Mapping | Set) or isinstance(outcome.places, Mapping | Set):
        return f"must give its scores and places as tuples, by seat, not {shown(outcome)}"
    return _fault_in_result(*result, bounds, sides)


@lru_cache(maxsize=1024, typed=True)
def _fault_in_result(
    scores: tuple[Any, ...],
    places: tuple[Any, ...],
    winner: Any,
    bounds: tuple[float, float] | None,
    sides: Sides,
) -> str | None:
    seats = sides.seats
    if len(scores) != seats or len(places) != seats or not all(map(_is_number, places)):
        found = f"the scores {shown(scores)} and the places {shown(places)}"
        return f"must give a score and a place to each of {seats} seats, not {found}"
    for score in scores:
        if not _is_number(score):
            return f"gives a score of {shown(score)}, but a score is a finite number"
        if bounds and not bounds[0] - TOLERANCE <= score <= bounds[1] + TOLERANCE:
            limits = f"min_score and max_score ({bounds[0]} to {bounds[1]})"
            return f"gives a score of {score}, outside the game's {limits}"
    by_team = sides.by_side(Outcome(scores, places, None, 0, ""))
    ways = places_by([-place for place in places]), tuple(by_team.places[s] for s in sides.of_seat)
    if places not in ways[: 1 + sides.has_teams]:
        return f"gives the places {shown(places)}, but places go as in 1, 2, 2, 4"
    ranked = [-score for _, score in sorted(zip(by_team.places, (-s for s in by_team.scores)))]
    if ranked != sorted(ranked, reverse=True):
        cure = ". Give each seat its team's score" * sides.has_teams
        return f"places a lower score ahead of a higher: {shown(scores)} as {shown(places)}{cure}"
    first = [side for side, place in enumerate(by_team.places) if place == 1]
    is_a_seat = isinstance(winner, Integral) and 0 <= int(winner) < seats
    if winner is not None and not (is_a_seat and [sides.of_seat[winner]] == first):
        who = "a seat of the one team" if sides.has_teams else "the one seat"
        return f"names the winner {shown(winner)}, which is not {who} in first place"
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


def _are_seats(values: Sequence[Any], seats: int) -> bool:
    inside = all(type(seat) is int and 0 <= seat < seats for seat in values)
    return inside and len(set(values)) == len(values)
