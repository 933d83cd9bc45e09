"""The columns of each table of results, in order, and what each holds."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

# A pandas type, or for a real number its decimals.
LEADERBOARD: Mapping[str, str | int] = {
    "rank": "Int64",
    "bot": "str",
    **dict.fromkeys(("rating", "mu", "sigma"), 4),
    **dict.fromkeys(("games", "wins", "draws", "losses"), "int64"),
    **dict.fromkeys(("win_rate", "mean_score"), 6),
    "faults": "int64",
    **dict.fromkeys(("score_low", "score_high"), 6),
    "role": "str",
}
TABLES: Mapping[str, str | int] = {
    **dict.fromkeys(("table", "bot"), "str"),
    **dict.fromkeys(("copies", "seats", "games", "wins"), "int64"),
    **dict.fromkeys(("win_rate", "win_low", "win_high", "mean_score"), 6),
    **dict.fromkeys(("rounds_to_win", "rounds_to_win_sd"), 4),
    "different_games": "Int64",
}
PAIRS: Mapping[str, str | int] = {
    **dict.fromkeys(("bot", "opponent"), "str"),
    **dict.fromkeys(("ahead", "level", "behind"), 6),
}
FAULTS: Mapping[str, str | int] = dict.fromkeys(("bot", "game_id", "kind", "detail"), "str")
GAMES: Mapping[str, str | int] = {
    **dict.fromkeys(("game_id", "table"), "str"),
    "seat": "int64",
    "bot": "str",
    "place": "int64",
    "score": 6,
    "rounds": "int64",
    **dict.fromkeys(("reason", "fault"), "str"),
}
TIMES: Mapping[str, str | int] = {
    "bot": "str",
    **dict.fromkeys(("mean_move_ms", "longest_move_ms", "mean_game_ms", "longest_game_ms"), 4),
}
HISTORY: Mapping[str, str | int] = {
    "run": "int64",
    **dict.fromkeys(("date", "bot"), "str"),
    "version": "int64",
    "rank": "Int64",
    "rating": 4,
}
SEAT_WINS: Mapping[str, str | int] = {
    **dict.fromkeys(("seats", "seat", "games"), "int64"),
    "wins": 4,
}


def frame(columns: Mapping[str, str | int], rows: Iterable[Sequence[Any]]) -> pd.DataFrame:
    """Rounded as in the CSV, so that Python and a spreadsheet show the same numbers."""
    import pandas as pd

    table = pd.DataFrame(list(rows), columns=list(columns))
    for name, kind in columns.items():
        if isinstance(kind, int):
            # Adding 0 turns -0 into 0.
            table[name] = table[name].astype(float).round(kind) + 0.0
        else:
            table[name] = table[name].astype(pd.api.types.pandas_dtype(kind))
    return table
