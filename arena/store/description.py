"""What the store says about a run as a whole, so that results need no other file."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from arena.games.catalog import GameSpec
from arena.tournament.formats.base import Format
from arena.tournament.formats.catalog import FORMATS
from arena.tournament.formats.matches import Match
from arena.tournament.openings import Openings


def date_text(timestamp: float) -> str:
    """The local date and time with its zone, in ISO 8601."""
    return datetime.fromtimestamp(timestamp).astimezone().isoformat(timespec="seconds")


@dataclass(frozen=True)
class BotNote:
    name: str
    shown: str
    digest: str
    params: dict[str, Any]
    version: int = 0
    role: str = ""
    sides: Sequence[int] = ()
    placeholder: str | None = None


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
    seats: int | None = None
    """None, like the next two, in a run from format 1."""
    moves: str | None = None
    format_settings: dict[str, Any] | None = None
    openings: Openings | None = None
    game_has_chance: bool = False
    teams: Sequence[Sequence[int]] = ()
    """Each seat's side, for each size of table that has teams."""
    deal_salt: str = ""
    """Only a served contest's final has one."""
    baselines: list[str] = field(default_factory=list)
    same_code: list[list[str]] = field(default_factory=list)
    """The groups of bots whose code is alike but for names and comments."""
    fresh: bool = False
    run: int = 0
    date: str = ""
    """When the run started."""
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

    @property
    def has_self_play(self) -> bool:
        return bool((self.format_settings or {}).get("self_play"))

    @property
    def versions(self) -> dict[str, int]:
        return {note.name: note.version for note in self.bots}

    @property
    def roles(self) -> list[str]:
        """In the order of their seats. Without roles there is one, whose name is empty."""
        by_sides = sorted({(tuple(note.sides), note.role) for note in self.bots})
        return [role for _, role in by_sides] or [""]

    def bot(self, name: str) -> BotNote:
        return next(note for note in self.bots if note.name == name)

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Description":
        """From what `asdict` gave, after its way through JSON."""

        def frozen(value: Any) -> Any:
            return tuple(map(frozen, value)) if isinstance(value, list) else value

        data["game"] = GameSpec(**{key: frozen(value) for key, value in data["game"].items()})
        data["bots"] = [BotNote(**note) for note in data["bots"]]
        data["matches"] = [Match(**match) for match in data["matches"]]
        if openings := data.get("openings"):
            data["openings"] = Openings(**openings)
        return cls(**data)
