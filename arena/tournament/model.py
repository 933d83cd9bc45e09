"""A tournament, checked and with every name resolved."""

from dataclasses import dataclass, field, replace

from arena.games.interface import Game
from arena.plugins.limits import Limits
from arena.plugins.source import Entry

FORMATS = ("round_robin", "balanced", "lineup", "gauntlet", "swiss", "knockout")
RATINGS = ("trueskill", "trueskill_online", "elo")
RANK_BY = ("rating", "score", "wins")


@dataclass(frozen=True)
class Tournament:
    name: str
    game: Game
    bots: tuple[Entry, ...]
    """In the order of the file, which is the seeding of a knockout."""
    format: str = "round_robin"
    seats: int = 2
    games: int = 100
    seed: int | None = None
    limits: Limits = field(default_factory=Limits)
    trusted: bool = False
    stop_early: bool = False
    workers: int | None = None
    ratings: str = "trueskill"
    rank_by: str | None = None
    """None leaves it to the format and the game's objective."""
    tables: int = 0
    rounds: int = 0
    lineup: tuple[tuple[int, ...], ...] = ()
    """For each of `bots`, the numbers of copies to try."""
    challengers: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()
    """What the user should hear before the run, such as files that `all` leaves out."""
    file: str | None = None
    """The file's path as the user would type it; None for a dict."""

    def overridden(self, workers: int | None, trusted: bool) -> "Tournament":
        """With what the command line says in place of what the file does."""
        return replace(self, workers=workers or self.workers, trusted=trusted or self.trusted)
