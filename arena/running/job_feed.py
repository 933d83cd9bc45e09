"""Jobs for a pool, given to it one by one while it runs."""

import heapq
from itertools import count
from typing import Self

from arena.workers.jobs import Job, Play, Setup


class JobFeed:
    """The lowest stage comes first. It may run dry, and then have more."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._waiting: list[tuple[int, int, Job]] = []
        self._order = count()
        self.out: dict[object, Job] = {}
        """All that has been added, and neither done nor cancelled, by `key_of`."""

    def add(self, job: Job) -> None:
        self.out[key_of(job)] = job
        heapq.heappush(self._waiting, (job.stage, next(self._order), job))

    def close(self, job: Job) -> bool:
        """For a job that is done, or is cancelled. False if its result is no longer wanted."""
        return self.out.pop(key_of(job), None) is not None

    def start_over(self) -> None:
        """For a pool that has given up the jobs which it had taken."""
        self._waiting.clear()
        for job in list(self.out.values()):
            self.add(job)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> tuple[Setup, Job]:
        while self._waiting:
            job = heapq.heappop(self._waiting)[2]
            if self.out.get(key_of(job)) is job:
                return self._setup, job
        raise StopIteration


def key_of(job: Job) -> object:
    """The same for a job that comes back from a worker, and for one that is asked for again."""
    return job.batch if isinstance(job, Play) else job.entry
