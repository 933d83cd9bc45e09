"""A game in words."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from arena.games.interface import Game, Outcome, State
from arena.games.pictures import Part, with_last_move
from arena.games.sides import Sides, role_names, team_labels
from arena.replays.displays import Display
from arena.replays.drawing import as_text
from arena.replays.played import Played
from arena.replays.verdicts import verdict
from arena.text import clip, printable
from arena.tournament.steps import Cursor, Step

_LONGEST_ACTION = 200


def seat_name(names: Sequence[str], seat: int) -> str:
    return f"seat {seat} ({names[seat]})"


def seat_notes(game: Game, sides: Sides) -> list[str]:
    """For each seat, its role and its team, as far as the game has those."""
    roles = role_names(game, sides.seats) or [""] * sides.seats
    teams = [""] * sides.seats
    if sides.has_teams:
        teams = [printable(clip(f"team {team}", 40)) for team in team_labels(game, sides.seats)]
    return [", ".join(filter(None, notes)) for notes in zip(roles, teams)]


def seating(game: Game, sides: Sides, names: Sequence[str]) -> str:
    notes = [note and f" ({note})" for note in seat_notes(game, sides)]
    return f"Seats: {', '.join(f'{s} {name}{notes[s]}' for s, name in enumerate(names))}."


def worded(action: Any) -> str:
    text = f"{action:.10g}" if type(action) is float and not action.is_integer() else str(action)
    return printable(clip(text, _LONGEST_ACTION))


def told(game: Game, state: State, step: Step, names: Sequence[str], seat: int | None) -> str:
    """The step as `seat` knows of it, which may be not at all. None knows everything."""
    open_to_all = seat is None or game._moves_are_public(state)
    if not step.movers and not (open_to_all and game._tells_of_chance):
        return ""
    verb = game._replay_verb(state, step.actions)
    if not step.movers:
        return f"{verb} {worded(step.actions[0])}"
    return "\n".join(
        f"{seat_name(names, mover)} {verb} {worded(action)}"
        for mover, action in zip(*step)
        if open_to_all or mover == seat
    )


def ending(
    game: Game,
    sides: Sides,
    names: Sequence[str],
    outcome: Outcome,
    faults: Iterable[Sequence[Any]],
    last: State,
) -> str:
    """`faults` holds the seat, the kind and the detail of each."""
    faults = list(faults)
    kinds = {seat: kind for seat, kind, _ in faults}
    lines = [verdict(game, sides, names, outcome, kinds, last.outcome())]
    for place, seat in sorted((place, seat) for seat, place in enumerate(outcome.places)):
        score = float(outcome.scores[seat])
        lines.append(f"  {place}. {seat_name(names, seat)}, score {score:z.10g}")
    for seat, kind, detail in faults:
        lines.append(f"Fault of {seat_name(names, seat)}, {kind}: {detail}")
    return "\n".join(lines)


def pages(game: Game, played: Played, seat: int | None = None) -> Iterator[str]:
    """Each position with what was played in it, and last the final one with the outcome."""
    names = played.names
    display, cursor = Display(game, len(names)), Cursor(game, len(names), played.moves)
    before: list[Part] = []

    def position() -> str:
        nonlocal before
        parts = display.whole(cursor.state) if seat is None else display.seen(cursor.state, seat)
        marked, before = with_last_move(parts, before), parts
        return as_text(marked)

    number = 0
    for step in cursor:
        if step.movers or game._tells_of_chance:
            number += 1
            lost = played.stood_in_for(cursor.made)
            movers = [f"the referee, for {n}" if s in lost else n for s, n in enumerate(names)]
            if cursor.made < played.opening:
                movers = [f"the opening, for {name}" for name in names]
            moves = told(game, cursor.state, step, movers, seat).splitlines()
            yield "\n".join([f"Step {number}", position(), *(f"> {move}" for move in moves)])
    faults = [fault[1:4] for fault in played.faults]
    end = ending(game, played.sides, names, played.outcome, faults, cursor.state)
    yield "\n".join([f"End\n{position()}\n", end, *display.problems.values()])
