"""A tournament, checked and with every name resolved."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path

from arena.games.interface import Game
from arena.games.sides import Sides, sides_of
from arena.plugins.limits import Limits
from arena.plugins.source import Entry
from arena.tournament.baselines import Mark
from arena.tournament.formats.base import Format
from arena.tournament.formats.round_robin import RoundRobin
from arena.tournament.formats.schedule import PastGames, Schedule
from arena.tournament.openings import Openings, has_secret_deals, period_of

RATINGS = ("trueskill", "trueskill_online", "elo")
RANK_BY = ("rating", "score", "wins")
MOVES = ("all", "few")


@dataclass(frozen=True)
class Tournament:
    workspace: Path
    """The folder that holds bots/, tournaments/ and leaderboard/."""
    name: str
    game: Game
    bots: tuple[Entry, ...]
    """In the order of the file, which is the seeding of a knockout."""
    format: Format = field(default_factory=RoundRobin)
    seats: int = 2
    games: int = 100
    seed: int | None = None
    openings: Openings | None = None
    limits: Limits = field(default_factory=Limits)
    trusted: bool = False
    stop_early: bool = False
    games_at_once: int | None = None
    """The most that a process may play. None leaves it to each bot."""
    moves: str | None = None
    """Which games keep their moves. None leaves it to the mode."""
    workers: int | None = None
    ratings: str = "trueskill"
    rank_by: str | None = None
    """None leaves it to the format and the game's objective."""
    baselines: tuple[Entry, ...] = ()
    marks: tuple[Mark, ...] = ()
    deadline: datetime | None = None
    new_processes: bool = False
    """Whether a bot that could remember earlier games gets new processes for each batch."""
    needs_sandbox: bool = False
    """Whether a worker whose system lacks part of the sandbox must refuse to play."""
    deal_salt: str = ""
    """Gives the whole tournament other deals than its seed alone would."""
    notices: tuple[str, ...] = ()
    """What the user should hear before the run, such as files that `all` leaves out."""
    file: str | None = None
    """The file's path as the user would type it; None for a dict."""

    @property
    def fewest_seats(self) -> int:
        return self.format.seat_counts(self.seats)[0]

    @property
    def sides(self) -> int:
        """At each table, unless the format sets the seats."""
        return sides_of(self.game, self.seats).count

    @cached_property
    def teams(self) -> tuple[Sides, ...]:
        """For each size of its tables at which the game has teams."""
        sizes = (sides_of(self.game, seats) for seats in self.format.seat_counts(self.seats))
        return tuple([sides for sides in sizes if sides.has_teams])

    @property
    def kept_moves(self) -> str:
        return self.moves or ("few" if self.trusted else "all")

    @property
    def has_secret_deals(self) -> bool:
        return has_secret_deals(self.game, self.openings)

    def schedule(self, seed: int, absent: Collection[str], past: PastGames) -> Schedule:
        lines, objective = period_of(self.openings), self.game.objective
        return Schedule(self.bots, absent, self.sides, self.games, objective, seed, past, lines)

    def overridden(self, workers: int | None, trusted: bool) -> "Tournament":
        """With what the command line says in place of what the file does."""
        return replace(self, workers=workers or self.workers, trusted=trusted or self.trusted)
