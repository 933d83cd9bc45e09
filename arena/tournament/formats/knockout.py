"""Single elimination, seeded in the order of the file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from arena.tournament.entrants import Entrants
from arena.tournament.formats.base import Format
from arena.tournament.formats.matches import Match, bye, leader
from arena.tournament.formats.schedule import Schedule
from arena.tournament.keys import Keys
from arena.tournament.roles import Role
from arena.tournament.tables import Meeting

_CLOSING_ROUNDS = ("Final", "Semi-finals", "Quarter-finals")


@dataclass(frozen=True)
class Knockout(Format):
    """A level match gets one play-off of as many games again; then the better seed goes on."""

    name = "knockout"
    two_sides_only = True
    ranked_by = "matches"
    has_bracket = True

    def rounds(self, schedule: Schedule) -> Iterator[list[Meeting]]:
        bots = schedule.present
        seeds = bracket(len(bots))
        for number in range(1, len(seeds).bit_length()):
            twos = zip(seeds[::2], seeds[1::2])
            sides = [[bots[seed] for seed in sorted(two) if seed < len(bots)] for two in twos]
            pairs = [(side[0], side[1]) for side in sides if len(side) == 2]
            meetings = dict(zip(pairs, schedule.meetings(pairs)))
            yield list(meetings.values())
            totals = {pair: schedule.totals(pair, meetings[pair]) for pair in pairs}
            level = [pair for pair in pairs if leader(pair, totals[pair]) is None]
            if play_offs := dict(zip(level, schedule.meetings(level))):
                yield list(play_offs.values())
            seeds = []
            for side in sides:
                winner = side[0]
                if len(side) == 1:
                    schedule.matches.append(bye(number, winner))
                else:
                    pair = side[0], side[1]
                    points, note = totals[pair], ""
                    if pair in play_offs:
                        more = schedule.totals(pair, play_offs[pair])
                        points, note = [a + b for a, b in zip(points, more)], "after a play-off"
                        if not leader(pair, points):
                            note = "level after a play-off: better seed"
                    winner = leader(pair, points) or winner
                    names = [entry.name for entry in pair]
                    schedule.matches.append(Match(number, names, points, winner.name, note))
                seeds.append(bots.index(winner))

    def count_tables(self, roles: Sequence[Role]) -> int:
        return len(roles[0].bots) - 1

    def _settled(self, keys: Keys, sides: int, entrants: Entrants) -> Self:
        if entrants.have_roles:
            keys["roles"].fail(
                "a knockout cannot have roles, since two winners of the same role could not meet. "
                'Use "format: swiss" or "round_robin".'
            )
        return self

    @classmethod
    def round_name(cls, number: int, last: int) -> str:
        closing = last - number < len(_CLOSING_ROUNDS)
        return _CLOSING_ROUNDS[last - number] if closing else super().round_name(number, last)

    @classmethod
    def summary(cls, matches: Sequence[Match]) -> Iterator[str]:
        for match in matches:
            if match.points:
                (high, _), (low, loser) = sorted(
                    zip(match.points, match.bots), key=lambda side: side[1] != match.winner
                )
                score = f"{high:g} to {low:g}" + (f"; {match.note}" if match.note else "")
                yield f"Round {match.round}: {match.winner} beat {loser} ({score})"


def bracket(entrants: int) -> list[int]:
    """Seeds from 0, top to bottom, such that the best meet last. Those past the end are byes."""
    seeds = [0]
    while len(seeds) < entrants:
        seeds = [each for seed in seeds for each in (seed, 2 * len(seeds) - 1 - seed)]
    return seeds
