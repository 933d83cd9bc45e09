"""What plays a live contest's games, and publishes its standings. It alone writes the store."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from arena.contest.live.challenges import call_off, open_challenges
from arena.contest.live.final import play_final
from arena.contest.live.ladder_play import LadderPlay
from arena.contest.live.orders import Orders
from arena.contest.live.publisher import Publisher
from arena.contest.record import Record
from arena.contest.terms import Terms
from arena.running.folder import held, logging_to
from arena.store.location import results_root
from arena.workers.pool import open_pool

_POLL_SECONDS = 0.1

log = logging.getLogger("arena")


def play_forever(terms: Terms, cluster: str | None, on_ready: Callable[[], None]) -> NoReturn:
    t = terms.tournament
    folder = results_root(t.workspace) / t.name
    with (
        held(folder) as store,
        logging_to(folder / "run.log", batches=False),
        Record(terms.folder) as record,
        open_pool(t.workspace, t.workers, cluster=cluster, within=folder) as pool,
    ):
        orders, publisher = Orders(terms, record), Publisher(terms.folder, record, store)
        orders.refresh()
        publisher.show(phase="starting", progress="", errors=[], advice="")
        ladder: LadderPlay | None = None
        on_ready()
        try:
            while True:
                orders.refresh()
                if orders.mode.is_paused:
                    publisher.show(phase="paused")
                    time.sleep(_POLL_SECONDS)
                elif orders.mode.final_salt:
                    if ladder:
                        ladder.finish_run()
                    ladder = None
                    for challenge in open_challenges(record):
                        call_off(record, challenge.number, "The contest closed before its turn.")
                    play_final(terms, orders, store, pool, publisher)
                else:
                    ladder = ladder or LadderPlay(terms, orders, record, store, pool, publisher)
                    publisher.show(advice="")
                    ladder.play()
        except SystemExit:
            # So that `arena leaderboard` and `publish` have these games once the server is gone.
            with suppress(Exception):
                if ladder:
                    ladder.finish_run()
            raise
