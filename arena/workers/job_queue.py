"""Which job a worker gets next."""

from bisect import insort
from collections.abc import Collection, Iterable
from itertools import islice

from arena.workers.jobs import Job, Setup, entries_of

_LOOKAHEAD = 512
"""A whole round of a Swiss of 1,000, whose loaded bots must play before they are dropped."""


class JobQueue:
    """Of a stage's next jobs, a worker gets the first with the fewest bots that are new to it.

    A new bot costs the worker a load, and in the sandbox a process for each seat.
    """

    def __init__(self, jobs: Iterable[tuple[Setup, Job]]) -> None:
        self._jobs = iter(jobs)
        self._next: list[tuple[frozenset[str], Setup, Job]] = []

    def take(self, known: Collection[str]) -> tuple[Setup, Job] | None:
        """`known` holds bots' names."""
        for setup, job in islice(self._jobs, _LOOKAHEAD - len(self._next)):
            insort(self._next, (names_in(job), setup, job), key=lambda each: each[2].stage)
        best, fewest = None, 0
        for index, (names, _, job) in enumerate(self._next):
            if job.stage > self._next[0][2].stage:
                break
            if (new := len(names.difference(known))) < fewest or best is None:
                best, fewest = index, new
            if not fewest:
                break
        return None if best is None else self._next.pop(best)[1:]


def names_in(job: Job) -> frozenset[str]:
    return frozenset([entry.name for entry in entries_of(job)])
