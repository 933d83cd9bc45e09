"""The games that Arena 1.0 may have scored wrongly, which a run plays again.

It interleaved every bot's games, held a process to one game's limits, gave up on a bot after three
timeouts, and had a sandbox that refused some ordinary code. It took any outcome on trust, and
called a long action illegal whatever the rules said.
"""

import re
from collections.abc import Iterator, Sequence

from arena.games.conformance.rules import fault_in_outcome
from arena.games.interface import Game, Outcome
from arena.games.sides import one_seat_each
from arena.plugins.interleaving import Interleaving
from arena.tournament.records import Records, SeatFault
from arena.tournament.tables import Table

_MAY_NOT_RECUR = re.compile(
    r"^forfeited after \d+ in a row|Too many open files|can't start new thread"
    r"|PermissionError|SystemExit|reconfigure|detach|getpwuid|No username|sem_open"
)
_TOO_LONG = re.compile(r"played (a huge number|.*\.\.\..*), but the legal actions")


def doubtful_games(
    records: Records, game: Game, table: Table, bots: Sequence[Interleaving]
) -> list[int]:
    """For a batch from before `FAULT_RULES`. `bots` is in the order of the table's."""
    every = list(range(records.start, records.stop))
    # A batch of one game shared a process only between copies.
    if any(
        bot.mixes_games and len(records) * copies > 1 for bot, copies in zip(bots, table.copies)
    ):
        return every
    found = {f.number for f in records.faults if _is_doubtful(f, records, table)}
    if game._is_a_python_file:
        found.update(_against_the_rules(records, game))
    faulted = sorted(found)
    # The other games drew on generators that were seeded for the batch as it was then played.
    return every if faulted and any(bot.draws for bot in bots) else faulted


def _against_the_rules(records: Records, game: Game) -> Iterator[int]:
    yield from (f.number for f in records.faults if _TOO_LONG.search(f.detail))
    sides, faulted = one_seat_each(records.bots.shape[1]), {f.number for f in records.faults}
    results = records.scores.tolist(), records.places.tolist(), records.winners.tolist()
    for number, (scores, places, winner) in enumerate(zip(*results), records.start):
        # The referee's own verdicts keep to the bounds, but not to the other rules of an outcome.
        if number in faulted or records.reasons[number - records.start] == "stop_early":
            if not all(game.min_score <= score <= game.max_score for score in scores):
                yield number
        elif fault_in_outcome(
            Outcome(scores, places, None if winner == -1 else winner, 0, ""), game, sides
        ):
            yield number


def _is_doubtful(fault: SeatFault, records: Records, table: Table) -> bool:
    source = table.bots[records.bot_of(fault)].source
    # A runtime that the sandbox hindered left only an exit status, or a complaint on stdout.
    ended = fault.kind in ("crash", "load") or "broke the protocol: wrote" in fault.detail
    unexplained = ended and source.is_program
    return fault.kind == "memory" or unexplained or bool(_MAY_NOT_RECUR.search(fault.detail))
