"""`arena prune`: old runs leave the store, the logs and the history."""

import logging
from collections.abc import Callable
from pathlib import Path

from arena.errors import ArenaError
from arena.running.folder import BotLogs, held, logging_to
from arena.running.result_files import write_result_files
from arena.store.database import Store
from arena.store.location import is_of_grades
from arena.store.pruning import Pruning, drop_runs, plan_pruning

log = logging.getLogger("arena")


def what_prune_drops(folder: Path, keep: int) -> Pruning:
    with Store(folder) as store:
        return plan_pruning(store, keep)


def prune(folder: Path, plan: Pruning, notify: Callable[[str], None]) -> None:
    with held(folder) as store, logging_to(folder / "run.log"):
        if store.run_numbers() != plan.dropped + plan.kept:
            raise ArenaError(f"the runs of {folder.name} have changed. Give the command again.")
        drop_runs(store, plan)
        BotLogs(folder).drop_before(plan.kept[0])
        log.info("pruned the runs before run %d", plan.kept[0])
        if store.run_numbers(only_finished=True) and not is_of_grades(folder):
            write_result_files(store, notify)
