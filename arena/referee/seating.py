"""Which process plays each seat of a batch's games."""

from collections.abc import Callable, Mapping, Sequence

from arena.errors import ArenaError
from arena.games.sides import Sides
from arena.players.player import Fault, Player
from arena.plugins.interleaving import Interleaving
from arena.plugins.source import Entry
from arena.referee.game_in_progress import Occupant
from arena.tournament.deals import Deals, owners
from arena.tournament.tables import Batch

PlayerFor = Callable[[Entry, int, int, bool], Player | None]
"""From a bot, which of its copies it is, which of that copy's processes is wanted, and whether it
plays alone, to the player. None leaves the seat to the referee's random moves."""


class Seating:
    """A deal is played once in each rotation, and no process may meet it twice. So where deals
    hold secrets, each copy of a bot has a process for each seat. Otherwise one process holds all of
    a bot's seats, unless the bot must play alone.

    The members of a team count as different copies, and never share a process."""

    def __init__(
        self,
        secret_deals: bool,
        batch: Batch,
        sides: Sides,
        deals: Deals,
        player_for: PlayerFor,
        interleaving: Sequence[Interleaving],
        forfeits: Mapping[int, Fault],
    ) -> None:
        """`interleaving` and `forfeits` are by the bot's index at the table."""
        self._batch = batch
        self._deals = deals
        self._secret_deals = secret_deals
        self._player_for = player_for
        self._interleaving = interleaving
        self._forfeits = forfeits
        self._team_size = size = max(map(len, sides.members))
        self._members = [
            (side, sides.members[side].index(seat)) for seat, side in enumerate(sides.of_seat)
        ]
        self._owners = [bot for bot in owners(batch.table) for _ in range(size)]
        first_copies = {bot: copy for copy, bot in reversed(list(enumerate(self._owners)))}
        self._first_copy = [first_copies[bot] for bot in self._owners]
        self._holders = [
            copy if secret_deals or interleaving[bot].alone else first_copies[bot] + copy % size
            for copy, bot in enumerate(self._owners)
        ]
        """For each copy, the copy whose process it uses."""
        self._by_rotation = False
        self._singly = False
        self._seated: dict[tuple[int, int], Player | None] = {}
        self.players: dict[Player, int] = {}
        """Every player so far, with its bot's index."""

    def groups(self, numbers: list[int], most_processes: int) -> list[list[int]]:
        """The games, in groups that each need no more processes than there may be."""
        seats, needed = self._deals.seats, len(set(self._holders))
        if needed > most_processes:
            raise ArenaError(
                f"a game at the table {self._batch.table.label} needs {needed} processes, and the "
                f"limit on open files allows {most_processes}. Raise it, as in: ulimit -n 8192"
            )
        # A process for each rotation also meets each deal once, and is needed for only its games.
        self._by_rotation = self._secret_deals and needed * seats > most_processes
        if not self._by_rotation:
            return [numbers]
        count = self._deals.rotations
        return list(filter(None, ([n for n in numbers if n % count == r] for r in range(count))))

    def begin_again(self, *, singly: bool) -> None:
        """Each player is told again that its batch starts, when it is next seated."""
        self._singly = singly
        self._seated.clear()

    def take_seats(self, number: int) -> tuple[list[int], list[Occupant]]:
        """By seat: the bot's index at the table, and what plays for it."""
        copies = self._deals.seating(number)
        if (size := self._team_size) > 1:
            copies = [copies[side] * size + member for side, member in self._members]
        bots = list(map(self._owners.__getitem__, copies))
        slots: Sequence[int] = range(len(copies))
        if self._by_rotation or not self._secret_deals:
            slots = [number % self._deals.rotations if self._secret_deals else 0] * len(copies)
        keys = list(zip(map(self._holders.__getitem__, copies), slots))
        if not self._forfeits:
            try:
                return bots, list(map(self._seated.__getitem__, keys))
            except KeyError:  # not all of them have been seated yet
                pass
        for key in keys if self._secret_deals else sorted(keys):
            if key not in self._seated and self._owners[key[0]] not in self._forfeits:
                self._seated[key] = self._begin(*key)
        return bots, [self._forfeits.get(bot) or self._seated[key] for bot, key in zip(bots, keys)]

    def _begin(self, copy: int, slot: int) -> Player | None:
        bot = self._owners[copy]
        entry, way = self._batch.table.bots[bot], self._interleaving[bot]
        player = self._player_for(entry, copy - self._first_copy[copy], slot, way.alone)
        if player:
            self.players[player] = bot
            seed = self._deals.rng(f"globals {copy} {slot}", self._batch.start).getrandbits(64)
            player.begin(seed, alone=way.alone or (self._singly and way.draws), draws=way.draws)
        return player
