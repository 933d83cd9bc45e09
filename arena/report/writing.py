"""From the store to index.html: one file, with its style, scripts and replays inside."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arena.errors import ArenaError
from arena.files import replacing
from arena.replays.replay_data import ReplayData, replay_data
from arena.replays.selection import chosen_replays
from arena.report import sections
from arena.report.certainty import merits_of
from arena.report.charts import Plot
from arena.report.head_to_head import MOST_MAPPED, HeadToHead
from arena.report.lineup_curves import MEASURES, lineup_charts
from arena.report.names import short_names
from arena.report.templates import environment
from arena.store.stored_run import StoredRun

if TYPE_CHECKING:
    import pandas as pd

    from arena.analysis.standings import Results
    from arena.replays.replay import Replay

PAGE_NAME = "index.html"

log = logging.getLogger("arena")


def write_report(
    run: StoredRun, results: Results, history: pd.DataFrame, public_folder: Path | None = None
) -> list[str]:
    """Returns what had to be left out of the page, and why.

    In a `public_folder` the page has nothing of the bots' files or logs, and no seed.
    """
    details, folder, public = results._details, public_folder or run.folder, bool(public_folder)
    about = details.description
    problems: list[str] = []
    replays: list[ReplayData] = []
    with _optional("replays", problems):
        replays = chosen_replays(run, results, public=public)
    problems += dict.fromkeys(problem for made in replays for problem in made.problems)

    charts = lineup_charts(results.tables) if about.format_class.varies_copies else {}
    for measure in MEASURES:
        (folder / f"{measure}.png").unlink(missing_ok=True)
    with _optional("PNG plots", problems):
        for measure, chart in charts.items():
            from arena.report.png import write_png

            write_png([chart], folder / f"{measure}.png")

    merits = merits_of(results)
    decimals = 0 if about.ratings == "elo" else 2
    # A knockout's order is that of its matches, which say nothing of how sure it is.
    groups = [] if about.rank_by == "matches" else sections.close_groups(merits)
    write_page(
        "report.html",
        folder / PAGE_NAME,
        about=about,
        public=public,
        games=details.games,
        tables=results.tables["table"].nunique(),
        roles=list(sections.by_role(results, history, decimals)),
        short=short_names(results.leaderboard["bot"]),
        match_column=sections.match_column(about),
        columns=sections.standings_columns(about.rank_by, decimals),
        measure=merits.measure,
        close_groups=groups,
        close_to_next=dict(pair for group in groups for pair in pairwise(group)),
        notices=details.notices,
        duels=HeadToHead(results, merits),
        most_mapped=MOST_MAPPED,
        lineup_plots={measure: Plot(chart) for measure, chart in charts.items()},
        images={measure for measure in charts if (folder / f"{measure}.png").exists()},
        seat_charts=list(sections.seat_charts(details)),
        sizes=details.seat_wins["seats"].nunique(),
        rounds=sections.rounds_of(about),
        faults=sections.fault_lists(results.faults),
        fault_count=len(results.faults),
        logs={path.stem for path in folder.glob("logs/*.log")},
        replays=replays,
        problems=problems,
        command=sections.run_command(about),
    )
    return problems


def write_replay(replay: Replay, path: Path | None, name: str = "") -> Path:
    """A page of one game. A folder for `path` gets a file of this `name`, or the game's."""
    if path is None:
        (path := replay.folder / "replays").mkdir(exist_ok=True)
    if path.is_dir():
        path /= f"{name or replay.played.id}.html"
    elif path.suffix.lower() not in (".html", ".htm"):
        raise ArenaError(f"{path}: a page's name must end in .html.")
    made = replay_data(replay.game, replay.played, replay.notes)
    write_page("replay.html", path, about=replay.about, origin=replay.origin, replays=[made])
    return path


@contextmanager
def _optional(part: str, problems: list[str]) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        log.exception("the report's %s failed", part)
        problems.append(f"The report has no {part}: {type(error).__name__}. See run.log.")


def write_page(template: str, path: Path, **values: Any) -> None:
    page = environment().get_template(template).render(values)
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8")
