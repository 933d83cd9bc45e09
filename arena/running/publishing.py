"""From the store to the files that people read."""

from __future__ import annotations

from typing import TYPE_CHECKING

from arena.store.database import Store

if TYPE_CHECKING:
    from arena.results.standings import Results


def publish(store: Store) -> Results:
    # Imported only now, so that the workers need not wait for pandas before they start.
    from arena.results.csv_files import write_csvs
    from arena.results.standings import summarise

    results = summarise(store)
    write_csvs(results, store.folder)
    return results
