"""Hashes of all that a table's results depend on. Games are reused while these stay the same.

The text that is hashed is frozen, since a change to it would make every stored game stale. A new
setting enters that text only when it is not at its default.
"""

import hashlib
import os
from collections.abc import Collection
from dataclasses import fields
from typing import Any

from arena.games.catalog import OPENSPIEL, spec_of
from arena.games.interface import Game
from arena.plugins.limits import Limits
from arena.tournament.model import Tournament
from arena.tournament.tables import Table

REFEREE_VERSION = 1
"""Raise it with any change to seeding or to verdicts that makes every stored game stale."""

_LIMITS_ALWAYS_HASHED = ("move_ms", "game_ms", "load_ms", "memory_mb")
_OPTIONS_ALWAYS_HASHED = {
    "war": ("max_rounds",),
    "durak": ("deck", "transfer", "max_bouts"),
    "nim_rand": ("sticks",),
    "pig": ("goal",),
    **dict.fromkeys((".yaml", ".yml", ".nfg"), ("rounds",)),
}
"""By a built-in game's name, or a game file's suffix."""


def settings_fingerprint(t: Tournament, seed: int) -> str:
    spec = spec_of(t.game)
    rules = (spec.source, spec.text, _options(t.game), t.game.version)
    settings = f"{REFEREE_VERSION}, {rules!r}, {seed}, {t.stop_early}, {t.trusted}"
    return _hashed(f"({settings}, {limits_text(t.limits)}){later_keys_text(t)}")


def table_fingerprint(settings: str, table: Table, given_up: Collection[str]) -> str:
    bots = [(entry.fingerprint, entry.name in given_up) for entry in table.bots]
    return _hashed(repr((settings, bots)))


def limits_text(limits: Limits) -> str:
    named = [
        f"{field.name}={getattr(limits, field.name)}"
        for field in fields(limits)
        if field.name in _LIMITS_ALWAYS_HASHED or getattr(limits, field.name) != field.default
    ]
    return f"Limits({', '.join(named)})"


def later_keys_text(t: Tournament) -> str:
    keys = {
        "games_at_once": t.games_at_once,
        "openings": t.openings and t.openings.fingerprint,
        "teams": [sides.of_seat for sides in t.teams] or None,
        "library": t.game._library_digest,
    }
    return "".join(f" {key}={value}" for key, value in keys.items() if value is not None)


def _options(game: Game) -> list[tuple[str, Any]]:
    spec = spec_of(game)
    suffix = os.path.splitext(spec.source)[1].lower()
    if suffix == ".py" or spec.source.startswith(OPENSPIEL):
        return sorted(game.options.items())  # Arena adds no options to these
    hashed = {*_OPTIONS_ALWAYS_HASHED.get(suffix or spec.source, ()), *dict(spec.options)}
    return sorted(item for item in game.options.items() if item[0] in hashed)


def _hashed(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
