"""Whether a table's deals give the same games again, and so are no further evidence.

A table *varies* if one seating has ever led to two different games. Then every deal counts, even
if the games are few and come up often, as in Micro Poker. Otherwise a deal counts only if it has a
game that no earlier deal had. With more than two seats each deal has its own order round the
table, so games that differ only in who sat where are taken to be the same.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from arena.hashing import Hashes, hashed
from arena.tournament.moves import NO_DIGEST, ORDER_FREE_BITS
from arena.tournament.records import Records

DEALS_TO_BE_SURE = 10
"""In a game with luck and few outcomes, fewer deals than this can be the same by chance."""
_FEW_DIFFERENT = 1 / 4


class _Game(NamedTuple):
    deal: int
    digest: int
    outcome: int
    """A hash of it by bot, whatever the seating."""


class Repeats:
    def __init__(self, lines: int = 1) -> None:
        """With a file of openings, the deals go round its `lines`."""
        self._lines = lines
        self._different: list[Hashes] = []
        self._firsts: dict[int, _Game] = {}
        """Until the table varies: the first game of each seating, with each line of the file."""
        self._deals: set[int] = set()
        self.varies = False
        self.has_digests = True

    def add(self, records: Records) -> None:
        """Batches may come in any order."""
        seats = records.bots.shape[1]
        seatings = (records.bots * _seat_weights(seats)).sum(axis=1)
        self._different.append(seatings + records.digests)
        self.has_digests &= bool((records.digests != NO_DIGEST).all())
        if self.varies:
            return
        deals = records.deals()
        lines = (deals % self._lines).astype(np.uint64)
        by_bot = hashed(records.bots, records.places, records.scores).sum(axis=1)
        columns = deals, records.digests, by_bot + hashed(records.rounds, lines)
        games = map(_Game, *(column.tolist() for column in columns))
        for setting, game in zip((seatings + lines).tolist(), games):
            first = self._firsts.setdefault(setting, game)
            if first.outcome != game.outcome or len({first.digest, game.digest} - {NO_DIGEST}) > 1:
                self.varies, self._firsts, self._deals = True, {}, set()
                return
            if game.deal < first.deal:
                self._firsts[setting] = game
            self._deals.add(game.deal)

    @property
    def different_games(self) -> int | None:
        """The distinct pairs of seating and moves, unless some games have no digest."""
        if not self.has_digests:
            return None
        (games := np.concatenate(self._different)).sort()
        return 1 + int(np.count_nonzero(games[1:] != games[:-1]))

    @property
    def games(self) -> int:
        return sum(map(len, self._different))

    @property
    def deals(self) -> int:
        """How many it has played, if it has not varied."""
        return len(self._deals)

    def new_deals(self) -> list[int] | None:
        """The deals that are no repeats; or None, if that is all of them.

        Without digests, this goes by the outcomes alone, and so is only a suspicion.
        """
        new = sorted(set(self._first_deals().values()))
        return new if len(new) < self.deals else None

    @property
    def unlike_games(self) -> int | None:
        """If it has not varied, how many of its games differ in more than who sat where."""
        return len(self._first_deals()) if self.has_digests and not self.varies else None

    def digests_by_first_seat(self) -> tuple[int, int] | None:
        """For two bots that have not varied, and have each had the first seat."""
        # The second bot, whose index is 1, sits in seat 1 when the first has the first seat.
        second, first = map(self._firsts.get, _seat_weights(2).tolist())
        return (first.digest, second.digest) if first and second and self._lines == 1 else None

    def _first_deals(self) -> dict[tuple[int, int], int]:
        """For each game, whoever sat where, the first deal that had it."""
        bits = ORDER_FREE_BITS if self.has_digests else 0
        latest_first = sorted(self._firsts.values(), reverse=True)
        return {(game.outcome, game.digest & bits): game.deal for game in latest_first}


def are_few(different: int | None, games: int) -> bool:
    return different is not None and different <= _FEW_DIFFERENT * games


@cache
def _seat_weights(seats: int) -> Hashes:
    return hashed(np.arange(seats))
