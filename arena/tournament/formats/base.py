"""What every format offers."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, Self

from arena.games.interface import Game
from arena.games.sides import sides_of
from arena.plugins.source import Entry
from arena.tournament.entrants import Entrants
from arena.tournament.formats.matches import Match
from arena.tournament.formats.schedule import Schedule
from arena.tournament.keys import Keys
from arena.tournament.roles import Role
from arena.tournament.tables import Meeting


class Format(ABC):
    """A way to choose tables. An instance holds the settings that a file gave it."""

    name: ClassVar[str]
    key: ClassVar[str | None] = None
    """The key of a tournament file that only this format takes."""
    needs_key: ClassVar[bool] = False
    two_sides_only: ClassVar[bool] = False
    ranked_by: ClassVar[str | None] = None
    """None leaves it to the game's objective."""
    caution: ClassVar[str] = ""
    """What a reader of its standings should keep in mind."""
    has_bracket: ClassVar[bool] = False
    varies_copies: ClassVar[bool] = False
    """Whether `copies` sets the seats, so that results can be drawn as curves."""
    cure_for_too_many_tables: ClassVar[str] = (
        'Use "format: balanced" with "tables: 1000", which samples them fairly.'
    )
    cure_for_separate_groups: ClassVar[str] = "More tables would join them."

    copies: tuple[tuple[int, ...], ...] = ()
    """With `varies_copies`, the numbers of sides to give each bot."""

    @abstractmethod
    def rounds(self, schedule: Schedule) -> Iterator[list[Meeting]]:
        """Each round's meetings. `schedule` has a round's results before the next is asked for."""

    @abstractmethod
    def count_tables(self, roles: Sequence[Role]) -> int:
        """A table counts each time that it meets, except for a play-off."""

    def seat_counts(self, seats: int) -> list[int]:
        """The numbers of seats that its tables have, in rising order."""
        return [seats]

    def settings(self) -> dict[str, Any]:
        """For the record, as plain data."""
        plain: dict[str, Any] = json.loads(json.dumps(vars(self), default=sorted))
        return plain

    # Reading a tournament file

    @classmethod
    def read(cls, keys: Keys) -> Self:
        """The format, with those of its settings that name no bot."""
        return cls()

    def usual_games(self, sides: int) -> int:
        """The default of `games`."""
        return 100

    def notices(self, game: Game, rank_by: str | None) -> Iterator[str]:
        """What the user should hear before the run."""
        return iter(())

    def enter_bots(
        self, keys: Keys, game: Game, seats: int, entrants: Entrants
    ) -> tuple[Self, tuple[Entry, ...]]:
        """The format with all its settings, and the tournament's bots."""
        if "bots" not in keys and "roles" not in keys:
            entrants.add_all(keys.root)
        with keys.first_of("seats", "game").blamed():
            game._require_seats(seats)
        sides = sides_of(game, seats).count
        if self.two_sides_only and sides != 2:
            keys.first_of("seats", "format").fail(
                f'a {self.name} is for two seats, or two teams. For more, use "balanced".'
            )
        settled = self._settled(keys, sides, entrants)
        if not self.can_seat(count := len(entrants.entries), sides) and not entrants.have_roles:
            keys.first_of("bots", "seats", "game").fail(
                f"{sides} {'seats' if sides == seats else 'teams'} need at least {sides} different "
                f"bots, and there {'is' if count == 1 else 'are'} {count}. "
                f'Add bots to bots/{game.name}/ or to "bots", or use "format: lineup".'
            )
        return settled, tuple(entrants.entries.values())

    def can_seat(self, bots: int, sides: int) -> bool:
        """Whether so many different bots are enough."""
        return bots >= sides

    def seats_for_roles(self, keys: Keys, game: Game, seats: int) -> int:
        """The number of seats that the key `roles` shares out."""
        return seats

    def _settled(self, keys: Keys, sides: int, entrants: Entrants) -> Self:
        """The format with the settings that depend on the bots, checked."""
        return self

    # Showing a run's matches

    @classmethod
    def round_name(cls, number: int, last: int) -> str:
        return f"Round {number}"

    @classmethod
    def summary(cls, matches: Sequence[Match]) -> Iterator[str]:
        """Lines to print under the standings."""
        return iter(())
