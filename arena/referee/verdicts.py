"""Outcomes that the referee decides, where the rules did not. It judges sides, and not seats."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from arena.games.conformance.rules import require_outcome
from arena.games.interface import Game, Outcome, State, places_by
from arena.games.sides import Sides


def by_the_rules(game: Game, sides: Sides, state: State, method: str = "outcome") -> Outcome | None:
    """What the state's `method` gives, once that is checked."""
    outcome: Outcome | None = getattr(state, method)()
    if outcome is not None:
        require_outcome(game, sides, state, method, outcome)
    return outcome


def capped(game: Game, sides: Sides, state: State, moves: int) -> Outcome:
    """The game reached its move cap."""
    if standing := by_the_rules(game, sides, state, "standing"):
        return Outcome(standing.scores, standing.places, None, standing.rounds, "max_moves")
    level = min(max(0, game.min_score), game.max_score)
    return Outcome((level,) * sides.seats, (1,) * sides.seats, None, moves, "max_moves")


def forfeit(
    game: Game, sides: Sides, state: State, faulted_seats: Collection[int], reason: str
) -> Outcome:
    """At most one sound side is left."""
    count, faulted = sides.count, {sides.of_seat[seat] for seat in faulted_seats}
    winner = next((side for side in range(count) if side not in faulted), None)
    lowest, highest = game._usual_bounds
    scores = [highest if side == winner else lowest for side in range(count)]
    places = [1 if side == winner else count for side in range(count)]
    standing = by_the_rules(game, sides, state, "standing")
    rounds = standing.rounds if standing else 0
    return sides.by_seat(Outcome(tuple(scores), tuple(places), winner, rounds, reason))


def final(
    game: Game,
    sides: Sides,
    played: Outcome,
    survivors: Sequence[int],
    faulted_seats: Collection[int],
    bots: Sequence[int],
) -> Outcome:
    """`survivors` is the sides still in, if one bot holds them all. `bots` is by seat."""
    verdict = sides.by_side(played)
    if sides.has_teams and played.reason == "max_moves":
        verdict = replace(verdict, winner=None)
    if len(survivors) > 1:
        verdict = stopped_early(game, verdict, survivors)
    if faulted_seats:
        faulted = {sides.of_seat[seat] for seat in faulted_seats}
        verdict = without(game, verdict, faulted, [bots[team[0]] for team in sides.members])
    return sides.by_seat(verdict, played)


def stopped_early(game: Game, standing: Outcome, survivors: Sequence[int]) -> Outcome:
    """One bot holds every side still in. They share first place and the winning score."""
    scores, places = list(standing.scores), list(standing.places)
    for side in survivors:
        scores[side], places[side] = game.max_score, 1
    return Outcome(tuple(scores), tuple(places), survivors[0], standing.rounds, "stop_early")


def without(game: Game, outcome: Outcome, faulted: Collection[int], bots: Sequence[int]) -> Outcome:
    """The outcome with the faulted sides last. The others keep their order."""
    sides = range(len(outcome.places))
    sound = [side for side in sides if side not in faulted]
    place = dict(zip(sound, places_by([-outcome.places[side] for side in sound])))
    lowest = game._usual_bounds[0]
    scores = [lowest if side in faulted else outcome.scores[side] for side in sides]
    winner = outcome.winner
    if winner is not None and winner in faulted:
        # The referee's random moves won. That must cost the best sound bot nothing.
        first = [side for side in sound if place[side] == 1]
        shared = outcome.reason == "stop_early" and len({bots[side] for side in first}) == 1
        prize, winner = outcome.scores[winner], first[0] if len(first) == 1 or shared else None
        for side in first if winner is not None else ():
            scores[side] = max(prize, scores[side])
    places = tuple([place.get(side, len(sides)) for side in sides])
    return Outcome(tuple(scores), places, winner, outcome.rounds, outcome.reason)
