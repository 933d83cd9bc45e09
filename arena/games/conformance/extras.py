"""Checks of teams, roles, pictures, and actions that are too many to list."""

from contextlib import suppress

from arena.games.actions import accepted, random_action
from arena.games.blame import GAME_ERRORS, Problem, definition, game_file_error, shown
from arena.games.conformance.context import CheckContext
from arena.games.interface import Game, State
from arena.games.pictures import NotAPicture, picture_of
from arena.games.sides import role_names, sides_of, why_teams_are_ignored
from arena.rng import seeded

_NONSENSE = ("\0nonsense", (("\0",), -1.5e300), -1.5e300, 1.5e300, -(2**63))
"""No sensible game takes all of these, and a bot may send any."""


def doubts_about(game: Game, seats: int) -> list[str]:
    """A game may use the names for something else, so these are only warnings."""
    doubts = [why] if (why := why_teams_are_ignored(game, seats)) else []
    if hasattr(game, "roles") and not role_names(game, seats):
        doubts.append(
            f"{definition(type(game))}: roles is not a tuple with a name for each of {seats} "
            "seats, so a tournament can name the seats only by number."
        )
    with suppress(*GAME_ERRORS):  # the checks themselves report these
        for owner in (state := game.start(seats)), state.view(0):
            try:
                picture_of(owner, seats)
            except NotAPicture as problem:
                doubts.append(f"{game_file_error(problem)} It is not drawn.")
    return doubts


def check_pictures(seen: CheckContext, state: State) -> None:
    before, view = state.key(), state.view(seen.rng.randrange(seen.seats))
    with suppress(NotAPicture):
        picture_of(state, seen.seats)
        drawn = picture_of(view, seen.seats)
        if state.key() != before:
            raise Problem(state, "picture", "picture() changed the state.")
        if drawn is None or view.seat not in state.movers():
            return
        with suppress(NotImplementedError):
            twin = view.sample(seen.rng).view(view.seat)
            if twin == view and picture_of(twin, seen.seats) != drawn:
                advice = "Draw only from the view's fields, or it may show the seat a secret."
                raise Problem(view, "picture", f"two equal views have different pictures. {advice}")


def check_sides(seen: CheckContext, state: State) -> None:
    game, seats = seen.game, seen.seats
    if (sides := sides_of(game, seats)) != sides_of(game, seats):
        raise Problem(game, "teams", "teams() gave two different answers.")
    names = role_names(game, seats)
    sides_by_role = {n: {side for side, m in zip(sides.of_seat, names) if m == n} for n in names}
    for one, held in sides_by_role.items():
        for other, also_held in sides_by_role.items():
            if held & also_held and held != also_held:
                message = f'a team has the roles "{one}" and "{other}", but another has only one.'
                raise Problem(game, "", f"{message} One bot fills a team: name teams' seats alike.")


def check_unlisted_actions(seen: CheckContext, state: State) -> None:
    for seat in seen.some(state.movers(), 2):
        if state.legal_actions(seat) is not None:
            continue
        before, seed = state.key(), seen.rng.getrandbits(32)
        if random_action(state, seat, seeded(seed)) != random_action(state, seat, seeded(seed)):
            message = "random_action() gave two actions for one seed. Draw only from its rng."
            raise Problem(state, "random_action", message)
        taken = [action for action in _NONSENSE if accepted(state, seat, action) is not None]
        if state.key() != before:
            message = "is_legal() or random_action() changed the state."
            raise Problem(state, "is_legal", message)
        for action in taken:
            _require_playable(seen, state, seat, action)


def _require_playable(seen: CheckContext, state: State, seat: int, action: object) -> None:
    move = list(seen.random_move(state))
    move[state.movers().index(seat)] = action
    try:
        (twin := state.copy()).apply(*move)
        twin.outcome()
    except Exception as error:
        message = f"is_legal() accepts {shown(action)}, which then raises {type(error).__name__}."
        raise Problem(state, "is_legal", f"{message} A bot could stop the run with it.") from None
