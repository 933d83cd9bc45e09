"""Whether a bot that timed out against random moves does so against the real bots too."""

from collections.abc import Callable, Iterator, Sequence
from itertools import cycle

from arena.plugins.source import Entry
from arena.rng import seeded
from arena.tournament.records import Records
from arena.tournament.roles import filled
from arena.tournament.tables import Batch, Table

TIMEOUTS_IN_A_ROW = 20
"""A bot that finishes half its games has so many, on different deals, once in a million times."""
_MOST_GAMES = 2 * TIMEOUTS_IN_A_ROW
_FIRST_DEAL = 2 * 10**12
"""Far beyond the deals that count."""

PlayGames = Callable[[list[Batch]], Iterator[tuple[Batch, Records]]]


def always_times_out(bot: Entry, rivals: Sequence[Entry], sides: int, play: PlayGames) -> bool:
    """A game in which only a rival faults shows nothing either way."""
    drawn = sorted(rivals, key=lambda entry: entry.name)
    seeded(0).shuffle(drawn)
    turns = {
        held: cycle([e for e in drawn if e.sides == held]) for held in {e.sides for e in drawn}
    }
    # For each of the other sides, the bots that take turns at it.
    others = [
        turns.get(next((held for held in turns if side in held), ()))
        for side in range(sides)
        if side != (bot.sides or (0,))[0] and (side not in bot.sides or bot.sides in turns)
    ]
    if None in others:
        return False
    timeouts = played = 0
    # A few games at first, since most bots that can finish one soon do.
    while count := min(played + 2, TIMEOUTS_IN_A_ROW - timeouts, _MOST_GAMES - played):
        games = []
        for index in range(played, played + count):
            number = (_FIRST_DEAL + index) * sides + index % sides
            table = Table.of(filled([bot, *(next(bots) for bots in others if bots)]))
            games.append(Batch(table, number, number + 1))
        played += count
        for batch, records in list(play(games)):
            own = batch.table.bots.index(bot)
            kinds = [f.kind for f in records.faults if records.bots[0, f.seat] == own]
            if "timeout" in kinds:
                timeouts += 1
            elif kinds or not records.faults:
                return False
    return timeouts == TIMEOUTS_IN_A_ROW
