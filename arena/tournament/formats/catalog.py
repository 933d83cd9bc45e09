"""Which tables meet, round by round, in each format."""

import math
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, product

from arena.plugins.source import Entry
from arena.rng import seeded
from arena.tournament.formats.balanced import balanced, default_tables
from arena.tournament.formats.knockout import knockout
from arena.tournament.formats.matches import Meetings, Rounds
from arena.tournament.formats.swiss import default_rounds, swiss
from arena.tournament.model import Tournament
from arena.tournament.tables import Table

ADAPTIVE = ("swiss", "knockout")
"""The formats that need each round's scores to pair the next."""


def rounds(tournament: Tournament, seed: int, absent: Collection[str]) -> Rounds:
    """No round is empty. The bots named in `absent` could not load, and never meet anyone."""
    games, objective = tournament.games, tournament.game.objective
    present = [entry for entry in tournament.bots if entry.name not in absent]
    if tournament.format == "knockout":
        return (yield from knockout(present, games, objective))
    if tournament.format == "swiss":
        rng = seeded(f"swiss {seed}")
        return (yield from swiss(present, games, objective, tournament.rounds, rng))
    meetings = Meetings(games)
    batches = [
        meetings.at(Table.of(seated))
        for seated in _fixed_tables(tournament, seed)
        if not any(entry.name in absent for entry in seated)
    ]
    if batches:
        yield batches
    return []


def count_tables(tournament: Tournament) -> int:
    """A table counts each time that it meets, except for a knockout's play-offs."""
    bots, seats = len(tournament.bots), tournament.seats
    match tournament.format:
        case "lineup":
            return math.prod(map(len, tournament.lineup))
        case "balanced":
            return tournament.tables or default_tables(bots, seats)
        case "gauntlet":
            challengers, rest = _sides(tournament)
            return len(challengers) * math.comb(len(rest), seats - 1)
        case "swiss":
            return (tournament.rounds or default_rounds(bots)) * (bots // 2)
        case "knockout":
            return bots - 1
    return math.comb(bots, seats)


def seat_counts(tournament: Tournament) -> list[int]:
    """The sizes of table that occur, in rising order."""
    if tournament.format != "lineup":
        return [tournament.seats]
    sizes = {0}
    for choices in tournament.lineup:
        sizes = {size + copies for size in sizes for copies in choices}
    return sorted(sizes)


def _sides(tournament: Tournament) -> tuple[list[Entry], list[Entry]]:
    challengers = [entry for entry in tournament.bots if entry.name in tournament.challengers]
    return challengers, [entry for entry in tournament.bots if entry not in challengers]


def _fixed_tables(tournament: Tournament, seed: int) -> Iterator[Sequence[Entry]]:
    """Each table as a bot for each seat."""
    bots, seats = tournament.bots, tournament.seats
    match tournament.format:
        case "lineup":
            for copies in product(*tournament.lineup):
                yield [entry for entry, number in zip(bots, copies) for _ in range(number)]
        case "balanced":
            by_name = sorted(bots, key=lambda entry: entry.name)
            rng = seeded(f"balanced {seed}")
            for table in balanced(len(bots), seats, count_tables(tournament), rng):
                yield [by_name[bot] for bot in table]
        case "gauntlet":
            challengers, rest = _sides(tournament)
            for challenger, others in product(challengers, combinations(rest, seats - 1)):
                yield challenger, *others
        case _:
            yield from combinations(bots, seats)
