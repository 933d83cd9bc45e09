"""Dropping old runs, which is the only way that anything leaves the store."""

from dataclasses import dataclass

from arena.store.database import Store
from arena.store.run_rows import texts_in_use
from arena.store.sources import keep_only

_UNCOUNTED = "id NOT IN (SELECT batch_id FROM counted WHERE last_run >= ?)"


@dataclass(frozen=True)
class Pruning:
    kept: list[int]
    dropped: list[int]
    games: int
    """Those that no kept run counts."""
    versions: list[tuple[str, int]]
    """Those that only the dropped runs used, each as a name and a number."""


def plan_pruning(store: Store, keep: int) -> Pruning:
    """The last run that finished is kept too, with those after it."""
    store.usual_run()  # which says so if there is none
    numbers = store.run_numbers()
    first = min(numbers[-keep:][0], *store.run_numbers(only_finished=True)[-1:] or numbers[-1:])
    kept, dropped = [n for n in numbers if n >= first], [n for n in numbers if n < first]
    query = f"SELECT total(stop - start) FROM batches WHERE {_UNCOUNTED}"
    games = int(store.db.execute(query, (first,)).fetchall()[0][0])

    def versions(runs: list[int]) -> set[tuple[str, int]]:
        return {(note.name, note.version) for n in runs for note in store.description(n).bots}

    return Pruning(kept, dropped, games, sorted(versions(dropped) - versions(kept)))


def drop_runs(store: Store, plan: Pruning) -> None:
    """The table `versions` stays whole, so that no number is given twice."""
    first = plan.kept[:1]
    kept = list(map(store.description, plan.kept))
    used = {note.digest for about in kept for note in about.bots}
    used.update(about.game.library for about in kept if about.game.library)
    with store.db as db:
        db.execute("DELETE FROM runs WHERE number < ?", first)
        db.execute("DELETE FROM counted WHERE last_run < ?", first)
        db.execute("UPDATE counted SET first_run = ?1 WHERE first_run < ?1", first)
        db.execute(f"DELETE FROM batches WHERE {_UNCOUNTED}", first)
        db.execute("DELETE FROM planned WHERE table_id NOT IN (SELECT table_id FROM batches)")
        db.execute("DELETE FROM tables WHERE id NOT IN (SELECT table_id FROM batches)")
        keep_only(db, used, texts_in_use(db))
    store.db.execute("VACUUM")
