"""A game as the report's viewer takes it, as compressed JSON.

It has a frame for the start and one for the position after each step. A frame's pictures are lists
of numbers, since most parts stay the same from one step to the next and are written only once.
"""

import base64
import json
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from arena.games.interface import Game, State
from arena.games.pictures import Part, with_last_move
from arena.replays.displays import LONGEST_TEXT, Display
from arena.replays.drawing import face, stacks
from arena.replays.narration import seat_notes, worded
from arena.replays.played import Played
from arena.replays.verdicts import FAULTS
from arena.text import clip, counted, printable
from arena.tournament.steps import Cursor

MOST_WORK = 2_000_000
"""About ten seconds. A unit of work is a part of a picture, or `_CELLS_IN_A_UNIT` of its cells."""
_CELLS_IN_A_UNIT = 25
_MOST_VIEWS, _VIEWS_IN_A_CROWD = 8, 3

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


@dataclass(frozen=True)
class ReplayData:
    id: str
    title: str
    data: str
    """Base64, which no text in the game can break out of."""
    work: int
    left_out: int
    """Steps that did not fit."""
    fault_steps: dict[str, int]
    """By bot: the step after which it faulted."""
    problems: list[str]
    """With the game's pictures."""


def viewpoints(played: Played) -> list[int]:
    """The seats whose views the page has. In a crowd, those that stand out."""
    if len(seats := range(len(played.names))) <= _MOST_VIEWS:
        return list(seats)
    copies, faulted = Counter(played.names), {fault.seat for fault in played.faults}
    by_interest = sorted(
        seats, key=lambda s: (s != played.own_seat, s not in faulted, copies[played.names[s]])
    )
    return sorted(by_interest[:_VIEWS_IN_A_CROWD])


def expected_work(game: Game, played: Played) -> int:
    seats = len(played.names)
    steps = len(played.moves) // (seats if game.simultaneous else 1)
    return (steps + 1) * (1 + len(viewpoints(played))) * (3 + 2 * seats)


def replay_data(
    game: Game, played: Played, notes: Sequence[str] = (), most_work: int = MOST_WORK
) -> ReplayData:
    """Of a game that is too long it has the start, or the steps that led to its first fault."""
    frames, cursor = _Frames(game, played), Cursor(game, len(played.names), played.moves)
    fault_move = min((fault.move for fault in played.faults), default=0)
    first_move = fault_move - len(played.moves) * most_work // (2 * expected_work(game, played))
    fault_steps = [0] * len(played.faults)
    last_step: dict[str, Any] = {"step": 0}
    for step in cursor:
        if not (step.movers or game._tells_of_chance):
            continue
        at_a_fault = any(fault.move == cursor.made for fault in played.faults)
        if at_a_fault or (cursor.made >= first_move and frames.work < most_work):
            frames.add(cursor.state, last_step)
        last_step = {
            "step": last_step["step"] + 1,
            "movers": step.movers,
            "actions": list(map(worded, step.actions)),
            "verb": game._replay_verb(cursor.state, step.actions),
            "open": game._moves_are_public(cursor.state),
        }
        if cursor.made < played.opening:
            last_step["opening"] = True
        if played.faults:
            last_step["lost"] = sorted(played.stood_in_for(cursor.made))
            fault_steps = [n + (cursor.made < f.move) for n, f in zip(fault_steps, played.faults)]
    frames.add(cursor.state, last_step)
    problems = list(frames.display.problems.values())
    if left_out := last_step["step"] + 1 - len(frames.encoded):
        notes = [*notes, f"{counted(left_out, 'step')} left out. `arena replay` shows them all."]
    facts = {
        "names": list(map(printable, played.names)),
        "seatNotes": list(map(printable, seat_notes(game, played.sides))),
        "viewpoints": frames.viewpoints,
        "ownSeat": played.own_seat,
        "verdict": printable(played.verdict(game, cursor.state.outcome())),
        "places": played.outcome.places,
        "scores": [f"{score:z.6g}" for score in played.outcome.scores],
        "faults": [
            {"seat": f.seat, "did": FAULTS[f.kind], "detail": printable(f.detail), "step": step}
            for f, step in zip(played.faults, fault_steps)
        ],
        "notes": list(map(printable, [*notes, *problems])),
    }
    parts = _encode(list(map(_for_the_page, frames.numbers)))
    text = f"[{_encode(facts)},[{','.join(frames.encoded)}],{parts}]"
    return ReplayData(
        played.id,
        _title(played),
        base64.b64encode(zlib.compress(text.encode(), 3)).decode(),
        frames.work,
        left_out,
        {played.names[f.seat]: step for f, step in zip(played.faults, fault_steps)},
        problems,
    )


class _Frames:
    def __init__(self, game: Game, played: Played) -> None:
        self.display = Display(game, len(played.names))
        self.viewpoints = viewpoints(played)
        self.encoded: list[str] = []
        self.numbers: dict[Part, int] = {}
        self.work = 0
        self._before: list[list[Part]] = []
        self._step = -1

    def add(self, state: State, step: dict[str, Any]) -> None:
        display, numbers = self.display, self.numbers
        pictures = [display.whole(state), *(display.seen(state, s) for s in self.viewpoints)]
        if step["step"] != self._step + 1 or not self._before:
            self._before = [[]] * len(pictures)
        marked = list(map(with_last_move, pictures, self._before))
        self._before, self._step = pictures, step["step"]
        listed = [[numbers.setdefault(part, len(numbers)) for part in parts] for parts in marked]
        self.encoded.append(_encode(step | {"pictures": listed}))
        cells = sum(part.size for part in pictures[0])
        self.work += len(pictures) * (1 + len(pictures[0]) + cells // _CELLS_IN_A_UNIT)


def _for_the_page(part: Part) -> dict[str, Any]:
    data: dict[str, Any] = {"kind": part.kind, "seat": part.seat, "label": face(part.label)}
    if part.kind == "grid":
        data["cells"] = [list(map(face, row)) for row in part.content]
        data["pieces"] = [(face(cell), *style) for cell, *style in part.pieces]
        data["rows"], data["columns"] = list(map(face, part.rows)), list(map(face, part.columns))
        data["marked"] = part.marked
    elif part.kind == "cards":
        data["stacks"] = list(stacks(part))
    elif part.kind == "text":
        data["text"] = printable(clip(part.content, LONGEST_TEXT), lines=True)
    elif part.kind == "fields":
        data["fields"] = [[printable(text, lines=True) for text in pair] for pair in part.content]
    else:
        data["dice"] = [die if die is None else face(die) for die in part.content]
    return data


def _title(played: Played) -> str:
    table = played.table
    bots = [n if c == 1 else f"{c} × {n}" for n, c in zip(table.names, table.copies)]
    more = [f"{len(bots) - 4} more"] * (len(bots) > 4)
    fault = next((f"{played.names[f.seat]} {FAULTS[f.kind]}: " for f in played.faults), "")
    return f"{fault}{' v '.join(bots[:4] + more)}, game {played.number}"
