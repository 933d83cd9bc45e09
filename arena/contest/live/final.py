"""After the deadline: one whole tournament on fresh deals, which fixes the standings."""

import logging
import time
from collections.abc import Iterable
from dataclasses import replace

from arena.contest.live.board import Board
from arena.contest.live.orders import Orders
from arena.contest.live.publisher import Publisher
from arena.contest.terms import Terms
from arena.errors import ArenaError
from arena.plugins.source import Entry
from arena.running.live_ladder import ENOUGH_GAMES
from arena.running.runner import Watcher, describe, play_run
from arena.store.database import Store
from arena.store.description import Description
from arena.tournament.formats.ladder import MAX_BUDGET, Ladder
from arena.tournament.model import Tournament
from arena.workers.jobs import WorkerPool

_POLL_SECONDS = 0.1
_STANDS = (
    "The game, the limits or your own bots have changed since the final, which stands as it was "
    "played. If you move the deadline or disable an entrant, it is played anew with the changes."
)

log = logging.getLogger("arena")


class _OrdersChanged(Exception):
    pass


class _Progress(Watcher):
    def __init__(self, orders: Orders, publisher: Publisher) -> None:
        self._orders, self._publisher = orders, publisher
        self._asked = orders.mode, orders.uploads
        self._done = 0
        self._shown = time.monotonic()

    def played(self, games: int) -> None:
        self._done += games
        self.require_same_orders()
        if time.monotonic() - self._shown > 1:
            self._shown = time.monotonic()
            self._publisher.show(progress=f"{self._done:,} games played so far")

    def require_same_orders(self) -> None:
        self._orders.refresh()
        if (self._orders.mode, self._orders.uploads) != self._asked:
            raise _OrdersChanged


def play_final(
    terms: Terms, orders: Orders, store: Store, pool: WorkerPool, publisher: Publisher
) -> None:
    """Returns only when the orders have changed. A final that was cut short goes on."""
    progress = _Progress(orders, publisher)
    try:
        try:
            if run := _finished_final(store, orders):
                publisher.show(advice=_STANDS * _has_changed(terms, orders, store.description(run)))
            else:
                publisher.show(phase="playing_final", progress="", advice="")
                t = _seeded(_final_of(terms, orders), publisher.board)
                t = replace(t, deal_salt=orders.mode.final_salt)
                play_run(t, about := describe(t, fresh=False), store, pool, progress)
                run = about.run
                publisher.write_files()
            publisher.publish(run, orders.uploads)
            publisher.show(phase="final", progress="")
        except ArenaError as error:
            publisher.show_error(error)
            publisher.show(phase="stopped")
        while True:
            progress.require_same_orders()
            time.sleep(_POLL_SECONDS)
    except _OrdersChanged:
        return


def _finished_final(store: Store, orders: Orders) -> int | None:
    """The last run, if it is this final. A later edit to the game or the limits changes nothing."""
    for number in store.run_numbers(only_finished=True)[-1:]:
        about = store.description(number)
        played = {note.name: note.digest for note in about.bots}
        left = played.keys() & orders.former_names
        has_all = all(played.get(entry.name) == entry.source.digest for entry in orders.entries)
        if about.deal_salt == orders.mode.final_salt and has_all and not left:
            return number
    return None


def _has_changed(terms: Terms, orders: Orders, final: Description) -> bool:
    now = describe(replace(terms.tournament, bots=tuple(orders.field)), fresh=False)
    bots = [{note.name: note.digest for note in about.bots} for about in (now, final)]
    settings = [(about.game, about.limits, about.openings) for about in (now, final)]
    return bots[0] != bots[1] or settings[0] != settings[1]


def _seeded(t: Tournament, board: Board) -> Tournament:
    """A knockout and a Swiss take their bots' order for their seeding."""
    if t.format.varies_copies:
        return t
    places = {row["bot"]: place for place, row in enumerate(board.rows)}
    return replace(t, bots=tuple(sorted(t.bots, key=lambda e: places.get(e.name, len(places)))))


def _final_of(terms: Terms, orders: Orders) -> Tournament:
    """In the file's own format if the field allows that, and otherwise as a ladder."""
    base, field = terms.tournament, orders.field
    if len(field) < base.sides and not terms.has_roles:
        raise ArenaError(
            f"The final needs {base.sides} bots. Move the deadline, or add bots of your own."
        )
    if not isinstance(base.format, Ladder):
        try:
            whole = terms.file.with_whole_field(orders.entries)
            if _names(whole.bots) >= _names(orders.entries):
                return replace(whole, trusted=False, moves="all", needs_sandbox=True)
        except ArenaError as error:
            log.warning("The final is a ladder, since: %s", error)
        base = replace(base, format=Ladder(), games=base.sides, rank_by=None)
    assert isinstance(base.format, Ladder)
    budget = base.format.budget or min(ENOUGH_GAMES * len(field) // base.sides, MAX_BUDGET)
    return replace(base, bots=tuple(field), format=Ladder(budget), moves="all")


def _names(bots: Iterable[Entry]) -> set[str]:
    return {entry.name for entry in bots}
