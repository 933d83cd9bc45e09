"""Single elimination, seeded in the order of the file."""

from collections.abc import Sequence

from arena.plugins.source import Entry
from arena.tournament.formats.matches import Match, Meetings, Rounds, bye, leader


def bracket(entrants: int) -> list[int]:
    """Seeds from 0, top to bottom, such that the best meet last. Those past the end are byes."""
    seeds = [0]
    while len(seeds) < entrants:
        seeds = [each for seed in seeds for each in (seed, 2 * len(seeds) - 1 - seed)]
    return seeds


def knockout(bots: Sequence[Entry], games: int, objective: str) -> Rounds:
    """A level match gets one play-off of as many games again; then the better seed goes on."""
    meetings = Meetings(games)
    matches: list[Match] = []
    seeds = bracket(len(bots))
    for number in range(1, len(seeds).bit_length()):
        sides = [[bots[s] for s in sorted(two) if s < len(bots)] for two in _twos(seeds)]
        pairs = [(side[0], side[1]) for side in sides if len(side) == 2]
        totals = yield from meetings.play(pairs, objective)
        level = [pair for pair in pairs if leader(pair, totals[pair]) is None]
        play_offs = yield from meetings.play(level, objective)
        seeds = []
        for side in sides:
            winner = side[0]
            if len(side) == 1:
                matches.append(bye(number, winner))
            else:
                pair = side[0], side[1]
                points, note = totals[pair], ""
                if pair in play_offs:
                    points = [a + b for a, b in zip(points, play_offs[pair])]
                    decided = leader(pair, points)
                    note = "after a play-off" if decided else "level after a play-off: better seed"
                winner = leader(pair, points) or winner
                matches.append(Match(number, [e.name for e in pair], points, winner.name, note))
            seeds.append(bots.index(winner))
    return matches


def _twos(seeds: list[int]) -> list[tuple[int, int]]:
    return list(zip(seeds[::2], seeds[1::2]))
