"""A stored game's views, given to a bot as it is now, in this process."""

import os
from collections.abc import Callable
from typing import Any

from arena.errors import ArenaError, suggestion
from arena.games.actions import accepted, unwrapped
from arena.players.debugging import DebuggedPlayer
from arena.plugins.finding import BotFinder, folded, legal_name
from arena.plugins.limits import Limits
from arena.plugins.source import Entry
from arena.replays.replay import Replay, entry_now
from arena.text import counted
from arena.tournament.deals import Deals
from arena.tournament.records import FORFEITS
from arena.tournament.steps import Cursor
from arena.tournament.tables import Table

_MOST_TOLD = 10


def debug(replay: Replay, wanted: str, only_seat: int | None, tell: Callable[[str], None]) -> None:
    """The game keeps to its record whatever the bot answers. Raises `BotFailed`."""
    game, played = replay.game, replay.played
    # With a seat given, a file may stand in for whoever held it: a new version, say.
    from_file = only_seat is not None and os.path.exists(wanted)
    name = played.names[only_seat or 0] if from_file else _name_at_table(replay, wanted)
    seats = [seat for seat, held in enumerate(played.names) if held == name]
    if only_seat is not None and only_seat not in seats:
        raise ArenaError(f"{name} did not hold seat {only_seat}; {played.names[only_seat]} did.")
    if from_file:
        entry, changed = BotFinder(game.name, replay.workspace).find_or_read(wanted), False
    else:
        entry, changed = entry_now(replay, name)
    if changed:
        tell(f"{entry.source.shown} has changed since the run.")
    # Deals depend on the table's names and key alone, so the other bots need not exist any more.
    entries = tuple(replay.seated(Entry(each, entry.source)) for each in played.table.names)
    table = Table(entries, played.table.copies, played.table.deal_key)
    deals = Deals(replay.seed, table, len(played.names))
    limits = Limits(**replay.about.limits)
    seeds = deals.seat_seeds(played.number)
    bots = {
        s: DebuggedPlayer(entry, game, limits)
        for s in (seats if only_seat is None else [only_seat])
    }
    for seat, player in bots.items():
        player.begin(0, alone=True, draws=True)
        player.start([seat], [seat], [seeds[seat]])
    cursor = Cursor(game, len(played.names), played.moves)
    fault_moves = {fault.seat: fault.move for fault in played.faults}
    number = asked = different = 0

    def ask(seat: int) -> Any:
        nonlocal asked
        asked += 1
        (answer,) = bots[seat].act([seat], [view := cursor.state.view(seat)])
        if accepted(cursor.state, seat, answer) is None:
            bots[seat].refuse(answer, view)
        return unwrapped(answer)

    for step in cursor:
        number += bool(step.movers or game._tells_of_chance)
        for seat, recorded in zip(*step) if cursor.made >= played.opening else ():
            if fault_moves.get(seat) == cursor.made and seat in bots:
                tell(f"Step {number}, seat {seat}: now plays {ask(seat)}; the game had a fault.")
            if seat not in bots or seat in played.stood_in_for(cursor.made):
                continue
            if (action := ask(seat)) != recorded:
                different += 1
                if different <= _MOST_TOLD:
                    tell(
                        f"Step {number}, seat {seat}: now plays {action}; the game had {recorded}."
                    )
    # A forfeited game's record stops just before the step that went wrong.
    for seat in cursor.state.movers() if played.outcome.reason in FORFEITS else ():
        if seat in bots and fault_moves.get(seat) == cursor.made:
            tell(f"Step {number + 1}, seat {seat}: now plays {ask(seat)}; the game had a fault.")
    for seat in sorted(bots.keys() - played.stood_in_for(len(played.moves))):
        bots[seat].finish([seat], [played.outcome])
    tell(f"{entry.name} answered {counted(asked, 'view')}, {different:,} not as the record has it.")
    for fault in played.faults:
        if fault.seat in bots:
            tell(f"Its fault did not recur here, with no limits ({fault.kind}): {fault.detail}")


def _name_at_table(replay: Replay, wanted: str) -> str:
    """By its name, or by the path of its file."""
    names = replay.played.table.names
    key = folded(legal_name(wanted.rstrip("/").rpartition("/")[2]))
    for name in names:
        if folded(name) == key:
            return name
    hint = (
        "Add --seat to put it in a seat." if os.path.exists(wanted) else suggestion(wanted, names)
    )
    raise ArenaError(f'no bot named "{wanted}" played in this game. {hint}')
