"""The order in which batches are played. It changes no result."""

from collections import Counter
from collections.abc import Sequence

from arena.players.capacity import most_processes
from arena.tournament.tables import Batch

_PROCESSES_IN_A_GROUP = 64
"""Few enough that a worker can keep them all, even if each holds much memory."""
_EVERY_BOT, _EVERY_TABLE, _THE_REST = range(3)


def in_stages(batches: Sequence[Batch], secret_deals: bool) -> list[tuple[int, Batch]]:
    """First a batch for every bot, then one for every table, so that early standings mean
    something. Each batch comes with its stage."""
    batches = _for_reuse(batches, secret_deals)
    per_table = Counter(batch.table.label for batch in batches)
    firsts: dict[str, int] = {}
    for index, batch in enumerate(batches):
        if batch.start < batches[firsts.setdefault(batch.table.label, index)].start:
            firsts[batch.table.label] = index
    stages = [_THE_REST] * len(batches)
    seen: set[str] = set()
    # Tables of none but unseen bots come first, since that takes the fewest.
    for is_new in (all, any):
        for index in sorted(firsts.values()):
            table = batches[index].table
            if is_new(entry.name not in seen for entry in table.bots):
                seen.update(entry.name for entry in table.bots)
                stages[index] = _EVERY_BOT
            elif per_table[table.label] > 1:
                stages[index] = min(stages[index], _EVERY_TABLE)
    return sorted(zip(stages, batches), key=lambda staged: staged[0])


def _for_reuse(batches: Sequence[Batch], secret_deals: bool) -> list[Batch]:
    """Tables that share bots come together, so that those bots stay loaded."""
    names = sorted({entry.name for batch in batches for entry in batch.table.bots})
    at_table = max((len(batch.table.bots) for batch in batches), default=1)
    processes = max((batch.table.sides for batch in batches), default=1) if secret_deals else 1
    size = max(min(most_processes(), _PROCESSES_IN_A_GROUP) // (at_table * processes), 1)
    group = {name: index // size for index, name in enumerate(names)}

    def order(batch: Batch) -> tuple[list[int], int]:
        # Large batches first, so that no worker is left with one when the others have finished.
        groups = sorted([group[entry.name] for entry in batch.table.bots])
        return groups, -len(batch) * batch.table.sides

    return sorted(batches, key=order)
