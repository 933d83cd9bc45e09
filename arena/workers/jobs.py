"""What the parent asks of a worker, and what it gets back."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from arena.errors import ArenaError
from arena.games.catalog import GameSpec, spec_of
from arena.games.library import copy_of
from arena.games.sides import Sides
from arena.plugins.interleaving import Interleaving
from arena.plugins.limits import Limits
from arena.plugins.source import Entry
from arena.referee.referee import Findings
from arena.text import counted
from arena.tournament.openings import Openings
from arena.tournament.tables import Batch
from arena.values import as_spelt

if TYPE_CHECKING:
    from arena.tournament.model import Tournament
    from arena.tournament.records import Packed
    from arena.workers.checking import CheckResult

# A fixed hash seed keeps the order of a trusted bot's sets the same in every worker.
WORKER_ENVIRONMENT = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
SHORT_WAIT_SECONDS = 0.25


@dataclass(frozen=True)
class Setup:
    """The settings that a job is done under. All the jobs of one run share them."""

    game: GameSpec
    seed: int = field(repr=False)
    limits: Limits
    trusted: bool
    stop_early: bool
    openings: Openings | None = None
    teams: tuple[Sides, ...] = ()
    library: str | None = None
    """Where a worker finds the copy of the game's library."""
    new_processes: bool = False
    needs_sandbox: bool = False

    @classmethod
    def of(cls, t: Tournament, seed: int) -> Setup:
        spec, library = spec_of(t.game), copy_of(t.game._library_digest)
        mode = t.limits, t.trusted, t.stop_early
        return cls(
            spec, seed, *mode, t.openings, t.teams, library, t.new_processes, t.needs_sandbox
        )


@dataclass(frozen=True)
class Screen:
    """Load a bot, judge whether its games may be interleaved, and give it the trial."""

    entry: Entry
    seats: int
    with_trial: bool = True
    stage: int = 0

    def __str__(self) -> str:
        return f"loading {self.entry.name}"


@dataclass(frozen=True)
class Screening:
    load_error: str | None = None
    interleaving: Interleaving = field(default_factory=Interleaving)
    timeout: str | None = None
    """The detail of the first, if it timed out in every trial game."""
    without_finish: bool = False
    declared: Mapping[str, Any] = field(default_factory=dict)
    """`tunable` (each param's bounds), `defaults` and `text_params`, as the bot reported them."""

    def settled(self, entry: Entry) -> Entry:
        """With its params as the bot took them: those whose defaults are text, as text."""
        keys = self.declared.get("text_params")
        return replace(entry, params=as_spelt(entry.params, keys if type(keys) is list else ()))


@dataclass(frozen=True)
class Check:
    """The trial games of `arena check`, which are always in the sandbox."""

    entry: Entry
    seats: int
    games_at_once: int | None
    stage: int = 0

    def __str__(self) -> str:
        return f"checking {self.entry.name}"


@dataclass(frozen=True)
class Correction:
    """A stored batch, and those of its games that are to be played again."""

    stored: Packed
    numbers: Sequence[int]


@dataclass(frozen=True)
class Play:
    batch: Batch
    findings: Findings = field(default_factory=Findings)
    keep_moves: bool = False
    correction: Correction | None = None
    stage: int = 0
    """No job is started before those of an earlier stage."""

    @property
    def numbers(self) -> Sequence[int]:
        return (
            self.correction.numbers if self.correction else range(self.batch.start, self.batch.stop)
        )

    def __str__(self) -> str:
        return f"games {self.batch.start} to {self.batch.stop - 1} of {self.batch.table.label}"


Job = Screen | Check | Play


def entries_of(job: Job) -> tuple[Entry, ...]:
    return job.batch.table.bots if isinstance(job, Play) else (job.entry,)


OnError = Callable[[Job, Exception], None]
"""Hears of a job that could not be done. If it returns, the other jobs go on."""


def raise_it(job: Job, error: Exception) -> None:
    raise error from None


def killed_workers(job: Job, count: int, last_words: str = "") -> ArenaError:
    if last_words:
        return ArenaError(f"{last_words}\nThe run has stopped on {job}; finished games are kept.")
    return ArenaError(
        f"{counted(count, 'worker')} died on {job}, so the run has stopped; finished games are "
        "kept. A trusted bot that exits or crashes Python does this (isolate it), and so does a "
        "lack of memory."
    )


@dataclass
class Report:
    screening: Screening | None = None
    check: CheckResult | None = None
    packed: Packed | None = None
    mode: str = ""
    output: dict[str, str] = field(default_factory=dict)
    """What each bot printed."""
    bot_seconds: dict[str, float] = field(default_factory=dict)
    seconds: float = 0.0
    """The CPU time of the job, bots included."""
    notices: list[str] = field(default_factory=list)
    """Things that the user should be told once."""
    dropped: set[str] = field(default_factory=set)
    """The names of the bots that the worker no longer has loaded."""


class WorkerPool(Protocol):
    """Workers, wherever they are."""

    folder: Path
    """Holds the snapshots of the bots that jobs name."""

    def run(
        self,
        jobs: Iterable[tuple[Setup, Job]],
        on_wait: Callable[[], None] = lambda: None,
        on_error: OnError = raise_it,
    ) -> Iterator[tuple[Job, Report]]:
        """Each job with its report, in the order that they finish.

        `on_wait` is called whenever no report has come for `SHORT_WAIT_SECONDS`. While any job is
        out, an iterator of `jobs` that has run dry is asked again.
        """

    def close(self, *, gently: bool) -> None: ...
