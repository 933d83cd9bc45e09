"""Checking the uploads that wait, on workers of its own, so that no check waits for a game."""

import io
import logging
import queue
import threading
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NoReturn

from arena.contest.downloads.members import Member
from arena.contest.live.uploads import check_failures_again
from arena.contest.record import Record, Upload
from arena.contest.taking import with_its_bot
from arena.contest.terms import Terms
from arena.contest.upload_checks import checked
from arena.errors import ArenaError
from arena.files import folder_for_bots, remove_tree
from arena.plugins.snapshots import snapshot
from arena.workers.jobs import Check, Setup, WorkerPool
from arena.workers.pool import open_pool

QUICK_AT_ONCE, MOST_AT_ONCE, MOST_FOR_AN_ENTRANT = 2, 12, 2
SLOW_SECONDS = 2
"""A check that has taken so long no longer holds back the next."""
_POLL_SECONDS = 0.05
_RECORDING = threading.Lock()
"""Taken for good as this process ends, since a check that is cut short would blame its bot."""

log = logging.getLogger("arena")


def check_forever(terms: Terms) -> NoReturn:
    for leftover in terms.folder.glob(".arena-*"):
        remove_tree(leftover)
    slots: list[_Slot] = []
    with Record(terms.folder) as record, folder_for_bots(terms.folder) as folder:
        check_failures_again(record, terms)
        try:
            while all(slot.is_alive() for slot in slots):
                _give_out(record, slots, partial(_Slot, terms, folder))
                for spare in [slot for slot in slots if not slot.task][QUICK_AT_ONCE:]:
                    slots.remove(spare)
                    spare.tasks.put(None)
                time.sleep(_POLL_SECONDS)
        finally:
            _RECORDING.acquire()
    raise ArenaError("a check could not be recorded.")


def _give_out(record: Record, slots: list["_Slot"], new_slot: Callable[[], "_Slot"]) -> None:
    """Each entrant's newest comes first, and entrants in the order that they began to wait."""
    # Noted before the record is read, so that a check which ends meanwhile is not begun again.
    busy = {slot: task for slot in slots if (task := slot.task)}
    query = (
        "SELECT serial, entrant FROM waiting ORDER BY "
        "row_number() OVER (PARTITION BY entrant ORDER BY serial DESC), serial"
    )
    for serial, entrant in record.db.execute(query).fetchall():
        quick = sum(time.monotonic() - slot.since < SLOW_SECONDS for slot in busy)
        if quick >= QUICK_AT_ONCE or len(busy) >= MOST_AT_ONCE:
            return
        running = Counter(owner for _, owner in busy.values())
        if (serial, entrant) not in busy.values() and running[entrant] < MOST_FOR_AN_ENTRANT:
            if not (slot := next((slot for slot in slots if slot not in busy), None)):
                slots.append(slot := new_slot())
            slot.since = time.monotonic()
            slot.task = busy[slot] = serial, entrant
            slot.tasks.put(slot.task)


class _Slot(threading.Thread):
    """One check at a time, on a worker that lasts as long as this thread."""

    def __init__(self, terms: Terms, folder: Path) -> None:
        super().__init__(daemon=True)
        self._terms, self._folder = terms, folder
        self._setup = Setup.of(replace(terms.tournament, needs_sandbox=True), seed=0)
        self._known = terms.known_code(starter_may_play=True)
        self.tasks: queue.SimpleQueue[tuple[int, int] | None] = queue.SimpleQueue()
        self.task: tuple[int, int] | None = None
        """An upload's serial, and its entrant's number."""
        self.since = 0.0
        self.start()

    def run(self) -> None:
        terms = self._terms
        with (
            Record(terms.folder) as record,
            open_pool(terms.tournament.workspace, 1, within=self._folder) as pool,
        ):
            for serial, entrant in iter(self.tasks.get, None):
                upload = next(u for u in record.uploads_of(entrant) if u.serial == serial)
                _settle(record, self._check(record, pool, upload))
                remove_tree(pool.folder / "bots")
                self.task = None

    def _check(self, record: Record, pool: WorkerPool, upload: Upload) -> Upload:
        terms, t = self._terms, self._terms.tournament
        query = "SELECT data FROM waiting WHERE serial = ?"
        if (data := record.db.execute(query, (upload.serial,)).fetchall()[0][0]) is not None:
            handed_in = Member((upload.main,), len(data), io.BytesIO(data).read)
            upload = with_its_bot(upload, [handed_in], terms, self._known)
        if upload.problem or not (entrant := record.entrant(upload.entrant)):
            return replace(upload, problem=upload.problem or "its author is not on the roster")
        try:
            snapshot(entry := terms.entry_of(entrant, upload), pool.folder)
            ((_, report),) = pool.run([(self._setup, Check(entry, t.seats, t.games_at_once))])
        except ArenaError as error:
            log.error(
                "Version %d of %s could not be checked: %s", upload.number, entrant.bot, error
            )
            return replace(upload, problem="the game itself failed. Please tell the organiser")
        assert report.check
        return checked(terms, entrant, upload, report.check)


def _settle(record: Record, upload: Upload) -> None:
    """An upload that fails leaves the last good one playing."""
    with _RECORDING, record.changing():
        record.save_upload(upload)
        record.db.execute("DELETE FROM waiting WHERE serial = ?", (upload.serial,))
        entrant = record.entrant(upload.entrant)
        if entrant and upload.passed and upload.number > (entrant.playing or 0):
            record.save_entrant(replace(entrant, playing=upload.number))
