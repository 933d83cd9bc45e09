"""The standings, as the terminal shows them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from arena.cli.terminal import say, show_table
from arena.text import clip, counted, printable

if TYPE_CHECKING:
    from arena.analysis.standings import Results
    from arena.analysis.sweep_results import SweepResults

_RANKED_BY = {
    "rating": "rating (mu - 3 sigma)",
    "score": "mean score",
    "wins": "wins",
    "matches": "the round reached",
}
_HEADINGS = ("rank", "bot", "rating", "mu", "sigma", "games", "won", "drawn", "score", "faults")


def show(results: Results) -> None:
    _show_ranks(results)
    _show_notices(results._notices)


def show_sweep(results: SweepResults) -> None:
    for number, of_point in enumerate(results._of_points):
        if number:
            say()
        _show_ranks(of_point)
    _show_notices(results._notices)


def _show_ranks(results: Results) -> None:
    about = results._details.description
    games = counted(results._details.games, "game")
    say(f"{about.name}: {games} of {about.game_name}, ranked by {_RANKED_BY[about.rank_by]}")
    decimals = 0 if about.ratings == "elo" else 2
    for role in about.roles:
        if role:
            say(f"\nRole: {role}")
        own = results.leaderboard[results.leaderboard["role"] == role]
        show_table(_HEADINGS, (_cells(row, decimals) for row in own.itertuples()), left=["bot"])
    if caution := about.format_class.caution:
        say(caution)
    for line in about.format_class.summary(about.matches):
        say(line)
    for name, reason in sorted(about.unloadable.items()):
        say(f"{name} could not load: {printable(clip(reason, 500))}")
    for name in sorted(about.given_up):
        say(f"{name} timed out in every trial and test game, and so forfeits all its games.")


def _show_notices(notices: list[str]) -> None:
    for notice in notices:
        say(f"Note: {notice}")


def _cells(row: Any, decimals: int) -> list[str]:
    name, faults = row.bot, f"{row.faults:,}"
    if not row.games:
        return ["-", name, "-", "-", "-", "0", "-", "-", "-", faults]
    skill = [f"{value:z.{decimals}f}" for value in (row.rating, row.mu, row.sigma)]
    shares = [f"{count / row.games:.1%}" for count in (row.wins, row.draws)]
    record = [f"{row.games:,}", *shares, f"{row.mean_score:z.3f}", faults]
    return [str(row.rank), name, *skill, *record]
