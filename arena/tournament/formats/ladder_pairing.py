"""Who meets whom on a ladder: each bot's skill is drawn from its estimate, and neighbours meet.

Bots are numbered from 0, in the order of their names. The estimate is always Elo's, whatever the
leaderboard uses.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from random import Random

import numpy as np

from arena.plugins.source import Entry
from arena.ratings.elo import fit_elo
from arena.ratings.evidence import Evidence, Floats, Ratings, pair_weight
from arena.tournament.records import Records
from arena.tournament.repeats import Repeats
from arena.tournament.roles import Role
from arena.tournament.tables import Table

_SHARE_OF_ERROR = 0.5
"""Skills are drawn with this share of their errors. Much of an error is common to neighbours."""
_JITTER = 60
"""In Elo's points, added to every estimate's error. A game across so small a gap tells nearly as
much, and it keeps a bot from meeting only the same few rivals."""
_REACH = 30
"""How many neighbours are tried, in search of a table that would not repeat its games."""
_TRIES_AT_RANDOM = 8

Seated = tuple[int, ...]
"""In rising order."""


class _TableSoFar:
    def __init__(self, bots: int, opening_lines: int) -> None:
        self.ahead = np.zeros((bots, bots))
        """How often each of its bots finished ahead of each other."""
        self.games = 0
        self.evidence = 1.0
        """The share of its deals that were no repeats."""
        self._repeats = Repeats(opening_lines)
        self._unexamined: list[Records] = []

    def add(self, records: Records) -> None:
        # A bot that fills a role of several sides has the best of their places.
        own = records.bots[:, :, None] == np.arange(len(self.ahead))
        places = np.where(own, records.places[:, :, None], np.inf).min(axis=1)
        self.ahead += (places[:, :, None] < places[:, None, :]).sum(axis=0)
        self.games += len(records)
        # Most tables play one deal, which cannot be a repeat.
        if not self._repeats.varies:
            self._unexamined.append(records)
        if self.games > records.rotations and self._unexamined:
            while self._unexamined:
                self._repeats.add(self._unexamined.pop())
            new = self._repeats.new_deals() if self._repeats.has_digests else None
            self.evidence = len(new) / self._repeats.deals if new else 1.0


class Pairing:
    def __init__(self, bots: Sequence[Entry], roles: Sequence[Role], opening_lines: int) -> None:
        self._at_table, self._opening_lines = sum(role.at_table for role in roles), opening_lines
        self._index: dict[str, int] = {}
        self._tables: dict[Seated, _TableSoFar] = {}
        self._unvarying: set[int] = set()
        """The bots of the tables that have repeated."""
        self.change_field(bots, roles, ())

    def change_field(
        self, bots: Sequence[Entry], roles: Sequence[Role], changed: Collection[str]
    ) -> None:
        """It forgets the tables of the bots that have `changed` or left."""
        before, self._index = list(self._index), {entry.name: n for n, entry in enumerate(bots)}
        self._roles = [([self._index[e.name] for e in role.bots], role.at_table) for role in roles]
        now = [-1 if name in changed else self._index.get(name, -1) for name in before]
        moved = ((tuple([now[bot] for bot in seated]), t) for seated, t in self._tables.items())
        self._tables = {seated: table for seated, table in moved if -1 not in seated}
        # A role that had one bot filled all its seats with it.
        if (at_table := sum(role.at_table for role in roles)) != self._at_table:
            self._at_table, self._tables = at_table, {}

    def has_repeated(self, seated: Seated, games: int) -> bool:
        """Whether it has played so many games, and only the same ones over again."""
        table = self._tables.get(seated)
        return bool(table and table.evidence < 1 and table.games >= games)

    def tables_at_random(self, bots: Sequence[int], rng: Random) -> list[Seated]:
        """A table for each of these, with rivals of any skill whom it has met least."""
        in_round: Counter[Seated] = Counter()

        def drawn(bot: int) -> Seated:
            seated = []
            for own, at_table in self._roles:
                chosen = rng.sample(own, at_table)
                seated += [bot, *chosen[1:]] if bot in own and bot not in chosen else chosen
            return tuple(sorted(seated))

        def met(seated: Seated) -> tuple[int, int]:
            return in_round[seated], self._tables[seated].games if seated in self._tables else 0

        for bot in bots:
            in_round[min((drawn(bot) for _ in range(_TRIES_AT_RANDOM)), key=met)] += 1
        return list(in_round.elements())

    def add(self, table: Table, played: Iterable[Records]) -> None:
        seated = tuple([self._index[entry.name] for entry in table.bots])
        if seated not in self._tables:
            self._tables[seated] = _TableSoFar(self._at_table, self._opening_lines)
        for records in played:
            self._tables[seated].add(records)

    def tables_for_all(
        self, turns: int, games: Sequence[int], per_meeting: int, rng: Random
    ) -> list[Seated]:
        """Each bot gets so many turns, but for the few that are left over in each. Those are the
        ones with the most `games`."""
        if len(self._roles) > 1:
            largest = max(self._roles, key=lambda role: len(role[0]) / role[1])
            waiting = largest[0] * turns
            rng.shuffle(waiting)
            return self.tables_for(sorted(waiting, key=games.__getitem__), rng)
        estimate, games = self._estimate(), list(games)
        in_round: set[Seated] = set()
        chosen = []
        for _ in range(turns):
            bots = list(range(len(games)))
            rng.shuffle(bots)
            bots.sort(key=games.__getitem__)
            del bots[len(bots) - len(bots) % self._at_table :]
            skills = _drawn(estimate, rng) * rng.choice((1, -1))
            waiting = sorted(bots, key=skills.tolist().__getitem__)
            turn = []
            while waiting:
                turn.append(seated := self._table_from(iter(waiting), in_round))
                for bot in seated:
                    waiting.remove(bot)
                    games[bot] += per_meeting
            # If the budget ends within a turn, that must not always cost one end of the field.
            rng.shuffle(turn)
            chosen += turn
        return chosen

    def tables_for(self, bots: Sequence[int], rng: Random) -> list[Seated]:
        """A table for each of these, with whichever rivals are nearest."""
        estimate = self._estimate()
        in_round: set[Seated] = set()
        chosen = []
        for bot in bots:
            skills = _drawn(estimate, rng)
            if len(self._roles) > 1:
                nearest = self._across_roles(bot, skills, rng)
            else:
                nearest = abs(skills - skills[bot]).argsort(kind="stable").tolist()
            chosen.append(self._table_from(iter(nearest), in_round))
        return chosen

    def _across_roles(self, bot: int, skills: Floats, rng: Random) -> list[int]:
        """A table's bots, and then others that could take the last one's place.

        One role may be far easier than another, so bots are near if they are as far up their own.
        """
        heights = np.zeros(len(skills))
        for bots, _ in self._roles:
            ranks = skills[bots].argsort(kind="stable").argsort()
            heights[bots] = (ranks + rng.random()) / len(bots)
        nearest: list[int] = []
        for bots, at_table in sorted(self._roles, key=lambda role: bot not in role[0]):
            by_gap = sorted(bots, key=lambda other: abs(heights[other] - heights[bot]))
            nearest += by_gap[:at_table]
        return nearest + by_gap[at_table:]

    def _table_from(self, bots: Iterator[int], in_round: set[Seated]) -> Seated:
        """The first bots, but with the last seat for a later one if their games would repeat."""
        certain = list(islice(bots, self._at_table - 1))
        options = (tuple(sorted([*certain, bot])) for bot in islice(bots, _REACH))
        seated = nearest = next(options)
        if self._would_repeat(nearest, in_round):
            seated = next((o for o in options if not self._would_repeat(o, in_round)), nearest)
        in_round.add(seated)
        return seated

    def _would_repeat(self, seated: Seated, in_round: set[Seated]) -> bool:
        return self._unvarying.issuperset(seated) and (seated in self._tables or seated in in_round)

    def _estimate(self) -> Ratings:
        seats, size, tables = self._at_table, len(self._index), self._tables.values()
        self._unvarying = {
            b for seated, t in self._tables.items() if t.evidence < 1 for b in seated
        }
        one, other = np.triu_indices(seats, 1)
        seated = np.array(list(self._tables), np.intp).reshape(-1, seats)
        ahead = np.array([table.ahead for table in tables]).reshape(-1, seats, seats)
        games, evidence = np.array([(t.games, t.evidence) for t in tables]).reshape(-1, 2).T
        won, lost = ahead[:, one, other], ahead[:, other, one]
        results = np.stack([won, games[:, None] - won - lost, lost], axis=2)
        results *= pair_weight(seats) * evidence[:, None, None]
        codes = (seated[:, one] * size + seated[:, other]).ravel()
        pairs, which = np.unique(codes, return_inverse=True)
        counts = np.zeros((len(pairs), 1, 3))
        np.add.at(counts[:, 0], which, results.reshape(-1, 3))
        return fit_elo(Evidence(size, pairs // size, pairs % size, counts))


def _drawn(estimate: Ratings, rng: Random) -> Floats:
    # Among near equals the estimates differ mostly by luck, and pairing by luck ranks them worse
    # than pairing at random does. So they are shrunk by the share of their spread that is error.
    errors = estimate.sigma
    real = max(1 - np.median(errors) ** 2 / max(estimate.mu.var(), 1e-9), 0)
    # NumPy promises the same numbers in every release for this generator alone.
    noise = np.random.RandomState(rng.getrandbits(32)).standard_normal(len(errors))
    skills: Floats = real * estimate.mu + np.hypot(_SHARE_OF_ERROR * errors, _JITTER) * noise
    return skills
