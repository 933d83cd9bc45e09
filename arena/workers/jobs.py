"""What the parent asks of a worker, and what it gets back."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from arena.errors import ArenaError
from arena.games.catalog import GameSpec, spec_of
from arena.plugins.limits import Limits
from arena.plugins.source import Entry
from arena.tournament.tables import Batch

if TYPE_CHECKING:
    from arena.tournament.model import Tournament
    from arena.tournament.records import Packed

# A fixed hash seed keeps the order of a trusted bot's sets the same in every worker.
WORKER_ENVIRONMENT = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


@dataclass(frozen=True)
class Setup:
    """The settings that a job is done under. All the jobs of one run share them."""

    game: GameSpec
    seed: int = field(repr=False)
    limits: Limits
    trusted: bool
    stop_early: bool

    @classmethod
    def of(cls, t: Tournament, seed: int) -> Setup:
        return cls(spec_of(t.game), seed, t.limits, t.trusted, t.stop_early)


@dataclass(frozen=True)
class Screen:
    """Load a bot, and give it the trial."""

    entry: Entry
    seats: int

    def __str__(self) -> str:
        return f"loading {self.entry.name}"


@dataclass(frozen=True)
class Screening:
    load_error: str | None = None
    given_up: str | None = None
    """Why it forfeits all its games, if it does."""
    without_finish: bool = False
    declared: Mapping[str, Any] = field(default_factory=dict)
    """`tunable` (each param's bounds) and `defaults`, as the bot's process reported them."""


@dataclass(frozen=True)
class Play:
    batch: Batch
    given_up: Mapping[str, str]
    without_finish: tuple[str, ...]
    keep_moves: bool = False

    def __str__(self) -> str:
        return f"games {self.batch.start} to {self.batch.stop - 1} of {self.batch.table.label}"


Job = Screen | Play


def entries_of(job: Job) -> tuple[Entry, ...]:
    return (job.entry,) if isinstance(job, Screen) else job.batch.table.bots


def lost_twice(job: Job) -> ArenaError:
    return ArenaError(
        f"a worker died twice on {job}, so the run has stopped; finished games are kept. A trusted "
        "bot that exits or crashes Python does this (isolate it), and so does a lack of memory."
    )


@dataclass
class Report:
    screening: Screening | None = None
    packed: Packed | None = None
    mode: str = ""
    output: dict[str, str] = field(default_factory=dict)
    """What each bot printed."""
    bot_seconds: dict[str, float] = field(default_factory=dict)
    seconds: float = 0.0
    """The CPU time of the job, bots included."""
    notices: list[str] = field(default_factory=list)
    """Things that the user should be told once."""


class WorkerPool(Protocol):
    """Workers, wherever they are."""

    folder: Path
    """Holds the snapshots of the bots that jobs name."""

    def run(self, jobs: Iterable[tuple[Setup, Job]]) -> Iterator[tuple[Job, Report]]:
        """Each job with its report, in the order that they finish."""

    def close(self, *, gently: bool) -> None: ...
