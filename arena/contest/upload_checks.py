"""Checking uploads on the workers, each in the sandbox."""

from collections.abc import Sequence
from dataclasses import replace

from arena.contest.checking import check_lines, settings_of
from arena.contest.record import Entrant, Record, Upload
from arena.contest.terms import Terms
from arena.games.conformance import require_playable
from arena.plugins.snapshots import snapshot
from arena.running.runner import Watcher
from arena.workers.checking import CheckResult
from arena.workers.jobs import Check, Setup, entries_of
from arena.workers.pool import open_pool


def check_uploads(
    record: Record,
    terms: Terms,
    entrants: Sequence[Entrant],
    watcher: Watcher,
    *,
    only_the_last: bool,
) -> list[str]:
    """Each entrant's, from the last backwards, until one passes. Returns notices."""
    t = terms.tournament
    notices: dict[str, None] = {}
    setup = Setup.of(t, seed=0)
    with open_pool(t.workspace, t.workers) as pool:
        while waiting := _waiting(record, terms, entrants, only_the_last):
            require_playable(t.game, t.seats)
            entries = [terms.entry_of(*pair) for pair in waiting.values()]
            for entry in entries:
                snapshot(entry, pool.folder)
            watcher.planned(len(entries))
            jobs = [(setup, Check(entry, t.seats, t.games_at_once)) for entry in entries]
            for job, report in pool.run(jobs):
                assert report.check
                with record.db:
                    record.save_upload(
                        checked(terms, *waiting[entries_of(job)[0].name], report.check)
                    )
                notices |= dict.fromkeys(report.notices)
                watcher.played(1)
    return list(notices)


def _waiting(
    record: Record, terms: Terms, entrants: Sequence[Entrant], only_the_last: bool
) -> dict[str, tuple[Entrant, Upload]]:
    """By the bots' names. An upload that failed is tried again once the settings have changed."""
    uploads, waiting = record.uploads(), {}
    for entrant in entrants:
        for upload in uploads[entrant.number][::-1][: 1 if only_the_last else None]:
            if upload.passed:
                break
            if upload.digest and upload.checked_under != terms.of_check(entrant):
                waiting[entrant.bot] = entrant, upload
                break
    return waiting


def checked(terms: Terms, entrant: Entrant, upload: Upload, result: CheckResult) -> Upload:
    lines = check_lines(terms.entry_of(entrant, upload), result, settings_of(terms.tournament))
    return replace(
        upload,
        checked_under=terms.of_check(entrant),
        problem=next((f"{fault.kind}: {fault.detail}" for fault in result.faults), ""),
        report="\n".join(lines),
    )
