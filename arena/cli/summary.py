"""What a run prints under its standings."""

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence

from arena.running.runner import Run
from arena.running.sweeping import SweepRun
from arena.store.sweeps import CSV_NAME
from arena.text import counted

_WORTH_NAMING_SECONDS = 1


def summary(run: Run) -> Iterator[str]:
    name, number = run.description.name, run.description.run
    yield from _on_faults(run)
    for bot, share in run.time_shares.items():
        if run.modes and share > 0.5 and run.seconds * share > _WORTH_NAMING_SECONDS:
            yield f"{bot} took {share:.0%} of the run's time."
    yield _played([run])
    if number > 1:
        yield f"This was run {number}. For the earlier ones: arena history {shlex.quote(name)}"
    yield f"Leaderboard: {run.folder}.csv"
    yield f"Report: {run.folder / 'index.html'} (tables, pairs, faults and logs lie beside it)"


def sweep_summary(sweep: SweepRun) -> Iterator[str]:
    for run in sweep.runs:
        if lines := list(_on_faults(run)):
            yield f"At {run.folder.name}:"
            yield from (f"  {line}" for line in lines)
    yield _played(sweep.runs)
    yield f"Leaderboards: {sweep.folder / CSV_NAME}"
    yield f"Report: {sweep.folder / 'index.html'} (the chart and each point's folder lie beside it)"


def _played(runs: Sequence[Run]) -> str:
    modes = sum((Counter(run.modes) for run in runs), Counter[str]())
    played = " and ".join(f"{counted(n, 'game')} {mode}" for mode, n in sorted(modes.items()))
    reused = sum(run.reused for run in runs)
    return f"Played {played or 'no games'}{f'; {reused:,} were stored already' * bool(reused)}."


def _on_faults(run: Run) -> Iterator[str]:
    name, number = run.description.name, run.description.run
    for key, faults in run.results.faults.groupby("bot", sort=True):
        bot, first = str(key), faults.iloc[0]
        if bot in run.description.unloadable:
            continue  # the standings have said why
        kinds = ", ".join(f"{n:,} {kind}" for kind, n in faults["kind"].value_counts().items())
        yield f"{bot} has {counted(len(faults), 'fault')} ({kinds}). The first: {first['detail']}"
        if first["kind"] == "timeout" and (log := run.folder / "logs" / f"{bot}.log").exists():
            yield f"  See where it was: {log}"
        else:
            yield f"  See: arena replay {shlex.quote(name)} {first['game_id']} --run {number}"
    for bot in run.description.without_finish:
        yield f"{bot} hangs or dies in finish(), so that was not called."
