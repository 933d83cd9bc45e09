"""What the store says about the run as a whole, so that results need no other file."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any

from arena.games.catalog import GameSpec
from arena.tournament.formats.base import Format
from arena.tournament.formats.catalog import FORMATS
from arena.tournament.formats.matches import Match

_STORED_GIVEN_UP = "benched"
"""The key that format 1 keeps `Description.given_up` under."""


@dataclass(frozen=True)
class BotNote:
    name: str
    shown: str
    digest: str
    params: dict[str, Any]


@dataclass
class Description:
    name: str
    game: GameSpec
    game_name: str
    game_version: int
    bots: list[BotNote]
    format: str
    games: int
    ratings: str
    rank_by: str
    """`rating`, `score`, `wins`, or `matches` where the format's own result decides."""
    trusted: bool
    stop_early: bool
    limits: dict[str, int]
    seed: int | None
    """The seed written in the tournament; None if it is the store's secret one."""
    file: str | None
    arena_version: str
    games_at_once: int | None = None
    finished: bool = False
    unloadable: dict[str, str] = field(default_factory=dict)
    """The bots that could not load, each with the reason."""
    given_up: dict[str, str] = field(default_factory=dict)
    """The bots that forfeit every game because they timed out all through the trial."""
    without_finish: list[str] = field(default_factory=list)
    """The bots whose `finish` is not called, because it hung or died all through the trial."""
    matches: list[Match] = field(default_factory=list)

    @property
    def format_class(self) -> type[Format]:
        return FORMATS[self.format]

    def to_json(self) -> str:
        data = asdict(self)
        data[_STORED_GIVEN_UP] = data.pop("given_up")
        return json.dumps(data)

    @classmethod
    def from_json(cls, text: str) -> "Description":
        def frozen(value: Any) -> Any:
            return tuple(map(frozen, value)) if isinstance(value, list) else value

        data = json.loads(text)
        data["game"] = GameSpec(**{key: frozen(value) for key, value in data["game"].items()})
        data["given_up"] = data.pop(_STORED_GIVEN_UP)
        data["bots"] = [BotNote(**note) for note in data["bots"]]
        data["matches"] = [Match(**match) for match in data["matches"]]
        return cls(**data)
